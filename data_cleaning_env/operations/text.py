"""Repairs to the spelling of text."""

import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from data_cleaning_env.errors import InvalidAction
from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import rewrite
from data_cleaning_env.operations.selection import FilteredColumn, Text, compile_pattern
from data_cleaning_env.table import Table
from data_cleaning_env.table.table import check_limit

_CASES: dict[str, Callable[[str], str]] = {
    "keep": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "sentence": str.capitalize,
}
_GROUP = re.compile(r"\\([0-9\\])")
# Windows-1252 and Latin-1 differ only in 0x80-0x9F, so one table undoes a misreading as either.
_AS_BYTES = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}
MAX_MATCHES = 100


class MapValues(FilteredColumn):
    mapping: dict[str, Text] = Field(description='Each exact old value with its new one. "" is a blank.')


class Replace(FilteredColumn):
    pattern: str = Field(description="An RE2 pattern. Anchor it with ^ and $ to match whole cells.")
    replacement: Text = Field("", max_length=1000, description=r"The new text. \1 to \9 stand for the groups.")


class FormatText(FilteredColumn):
    case: Literal["keep", "lower", "upper", "title", "sentence"] = Field("keep", description="The letter case.")
    trim: bool = Field(True, description="Strip the ends and collapse runs of white space.")
    fix_encoding: bool = Field(False, description="Undo UTF-8 that was read as Windows-1252 or Latin-1.")


def ungarble(text: str) -> str:
    """The text that gives this text when its UTF-8 bytes are misread, if there is one."""
    try:
        return text if text.isascii() else text.translate(_AS_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return text


@operation("repair")
def map_values(table: Table, params: MapValues) -> Table:
    """Replace whole values, each by another."""
    return rewrite(table, params, params.mapping.get)


@operation("repair")
def replace(table: Table, params: Replace) -> Table:
    """Replace each match of a pattern inside the cells."""
    pattern = compile_pattern(params.pattern)
    parts = _GROUP.split(params.replacement)
    pieces = [int(part) if at % 2 and part != "\\" else part for at, part in enumerate(parts) if part]
    if any(isinstance(piece, int) and piece > pattern.groups for piece in pieces):
        raise InvalidAction(f"The replacement names a group that is not there: the pattern has {pattern.groups}.")

    def expand(match: Any) -> str:
        return "".join([piece if isinstance(piece, str) else match[piece] or "" for piece in pieces])

    def substitute(text: str) -> str | None:
        out: list[str] = []
        end = 0
        for found, match in enumerate(pattern.finditer(text)):
            # Each search is linear, so bounding their number keeps the whole replacement linear.
            if found == MAX_MATCHES:
                raise InvalidAction(f"The pattern matches one cell more than {MAX_MATCHES} times. Match longer runs.")
            start, stop = match.span()
            out += text[end:start], expand(match)
            check_limit("The length of a cell", len(out[-1]), table.limits, "max_cell_chars")
            end = stop
        return "".join(out) + text[end:] if out else None

    return rewrite(table, params, substitute)


@operation("repair")
def format_text(table: Table, params: FormatText) -> Table:
    """Tidy spacing, set the letter case, or repair garbled accents."""
    recase, trim, fix_encoding = _CASES[params.case], params.trim, params.fix_encoding

    def tidy(text: str) -> str:
        if fix_encoding:
            text = ungarble(text)
        return recase(" ".join(text.split()) if trim else text)

    return rewrite(table, params, tidy)
