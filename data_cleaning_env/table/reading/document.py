"""What reading takes and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from data_cleaning_env.table.table import Table


class Hints(NamedTuple):
    """What the user says about a file. None leaves it to be worked out."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_line: int | None = None  # 0 for a file with no header
    sheet: str | None = None


class JsonStyle(NamedTuple):
    """How a column's cells stood in JSON."""

    bare: frozenset[str]  # those that were numbers, booleans, lists or objects
    numeric: bool  # whether a new number should be bare too
    blank: str  # null or ""
    quoted: Mapping[int, str] = {}  # by row id, the strings that these rules would turn into something else


@dataclass
class Document:
    """A table, with what it takes to write it back as it came."""

    table: Table
    # One sentence for each thing that was skipped, renamed, converted or left in doubt.
    notes: list[str] = field(default_factory=list)
    # The header cell of each column whose name had to differ from it.
    headings: Mapping[str, str] = field(default_factory=dict)
    has_header: bool = True
    json_styles: Mapping[str, JsonStyle] = field(default_factory=dict)
