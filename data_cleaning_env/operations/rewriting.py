"""Writing new text into a column, within the table's limits."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from data_cleaning_env.operations.selection import FilteredColumn
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.table import check_limit, pick

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class PartlyRead(Table):
    """The result of a repair that left some of the chosen values as they were, because it could not read them."""

    def __init__(self, table: Table, unread: list[str]) -> None:
        super().__init__(table.by_name, table.row_ids, table.limits)
        self.unread = unread


def computed(table: Table, inputs: Iterable[K], compute: Callable[[K], str | None]) -> dict[K, str]:
    """`compute` of each input, where None leaves it out. It stops as soon as the results outgrow the limits."""
    results = {}
    longest, room = table.limits.max_cell_chars, table.limits.max_table_chars
    for key in inputs:
        text = compute(key)
        if text is not None and text != key:
            results[key] = text
            room -= len(text)
            if room < 0 or len(text) > longest:
                check_limit("The length of a cell", len(text), table.limits, "max_cell_chars")
                check_limit(
                    "The text of the table", table.limits.max_table_chars - room, table.limits, "max_table_chars"
                )
    return results


def written(column: Column, positions: Sequence[int], keys: Iterable[K], texts: Mapping[K, str]) -> Column:
    """The column with `texts[key]` at each position whose key has one."""
    if len(positions) == len(column.values):
        return Column(column.name, tuple(map(texts.get, keys, column.values)), column.dtype) if texts else column
    return column.with_cells({at: texts[key] for at, key in zip(positions, keys, strict=True) if key in texts})


def rewrite(
    table: Table,
    params: FilteredColumn,
    compute: Callable[[str], str | None],
    suspects: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> Table:
    """Run `compute` once for each distinct value in the chosen cells. None leaves a cell as it is.

    `suspects` picks, faster than `compute` could, the values that it might change.
    """
    column, positions = table[params.column], params.positions(table)
    cells = pick(column.values, positions)
    distinct = tuple(dict.fromkeys(cells)) if params.is_filtered else column.distinct
    return table.with_columns(written(column, positions, cells, computed(table, suspects(distinct), compute)))


def reread(
    table: Table,
    params: FilteredColumn,
    read: Callable[[str], T | None],
    write: Callable[[T], str],
    suspects: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> Table:
    """Rewrite the chosen cells that `read` understands, and name the values that it does not."""
    unread = []

    def compute(text: str) -> str | None:
        if (value := read(text)) is not None:
            return write(value)
        if text:
            unread.append(text)
        return None

    after = rewrite(table, params, compute, suspects)
    return PartlyRead(after, unread) if unread else after
