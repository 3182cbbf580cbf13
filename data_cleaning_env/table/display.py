"""Cells as an agent sees them: in JSON, and in compact text."""

import re
import string
from collections.abc import Callable, Iterable, Sequence

from data_cleaning_env.errors import clip
from data_cleaning_env.table.column import Dtype
from data_cleaning_env.table.numbers import PLAIN

Cell = str | int | float | bool | None
CELL_WIDTH = 48
_EXACT_DIGITS = 15
_CHEAP = (string.ascii_letters + " ").encode()
# Text whose spacing or punctuation would be lost among the separators.
_UNCLEAR = re.compile(r"^[ '\"]| $|  |\|").search


def typed(text: str, dtype: Dtype) -> Cell:
    """The JSON value of a cell. Text that does not fit the dtype exactly stays text."""
    if not text or dtype == "str":
        return text or None
    if dtype == "bool":
        return {"true": True, "false": False}.get(text, text)
    if len(text) > _EXACT_DIGITS or not (text.isascii() and (text.isdigit() or PLAIN.fullmatch(text))):
        return text
    return float(text) if dtype == "float" or "." in text else int(text)


def all_typed(texts: Sequence[str], dtype: Dtype) -> Sequence[Cell]:
    return [text or None for text in texts] if dtype == "str" else [typed(text, dtype) for text in texts]


def shown(text: str, width: int = CELL_WIDTH) -> str:
    """A cell on one short line, in quotes where its spacing matters."""
    if len(text) <= width and (text.isalnum() or (text.isascii() and text.isidentifier())):
        return text
    if len(text) > width:
        text = clip(text, width)
    return text if text.isprintable() and not _UNCLEAR(text) else repr(text)


def tokens(text: str) -> int:
    """Roughly a model's tokens. Many tokenizers spend one on each digit, mark and byte beyond ASCII."""
    dear = len(text.encode().translate(None, _CHEAP))
    return dear + max(0, len(text) - dear) * 3 // 10


def fit(lines: Iterable[str], room: int, size: Callable[[str], int] = len) -> list[str]:
    """The first lines that fit in `room`. A first line that is too long is cut."""
    kept: list[str] = []
    for line in lines:
        if (needed := size(line) + 1) > room:
            return kept or ([clip(line, len(line) * room // needed)] if len(line) * room > 2 * needed else [])
        room -= needed
        kept.append(line)
    return kept


def row_line(label: object, cells: Sequence[str]) -> str:
    return " | ".join([str(label), *map(shown, cells)])
