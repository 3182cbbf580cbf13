"""The parts of an observation that are drawn from the table."""

from itertools import compress, count
from operator import is_not
from typing import Any

from data_cleaning_env.errors import clip, counted
from data_cleaning_env.operations import Finding
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.changes import changed_cells
from data_cleaning_env.table.display import Cell, all_typed, fit, shown, tokens

PREVIEW_ROWS = 5
WHOLE_TABLE_ROWS = 20
TEXT_TOKENS, _HEADER_CHARS = 1400, 600
_EXAMPLES = 3


def _summary(column: Column) -> tuple[dict[str, Any], str]:
    name, blanks = column.name, column.null_count
    info = {"name": name, "dtype": column.dtype, "null_count": blanks, "unique_count": len(column.present)}
    return info, f"{shown(name)} ({blanks} blank)" if blanks else shown(name)


class TableView:
    """Column summaries and the first rows (all, in a small table), as records and as text.

    A step changes few columns and seldom the first rows, so a view starts from the one before it.
    """

    __slots__ = ("columns", "header", "labels", "lines", "rows", "source", "texts")

    def __init__(self, table: Table, earlier: "TableView | None" = None) -> None:
        self.source = now = table.columns
        size = len(table.row_ids) if len(table.row_ids) <= WHOLE_TABLE_ROWS else PREVIEW_ROWS
        ids = tuple(map(str, table.row_ids[:size]))
        if earlier is None or earlier.texts[0] != ids:
            before: tuple[Column | None, ...] = ()
            columns, labels, texts, lines = [], ["row"], [ids], None
            rows: list[dict[str, Cell]] = [{} for _ in ids]
        else:
            before, rows, lines = earlier.source, earlier.rows, earlier.lines
            columns, labels, texts = earlier.columns[:], earlier.labels[:], earlier.texts[:]
        before += (None,) * (len(now) - len(before))
        for at in compress(count(), map(is_not, now, before)):
            old, column = before[at], now[at]
            info, label = _summary(column)
            columns[at : at + 1], labels[at + 1 : at + 2] = [info], [label]
            head, name = column.values[:size], column.name
            if old is None or old.dtype != column.dtype or old.values[:size] != head:
                rows = [{**row, name: cell} for row, cell in zip(rows, all_typed(head, column.dtype), strict=True)]
                texts[at + 1 : at + 2], lines = [tuple(map(shown, head))], None
        self.columns: list[dict[str, Any]] = columns
        self.labels: list[str] = labels
        self.texts: list[tuple[str, ...]] = texts
        self.rows: list[dict[str, Cell]] = rows
        self.lines: list[str] = lines or list(map(" | ".join, zip(*texts, strict=True)))
        self.header = clip(" | ".join(labels), _HEADER_CHARS)

    def below(self, status: str, brief: str, news: list[str]) -> str:
        """The given text, then as much of the table as there is room for."""
        text = "\n".join([status, brief, *news, self.header, *self.lines])
        if tokens(text) <= TEXT_TOKENS:
            return text
        header = fit([self.header], TEXT_TOKENS // 6, tokens)
        lines = "\n".join([status, *fit([brief], TEXT_TOKENS // 2, tokens), *news]).split("\n")
        head = "\n".join([*fit(lines, TEXT_TOKENS - sum(map(tokens, header)), tokens), *header])
        return "\n".join([head, *fit(self.lines, TEXT_TOKENS - tokens(head), tokens)])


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
