"""The earlier versions of a table, kept for undo."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from data_cleaning_env.table.column import Column
from data_cleaning_env.table.table import Table


class _Change(NamedTuple):
    replaced: list[Column]
    row_ids: Sequence[int]
    weight: int


class Versions:
    """Keeps only the columns that each change replaced. No change may add a column."""

    def __init__(self, most: int) -> None:
        self._changes: deque[_Change] = deque()
        self._most = most
        self._overflowed = False
        self._weight = 0

    def __bool__(self) -> bool:
        return bool(self._changes)

    def push(self, before: Table, after: Table, cells_changed: Mapping[str, int]) -> None:
        replaced = [old.bare() for old, new in zip(before.columns, after.columns, strict=True) if old is not new]
        weight = sum([column.bare_weight for column in replaced])
        weight += sum([after.by_name[name].text_weight(cells) for name, cells in cells_changed.items()])
        self._changes.append(_Change(replaced, before.row_ids, weight))
        self._weight += weight
        if len(self._changes) > self._most:
            self._weight -= self._changes.popleft().weight
            self._overflowed = True

    def pop(self, table: Table) -> Table:
        """The version before `table`."""
        replaced, row_ids, weight = self._changes.pop()
        self._weight -= weight
        return Table([*table.columns, *replaced], row_ids, table.limits)

    def weight(self, table: Table) -> int:
        """Roughly the bytes that all versions up to `table` hold beyond the first."""
        return self._weight + (table.weight if self._overflowed else 0)
