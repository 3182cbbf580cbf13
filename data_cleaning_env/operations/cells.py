"""Repairs to single cells."""

from pydantic import Field

from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import rewrite
from data_cleaning_env.operations.selection import FilteredColumn, Text, locate
from data_cleaning_env.table import Table


class SetCells(FilteredColumn):
    values: dict[int, Text] | None = Field(None, description="Each row id with its new text.")
    value: str | None = Field(None, description="One text for all the rows that `where` or `rows` chooses.")

    def names_rows(self) -> bool:
        return self.values is not None or super().names_rows()


@operation("repair")
def set_cells(table: Table, params: SetCells) -> Table:
    """Write given text into cells: `values` by row id, or one `value` into the chosen rows."""
    if params.values is not None and params.value is None and not params.is_filtered:
        cells = dict(zip(locate(table, params.values), params.values.values(), strict=True))
        return table.with_columns(table[params.column].with_cells(cells))
    if params.values is None and params.value is not None and params.is_filtered:
        return rewrite(table, params, lambda _: params.value)
    raise InvalidAction("Give either `values` alone, or `value` with `where` or `rows`.")
