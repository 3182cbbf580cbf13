"""Repairs to the spelling of text."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from pydantic import Field

from data_cleaning_env.operations.registry import operation
from data_cleaning_env.operations.rewriting import rewrite
from data_cleaning_env.operations.selection import FilteredColumn, Text
from data_cleaning_env.table import Table
from data_cleaning_env.table.regex import compile_pattern

_CASES: dict[str, Callable[[str], str]] = {
    "keep": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "sentence": str.capitalize,
}
# Windows-1252 and Latin-1 differ only in 0x80-0x9F, so one table undoes a misreading as either.
_AS_BYTES = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)}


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
    return rewrite(table, params, params.mapping.get, partial(filter, params.mapping.__contains__))


@operation("repair")
def replace(table: Table, params: Replace) -> Table:
    """Replace each match of a pattern inside the cells."""
    pattern = compile_pattern(params.pattern)
    return rewrite(table, params, pattern.replacer(params.replacement, table.limits.max_cell_chars), pattern.matching)


@operation("repair")
def format_text(table: Table, params: FormatText) -> Table:
    """Tidy spacing, set the letter case, or repair garbled accents."""
    recase, trim, fix_encoding = _CASES[params.case], params.trim, params.fix_encoding

    def tidy(text: str) -> str:
        if fix_encoding:
            text = ungarble(text)
        return recase(" ".join(text.split()) if trim else text)

    return rewrite(table, params, tidy)
