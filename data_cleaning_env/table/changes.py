"""The difference between two versions of a table."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import ne

from data_cleaning_env.table.table import Table, picker


def differing(old: Sequence[str], new: Sequence[str]) -> Iterator[int]:
    return compress(count(), map(ne, old, new))


def changed_cells(before: Table, after: Table) -> Iterator[tuple[str, Sequence[str], list[int]]]:
    """For each column with changes: its name, its old values aligned to the rows of `after`, and the positions.

    One table's rows must be among the other's. A row that only `after` has counts as unchanged.
    """
    grew, common = len(after.row_ids) > len(before.row_ids), None
    for name, column in after.by_name.items():
        earlier = before.by_name.get(name)
        if earlier is None or (old := earlier.values) is column.values:
            continue
        if len(old) != len(column.values):
            if old is column.cut_from or earlier.cut_from is column.values:
                continue
            if common is None:
                few, many = (before, after) if grew else (after, before)
                common = list(compress(count(), map(set(few.row_ids).__contains__, many.row_ids)))
                kept = picker(common)
            old = column.with_cells(dict(zip(common, old, strict=True))).values if grew else kept(old)
        if old != column.values:
            yield name, old, list(differing(old, column.values))


def removed_rows(before: Table, after: Table) -> list[int]:
    return sorted(set(before.row_ids).difference(after.row_ids)) if len(before) != len(after) else []
