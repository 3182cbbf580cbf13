"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from data_cleaning_env.errors import BadRequest, Refusal, listing, quoted
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.reading.columns import BATCH_ROWS
from data_cleaning_env.table.reading.decimals import with_decimal_points
from data_cleaning_env.table.reading.document import Document, Hints
from data_cleaning_env.table.reading.grid import Batch, Row, assemble
from data_cleaning_env.table.table import Table, check_limit

# A sheet's XML is several times the size of the same table as CSV. Its other parts are held in memory whole.
_SHEET_GROWTH = 4
_SHEET_ROWS = 1 << 20
_SCAN_BYTES = 1 << 20
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_ZEROS = re.compile(r"(?:#,##)?(0+)(?:\.(0+))?")
_MASK = re.compile(r"0+(?:\\?[- ]0+)+")
_FORMULA = re.compile(rb"<f[ >]")
_UNCOMPUTED = re.compile(
    rb'<c r="([A-Z0-9]{2,10})"(?![^<>]{0,99}t="str")[^<>]{0,99}><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


@lru_cache(maxsize=4096, typed=True)
def _number(value: float, style: str) -> str:
    """The number with the zeros or percent sign that its cell shows, but never rounded."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}" if abs(value) < 1e14 else repr(value))
    if style == "General":
        return format(number, "f")
    percent = style.endswith("%") and not style.endswith("\\%")
    text = format(number.scaleb(2) if percent else number, "f")
    if zeros := _zeros(style.removesuffix("%")):
        whole, _, fraction = text.partition(".")
        fraction = fraction.ljust(zeros[1], "0")
        text = whole.zfill(zeros[0] + (value < 0)) + ("." + fraction if fraction else "")
    elif _MASK.fullmatch(style) and text.isdigit() and len(text) <= style.count("0"):
        digits = iter(text.zfill(style.count("0")))
        text = "".join([next(digits) if mark == "0" else mark for mark in style.replace("\\", "")])
    return text + "%" * percent


@lru_cache(maxsize=256)
def _zeros(style: str) -> tuple[int, int] | None:
    found = _ZEROS.fullmatch(style)
    return found and (len(found[1]), len(found[2] or ""))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16) or 0xFFFD), value) if "_x" in value else value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    style = cell.number_format.lower()
    if isinstance(value, datetime) and value.time() == time() and "h" not in style:
        return value.date().isoformat()
    whole_minutes = isinstance(value, datetime | time) and not (value.second or value.microsecond or "ss" in style)
    return str(value).removesuffix(":00") if whole_minutes else str(value)


def _batches(sheet: Any, limits: Settings) -> Iterator[Batch]:
    sheet.reset_dimensions()  # the stated size is often wrong, and rows past it would be lost
    line = 1
    with closing(sheet.iter_rows()) as source:
        while rows := [_row(cells) for cells in islice(source, BATCH_ROWS)]:
            yield Batch(rows, range(line, line + len(rows)))
            line += len(rows)
            check_limit("The number of rows", line - _SHEET_ROWS, limits, "max_rows")


def _row(cells: tuple[Any, ...]) -> Row:
    row = list(map(_text, cells))
    while row and not row[-1]:
        row.pop()
    return row


def _check_unpacked_size(archive: ZipFile, limits: Settings) -> None:
    # zipfile stops at a part's stated size, so a bomb cannot understate it.
    size = sum(p.file_size // (_SHEET_GROWTH if "worksheets/" in p.filename else 1) for p in archive.infolist())
    check_limit("The unpacked size of the workbook", size, limits, "max_body_bytes")


def _formula_notes(archive: ZipFile, part: str) -> list[str]:
    found, tail = False, b""
    with archive.open(part) as source:
        while block := source.read(_SCAN_BYTES):
            if _FORMULA.search(xml := tail + block):
                found = True
                if cell := _UNCOMPUTED.search(xml):
                    raise BadRequest(
                        f"The formula in cell {cell[1].decode()} has no saved result. "
                        "Open the workbook in a spreadsheet program and save it again."
                    )
            tail = block[-10_000:]
    return ["Cells with formulas were read as their saved results."] if found else []


def _read(data: bytes, limits: Settings, hints: Hints) -> Document:
    with ZipFile(io.BytesIO(data)) as archive:
        _check_unpacked_size(archive, limits)
        with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
            sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
            if hints.sheet is not None and hints.sheet not in sheets:
                raise BadRequest(f"There is no sheet {quoted(hints.sheet)}. Sheets: {listing(sheets)}.")
            used = [name for name, sheet in sheets.items() if _has_table(sheet, limits)] if len(sheets) > 1 else []
            visible = [name for name in used if sheets[name].sheet_state == "visible"]
            chosen = hints.sheet or (visible or used or list(sheets))[0]
            notes = _formula_notes(archive, sheets[chosen]._worksheet_path)
            document = assemble(_batches(sheets[chosen], limits), limits, hints, sheet=True)
    if others := [name for name in sheets if name != chosen]:
        notes.insert(0, f"Read only the sheet {quoted(chosen)}, not: {listing(others, 10)}. Choose with --sheet.")
    document.notes[:0] = notes
    # Only numbers typed as text can have a decimal comma, and as in a comma-separated file that is rare.
    document.table = Table(with_decimal_points(document.table.columns, None, ",", document.notes), None, limits)
    return document


def _has_table(sheet: Any, limits: Settings) -> bool:
    """Whether the sheet is more than an empty one or a cover page."""
    top = next(_batches(sheet, limits), Batch([], []))
    return sum(sum(map(bool, row)) > 1 for row in top.rows) > 1


def read_workbook(data: bytes, limits: Settings, hints: Hints) -> Document:
    # openpyxl warns of each style or extension that it would not keep on saving, and nothing is saved here.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        return _read(data, limits, hints)
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part makes zipfile, zlib or expat raise
        raise BadRequest("This is not an xlsx workbook, or it is damaged.") from error
