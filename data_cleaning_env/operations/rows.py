"""Repairs that remove rows."""

from collections.abc import Hashable

from pydantic import Field

from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.relations import Columns, key_values
from data_cleaning_env.operations.selection import Filtered
from data_cleaning_env.table import Table


class DeleteRows(Filtered):
    column: str | None = Field(None, description="The column that conditions test unless they name another.")


class MergeDuplicates(Filtered):
    keys: Columns = Field(description="Rows that are equal, and not blank, in all these columns are one record.")


@operation("repair")
def delete_rows(table: Table, params: DeleteRows) -> Table:
    """Remove the rows that `where` or `rows` chooses."""
    if not params.is_filtered:
        raise InvalidAction("Choose the rows to delete with `where` or `rows`.")
    return table.without(params.positions(table))


@operation("repair")
def merge_duplicates(table: Table, params: MergeDuplicates) -> Table:
    """Keep the first row of each key, fill its blanks from the later ones, and remove those."""
    keys = key_values(table, params.keys)
    first: dict[Hashable, int] = {}
    copies = {at: kept for at in params.positions(table) if keys[at] and (kept := first.setdefault(keys[at], at)) != at}
    filled = [
        column.with_cells(
            {
                kept: text
                for at, kept in reversed(copies.items())
                if (text := column.values[at]) and not column.values[kept]
            }
        )
        for column in table.columns
    ]
    return table.with_columns(*filled).without(copies)
