"""Choosing the rows that an operation acts on."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import compress
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from data_cleaning_env.errors import InvalidAction, quoted
from data_cleaning_env.operations.registry import Params
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.numbers import scientific_decimal
from data_cleaning_env.table.regex import compile_pattern
from data_cleaning_env.table.table import pick

MAX_CONDITIONS = 10


def _as_list(value: object) -> object:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    # Models write null for a blank cell as often as "", and Python would spell a small number 1e-05.
    return "" if value is None else format(Decimal(repr(value)), "f") if isinstance(value, float) else value


OneOrMore = BeforeValidator(_as_list)
Text = Annotated[str, BeforeValidator(_as_text)]


class Condition(Params):
    column: str | None = Field(None, description="The column to test. By default, the action's column.")
    test: Literal[
        "equals", "not_equals", "matches", "not_matches", "blank", "not_blank", "less_than", "greater_than"
    ] = Field("equals", description="matches searches for an RE2 pattern; less_than compares numbers, else text.")
    value: Text | list[Text] = Field("", description="What to compare with. equals and not_equals also take a list.")

    def passing(self, column: Column) -> set[str]:
        """The column's distinct values that pass."""
        test, value = self.test.removeprefix("not_"), self.value
        hits: Iterable[str]
        if test == "equals":
            hits = [value] if isinstance(value, str) else value
        elif test == "blank":
            hits = [text for text in column.distinct if not text.strip()]
        elif not isinstance(value, str):
            raise InvalidAction(f"The test {self.test} takes one value, not a list.")
        elif test == "matches":
            hits = compile_pattern(value).matching(column.distinct)
        elif (bound := scientific_decimal(value.strip())) is not None:
            beyond = float(bound).__gt__ if test == "less_than" else float(bound).__lt__
            hits = compress(column.numbers, map(beyond, column.numbers.values()))
        elif not value or 2 * len(column.numbers) > len(column.present):
            raise InvalidAction(f"{test} on {quoted(column.name)} needs a plain number as its value, such as 1200.5.")
        else:
            hits = filter(value.__gt__ if test == "less_than" else value.__lt__, column.present)
        return set(hits) if test == self.test else set(column.distinct).difference(hits)


class OneColumn(Params):
    column: str = Field(description="The column to act on.")


class Filtered(Params):
    where: Annotated[list[Condition], OneOrMore] = Field(
        [], max_length=MAX_CONDITIONS, description="Act only on rows that pass all these conditions."
    )
    rows: list[int] | None = Field(None, description="Act only on the rows with these ids.")

    def names_rows(self) -> bool:
        return self.rows is not None

    @property
    def is_filtered(self) -> bool:
        return bool(self.where) or self.rows is not None

    def positions(self, table: Table) -> Sequence[int]:
        chosen: Sequence[int] = range(len(table)) if self.rows is None else sorted(set(locate(table, self.rows)))
        for condition in self.where:
            name = condition.column or getattr(self, "column", None)
            if name is None:
                raise InvalidAction("Each condition in `where` needs a column.")
            column = table[name]
            cells = column.values if len(chosen) == len(table) else pick(column.values, chosen)
            chosen = list(compress(chosen, map(condition.passing(column).__contains__, cells)))
        return chosen


class FilteredColumn(Filtered, OneColumn):
    pass


def locate(table: Table, row_ids: Iterable[int]) -> list[int]:
    """The position of each row id."""
    ids, found = table.row_ids, []
    for row_id in row_ids:
        at = bisect_left(ids, row_id)
        if at == len(ids) or ids[at] != row_id:
            raise InvalidAction(f"No row has id {quoted(str(row_id))}: it was removed, or never there. See view_rows.")
        found.append(at)
    return found
