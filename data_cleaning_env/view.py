"""The parts of an observation that are drawn from the table."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

from data_cleaning_env.errors import clip
from data_cleaning_env.operations import Finding
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.changes import changed_cells
from data_cleaning_env.table.display import Cell, fit, shown, typed

PREVIEW_ROWS = 5
WHOLE_TABLE_ROWS = 20
# Table text runs to about 2.6 characters a token, so this keeps `current_text` near 1,500 tokens at most.
TEXT_CHARS = 4200
_EXAMPLES = 3


class ColumnView(NamedTuple):
    info: dict[str, Any]
    label: str
    preview: list[Cell]
    lines: list[str]


def _view(column: Column) -> ColumnView:
    name, dtype, values, blanks = column.name, column.dtype, column.values, column.null_count
    head = values if len(values) <= WHOLE_TABLE_ROWS else values[:PREVIEW_ROWS]
    info = {"name": name, "dtype": dtype, "null_count": blanks, "unique_count": len(column.present)}
    label = f"{shown(name)} ({blanks} blank)" if blanks else shown(name)
    return ColumnView(info, label, list(map(typed, head, repeat(dtype))), list(map(shown, head)))


class TableView(NamedTuple):
    columns: Sequence[dict[str, Any]]
    rows: list[dict[str, Cell]]
    lines: list[str]


def view_table(table: Table) -> TableView:
    """The first rows, or all of a small table, as records and as text."""
    infos, labels, previews, lines = zip(*[column.memo(_view) for column in table.columns], strict=True)
    rows = list(map(dict, map(zip, repeat(table.by_name), zip(*previews, strict=True))))
    text = map(" | ".join, zip(map(str, table.row_ids), *lines, strict=False))
    return TableView(infos, rows, [clip(" | ".join(["row", *labels]), TEXT_CHARS // 5), *text])


def compose_text(above: list[str], table_lines: list[str]) -> str:
    """Everything in `above`, then as much of the table as there is room for."""
    head = "\n".join(above)
    text = "\n".join([head, *table_lines])
    if len(text) <= TEXT_CHARS:
        return text
    head = clip(head, TEXT_CHARS - len(table_lines[0]) - 2)
    return "\n".join([head, *fit(table_lines, TEXT_CHARS - len(head))])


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
    effects = [f"changed {sum(changed.values())} cells"] if changed else []
    if rows:
        effects.append(f"{'restored' if rows > 0 else 'removed'} {abs(rows)} rows")
    if not effects:
        effects = [
            f"{'made' if name in before.by_name else 'added'} {shown(name)} {column.dtype}"
            for name, column in after.by_name.items()
            if name not in before.by_name or before.by_name[name].dtype != column.dtype
        ]
    text = "\n".join([f"{clip(', '.join(effects), 200) or 'changed nothing'}.", *lines])
    return Finding(text, {"cells_changed": changed, "rows_removed": -rows, "examples": examples})
