"""Repairs that take a cell's value from other cells."""

from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import timedelta
from decimal import Decimal
from functools import reduce
from typing import Annotated, Literal

from pydantic import Field

from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import computed, written
from data_cleaning_env.operations.selection import FilteredColumn, OneOrMore, Text
from data_cleaning_env.operations.values import WritesNumbers, result_text
from data_cleaning_env.table import Table
from data_cleaning_env.table.dates import ISO, date_format
from data_cleaning_env.table.numbers import EXACT, PLAIN, plain_decimal
from data_cleaning_env.table.regex import compile_pattern
from data_cleaning_env.table.table import check_limit, pick

Columns = Annotated[list[str], OneOrMore, Field(min_length=1, max_length=20)]
_ARITHMETIC = {"add": EXACT.add, "subtract": EXACT.subtract, "multiply": EXACT.multiply, "divide": EXACT.divide}


class FillFromKey(FilteredColumn):
    keys: Columns = Field(description="The column, or columns, whose value determines this one.")
    overwrite: bool = Field(False, description="Also replace filled cells that disagree with their key's majority.")


class Derive(WritesNumbers):
    operator: Literal["add", "subtract", "multiply", "divide", "days_between", "add_days", "join"] = Field(
        description="Applied left to right. days_between takes two ISO dates; add_days an ISO date and a number."
    )
    operands: list[Text] = Field(min_length=1, max_length=8, description="Column names or numbers.")
    separator: Text = Field(" ", max_length=20, description="What join puts between the operands.")


class Swap(FilteredColumn):
    other: str = Field(description="The column to exchange values with.")


class Split(FilteredColumn):
    pattern: str = Field(description="An RE2 pattern with one group for each target. Other cells are left alone.")
    into: Columns = Field(description="The existing columns that receive the groups. It may include this one.")


def key_values(table: Table, names: Sequence[str]) -> Sequence[Hashable]:
    """Each row's key. A key with a blank part is "", which identifies nothing."""
    if len(names) == 1:
        return table[names[0]].values
    return [key if all(key) else "" for key in zip(*[table[name].values for name in names], strict=True)]


@operation("repair")
def fill_from_key(table: Table, params: FillFromKey) -> Table:
    """Fill blanks with the most common value among rows that share the key. A tie changes nothing."""
    column, keys = table[params.column], key_values(table, params.keys)
    votes: dict[Hashable, int] = {}
    winners: dict[Hashable, str] = {}
    for (key, value), times in Counter(zip(keys, column.values, strict=True)).items():
        if key and value:
            best = votes.get(key, 0)
            if times > best:
                votes[key], winners[key] = times, value
            elif times == best:
                winners.pop(key, None)
    positions = params.positions(table)
    if not params.overwrite:
        positions = [at for at in positions if not column.values[at]]
    chosen = keys if len(positions) == len(table) else pick(keys, positions)
    return table.with_columns(written(column, positions, chosen, winners))


def _date_arithmetic(operator: str, first: str, second: str) -> str | None:
    iso = date_format(ISO)
    start = iso.read(first)
    if operator == "days_between":
        end = iso.read(second)
        return str((end - start).days) if start and end else None
    days = plain_decimal(second)
    try:
        return iso.write(start + timedelta(days=float(days))) if start and days is not None else None
    except OverflowError:
        return None


@operation("repair")
def derive(table: Table, params: Derive) -> Table:
    """Compute a column from others. Rows whose operands are blank or unreadable are left alone."""
    operator, positions = params.operator, params.positions(table)
    if operator in ("days_between", "add_days") and len(params.operands) != 2:
        raise InvalidAction(f"{operator} takes exactly two operands.")
    operands = [
        [name] * len(positions)
        if name not in table.by_name and PLAIN.fullmatch(name)
        else pick(table[name].values, positions)
        for name in params.operands
    ]

    def compute(cells: tuple[str, ...]) -> str | None:
        if operator == "join":
            return params.separator.join(cells) if all(cells) else None
        if operator not in _ARITHMETIC:
            return _date_arithmetic(operator, *cells)
        if not all(map(PLAIN.fullmatch, cells)):
            return None
        try:
            return result_text(reduce(_ARITHMETIC[operator], map(Decimal, cells)), params.decimals)
        except ArithmeticError:
            return None

    inputs = list(zip(*operands, strict=True))
    texts = computed(table, dict.fromkeys(inputs), compute)
    return table.with_columns(written(table[params.column], positions, inputs, texts))


@operation("repair")
def swap(table: Table, params: Swap) -> Table:
    """Exchange the values of two columns in the chosen rows. Swapping with a blank moves a value."""
    one, other, positions = table[params.column], table[params.other], params.positions(table)
    return table.with_columns(
        one.with_cells({at: other.values[at] for at in positions}),
        other.with_cells({at: one.values[at] for at in positions}),
    )


@operation("repair")
def split(table: Table, params: Split) -> Table:
    """Cut cells that match a pattern into its groups, and write each group to a column."""
    pattern, positions = compile_pattern(params.pattern), params.positions(table)
    if pattern.groups != len(params.into) or len(set(params.into)) != len(params.into):
        raise InvalidAction(f"The pattern has {pattern.groups} groups, so `into` needs that many different columns.")
    cells = pick(table[params.column].values, positions)
    groups, size = {}, 0
    for text in pattern.matching(tuple(dict.fromkeys(cells))):
        groups[text] = pattern.split(text)
        # Groups can nest, so the parts can be many times the whole.
        if (size := size + sum(map(len, groups[text]))) > table.limits.max_table_chars:
            check_limit("The text of the table", size, table.limits, "max_table_chars")
    return table.with_columns(
        *[
            written(table[name], positions, cells, {text: parts[at] for text, parts in groups.items()})
            for at, name in enumerate(params.into)
        ]
    )
