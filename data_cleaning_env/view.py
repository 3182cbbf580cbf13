"""The parts of an observation that are drawn from the table."""

from bisect import bisect_left
from itertools import compress, count, filterfalse, islice
from operator import is_not
from typing import Any

from data_cleaning_env.errors import clip, counted
from data_cleaning_env.operations import Finding
from data_cleaning_env.operations.rewriting import PartlyRead
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.changes import changed_cells
from data_cleaning_env.table.display import Cell, all_typed, fit, row_line, shown, tokens

PREVIEW_ROWS = 5
WHOLE_TABLE_ROWS = 20
TEXT_TOKENS, _HEADER_CHARS = 1400, 600
_EXAMPLES, _LISTED = 3, 6


def _summary(column: Column) -> tuple[dict[str, Any], str]:
    name, blanks = column.name, column.null_count
    info = {"name": name, "dtype": column.dtype, "null_count": blanks, "unique_count": column.unique_count}
    return info, f"{shown(name)} ({blanks} blank)" if blanks else shown(name)


class TableView:
    """Column summaries and the first rows (all, in a small table), as records and as text.

    A step changes few columns and seldom the first rows, so a view starts from the one before it.
    """

    __slots__ = ("columns", "header", "ids", "labels", "lines", "rows", "source", "texts")

    def __init__(self, table: Table, earlier: "TableView | None" = None) -> None:
        self.source = now = table.columns
        size = len(table.row_ids) if len(table.row_ids) <= WHOLE_TABLE_ROWS else PREVIEW_ROWS
        self.ids = ids = tuple(table.row_ids[:size])
        if earlier is None or earlier.ids != ids:
            before: tuple[Column | None, ...] = ()
            columns, labels, texts, lines = [], ["row"], [tuple(map(str, ids))], None
            rows: list[dict[str, Cell]] = [{} for _ in ids]
        else:
            before, rows, lines = earlier.source, earlier.rows, earlier.lines
            columns, labels, texts = earlier.columns[:], earlier.labels[:], earlier.texts[:]
        if len(before) < len(now):
            before += (None,) * (len(now) - len(before))
        for at in compress(count(), map(is_not, now, before)):
            old, column = before[at], now[at]
            info, label = _summary(column)
            columns[at : at + 1], labels[at + 1 : at + 2] = [info], [label]
            head, name = column.values[:size], column.name
            if old is None or old.values[:size] != head:
                texts[at + 1 : at + 2], lines = [tuple(map(shown, head))], None
            elif old.dtype == column.dtype:
                continue
            rows = [{**row, name: cell} for row, cell in zip(rows, all_typed(head, column.dtype), strict=True)]
        self.columns: list[dict[str, Any]] = columns
        self.labels: list[str] = labels
        self.texts: list[tuple[str, ...]] = texts
        self.rows: list[dict[str, Cell]] = rows
        self.lines: list[str] = lines or list(map(" | ".join, zip(*texts, strict=True)))
        self.header = clip(" | ".join(labels), _HEADER_CHARS)

    def below(self, status: str, brief: str, news: list[str]) -> str:
        """The given text, then as much of the table as there is room for."""
        text = "\n".join([status, brief, *news, self.header, *self.lines])
        if (len(text) <= TEXT_TOKENS and text.isascii()) or tokens(text) <= TEXT_TOKENS:
            return text
        header = fit([self.header], TEXT_TOKENS // 6, tokens)
        lines = "\n".join([status, *fit([brief], TEXT_TOKENS // 2, tokens), *news]).split("\n")
        head = "\n".join([*fit(lines, TEXT_TOKENS - sum(map(tokens, header)), tokens), *header])
        return "\n".join([head, *fit(self.lines, TEXT_TOKENS - tokens(head), tokens)])


def _first(texts: list[str], total: int) -> str:
    return " | ".join(texts) + " | ..." * (total > len(texts))


def _removal(before: Table, after: Table) -> str:
    gone = list(islice(filterfalse(set(after.row_ids).__contains__, before.row_ids), 2 * _LISTED))
    at = bisect_left(before.row_ids, gone[0])
    example = clip(row_line(gone[0], [column.values[at] for column in before.columns[:_LISTED]]), 160)
    return f"Removed ids: {_first(list(map(str, gone)), len(before) - len(after))}\nFirst removed: {example}"


def describe_change(before: Table, after: Table) -> Finding:
    """What a repair did, with a few examples."""
    examples: list[dict[str, Any]] = []
    changed, lines = {}, []
    for name, old, positions in changed_cells(before, after):
        changed[name] = len(positions)
        values = after.by_name[name].values
        for at in positions[: _EXAMPLES - len(examples)]:
            row, was, now = after.row_ids[at], old[at], values[at]
            examples.append({"row": row, "column": name, "old": was, "new": now})
            lines.append(f"row {row} {shown(name)}: {shown(was) or '(blank)'} -> {shown(now) or '(blank)'}")
    rows = len(after.row_ids) - len(before.row_ids)
    if rows < 0:
        lines.append(_removal(before, after))
    if isinstance(after, PartlyRead) and after is not before and (unread := after.unread):
        lines.append(
            f"Could not read {counted(len(unread), 'value')}: {_first(list(map(shown, unread[:_LISTED])), len(unread))}"
        )
    effects = [f"changed {counted(sum(changed.values()), 'cell')}"] if changed else []
    if rows:
        effects.append(f"{'restored' if rows > 0 else 'removed'} {counted(abs(rows), 'row')}")
    if not effects:
        effects = [
            f"{'made' if name in before.by_name else 'added'} {shown(name)} {column.dtype}"
            for name, column in after.by_name.items()
            if name not in before.by_name or before.by_name[name].dtype != column.dtype
        ]
    text = "\n".join([f"{clip(', '.join(effects), 200) or 'changed nothing'}.", *lines])
    return Finding(text, {"cells_changed": changed, "rows_removed": -rows, "examples": examples})
