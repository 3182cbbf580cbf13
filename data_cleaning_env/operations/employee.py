"""The five operations of the employee tasks. Each is invalid when it has nothing to do."""

from bisect import bisect_right
from typing import Literal, NamedTuple

from pydantic import Field

from data_cleaning_env.errors import InvalidAction, listing, quoted
from data_cleaning_env.operations.primitives import Strategy, fill, is_whole
from data_cleaning_env.operations.registry import Params, operation
from data_cleaning_env.operations.selection import OneColumn
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.column import PLACEHOLDER
from data_cleaning_env.table.numbers import PLAIN_LINES, all_match, plain_decimal, write_number


class Feature(NamedTuple):
    source: str
    edges: tuple[float, ...]
    labels: tuple[str, ...]


FEATURES = {
    "age_group": Feature("age", (30, 50), ("young", "mid", "senior")),
    "salary_bracket": Feature("salary", (50_000, 90_000), ("low", "medium", "high")),
}
_BOOLEANS = dict.fromkeys(("true", "yes", "y", "1"), "true") | dict.fromkeys(("false", "no", "n", "0"), "false")


class FillMissing(OneColumn):
    strategy: Strategy = Field(description="mean, median or zero for numbers; mode or unknown for categories.")


class ConvertDtype(OneColumn):
    target_dtype: Literal["int", "float", "str", "bool"] = Field(description="The type to convert to.")


class CreateFeature(Params):
    column: str | None = Field(None, description="The feature's name again; it may be left out.")
    feature_name: str = Field(description="age_group or salary_bracket.")


@operation("repair")
def fill_missing(table: Table, params: FillMissing) -> Table:
    """Fill every gap in a column with one value."""
    column = table[params.column]
    if not column.null_count:
        gappy = listing(table.flaws.gappy) or "none"
        raise InvalidAction(f"Column {quoted(column.name)} has no gaps. Columns with gaps: {gappy}.")
    return table.with_columns(fill(column, params.strategy))


@operation("repair")
def drop_duplicates(table: Table, params: Params) -> Table:
    """Remove rows that repeat an earlier row exactly. Invalid when there are none."""
    if not table.duplicates:
        raise InvalidAction("There are no duplicate rows.")
    return table.without(table.duplicates)


def _converted(text: str, dtype: str) -> str | None:
    if dtype == "bool":
        return _BOOLEANS.get(text.lower())
    number = plain_decimal(text)
    if number is None or (dtype == "int" and number != int(number)):
        return None
    return write_number(number) if dtype == "int" else text


@operation("repair")
def convert_dtype(table: Table, params: ConvertDtype) -> Table:
    """Convert a column to another type. Every value must be convertible."""
    column, dtype = table[params.column], params.target_dtype
    if column.dtype == dtype:
        raise InvalidAction(f"Column {quoted(column.name)} is already {dtype}.")
    if dtype != "str" and PLACEHOLDER in column.distinct:
        raise InvalidAction(f"Column {quoted(column.name)} holds {PLACEHOLDER!r}. Use fill_missing on it first.")
    mapping = {}
    spelled_right = is_whole(column) if dtype == "int" else dtype == "float" and all_match(PLAIN_LINES, column.present)
    if dtype != "str" and not spelled_right:
        for value in column.present:
            if (text := _converted(value, dtype)) is None:
                raise InvalidAction(f"{quoted(value)} in column {quoted(column.name)} cannot be converted to {dtype}.")
            mapping[value] = text
    return table.with_columns(column.mapped(mapping, dtype))


@operation("repair")
def normalize_category(table: Table, params: OneColumn) -> Table:
    """Give values that differ only in case their most common spelling."""
    column = table[params.column]
    if not column.has_case_variants:
        raise InvalidAction(f"Column {quoted(column.name)} has no values that differ only in case.")
    usual: dict[str, str] = {}
    mapping = {value: usual.setdefault(value.lower(), value) for value, _ in column.counts.most_common()}
    return table.with_columns(column.mapped(mapping))


@operation("repair")
def create_feature(table: Table, params: CreateFeature) -> Table:
    """Add a column of bands computed from a clean numeric column."""
    name = params.feature_name
    if name not in FEATURES or params.column not in (None, name):
        raise InvalidAction(f"Give one of {listing(FEATURES)} as both the column and feature_name.")
    if name in table.by_name:
        raise InvalidAction(f"Column {name!r} already exists.")
    feature = FEATURES[name]
    source = table[feature.source]
    if source.null_count or source.dtype not in ("int", "float") or not source.is_numeric:
        raise InvalidAction(f"{name} needs {feature.source!r} to be numeric with no gaps. Clean that column first.")
    bands = {text: feature.labels[bisect_right(feature.edges, number)] for text, number in source.numbers.items()}
    return table.with_columns(Column(name, tuple(map(bands.__getitem__, source.values))))
