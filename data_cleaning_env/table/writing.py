"""Tables out: CSV, TSV, JSON Lines and xlsx. Text is UTF-8, with \\n between rows."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache, partial
from typing import Any

import orjson

from data_cleaning_env.errors import TooLarge
from data_cleaning_env.table.column import Column
from data_cleaning_env.table.formulas import marked
from data_cleaning_env.table.reading.delimited import SEPARATORS
from data_cleaning_env.table.reading.document import Document, JsonStyle
from data_cleaning_env.table.table import Table

_CHUNK_ROWS = 2000
# At most 15 digits and no leading zero, so that a JSON reader holds the number exactly.
_EXACT_NUMBER = re.compile(r"(?!-0(?:\.0*)?$)-?(?=.{1,15}$)(?:0|[1-9][0-9]*)(?:\.[0-9]+)?").fullmatch
_SHEET_NUMBER = re.compile(
    r"(?!-0(?:\.0*)?%?$)(?P<number>-?(?:0|[1-9][0-9]*)(?:\.(?P<fraction>[0-9]{1,30}))?)(?P<percent>%?)"
).fullmatch
_ISO_DATE = re.compile(r"(?:19[1-9]|2[0-9][0-9])[0-9]-[0-9]{2}-[0-9]{2}").fullmatch
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL_CHARS = 1 << 20, 1 << 14, 32_767


def _header(document: Document) -> list[str]:
    return [document.headings.get(name, name) for name in document.table.by_name]


def _formulas(column: Column) -> dict[str, str]:
    return marked(column.texts)


def count_formulas(document: Document) -> int:
    """The cells, those of the header among them, that a spreadsheet would run if they were written as they are."""
    cells = sum(
        sum(map(risky.__contains__, column.values))
        for column in document.table.columns
        if (risky := column.memo(_formulas))
    )
    header = _header(document)
    return cells + sum(map(marked(header).__contains__, header))


def _spellings(values: Sequence[str], formulas: Mapping[str, str], special: str) -> Mapping[str, str]:
    """How to write each value that cannot be written as it is."""
    joined = "".join(values)
    present = [mark for mark in special + '"\r\n' if mark in joined]
    if not present:
        return formulas
    needing = filter(re.compile(f"[{re.escape(''.join(present))}]").search, values)
    return {**formulas, **{text: '"' + formulas.get(text, text).replace('"', '""') + '"' for text in needing}}


def _lines(table: Table, spellings: Sequence[Mapping[str, str]], join: Callable[[Any], str]) -> Iterator[str]:
    for start in range(0, len(table), _CHUNK_ROWS):
        parts = [column.values[start : start + _CHUNK_ROWS] for column in table.columns]
        cells = [map(new.get, part, part) if new else part for part, new in zip(parts, spellings, strict=True)]
        yield "\n".join(map(join, zip(*cells, strict=True))) + "\n"


def _delimited(document: Document, separator: str) -> Iterator[str]:
    table, header = document.table, _header(document)
    alone = len(table.columns) == 1
    # Quoting every other separator in the header, and in a lone column, leaves a reader no doubt about this one.
    if document.has_header:
        names = _spellings(header, marked(header), SEPARATORS)
        yield separator.join(map(names.get, header, header)) + "\n"
    spellings = [_spellings(c.texts, c.memo(_formulas), SEPARATORS if alone else separator) for c in table.columns]
    yield from _lines(table, [{**spellings[0], "": '""'}] if alone else spellings, separator.join)


def to_csv(table: Table) -> str:
    return "".join(_delimited(Document(table), ","))


def _text_file(document: Document, separator: str) -> Iterator[bytes]:
    return map(str.encode, _delimited(document, separator))


def _is_numeric(column: Column) -> bool:
    return all(map(_EXACT_NUMBER, filter(None, column.distinct)))


def _jsonl(document: Document) -> Iterator[bytes]:
    table, header = document.table, _header(document)
    columns, spellings = [], []
    for column, key in zip(table.columns, header, strict=True):
        style = document.json_styles.get(column.name) or JsonStyle(frozenset(), _is_numeric(column), "null")
        prefix = orjson.dumps(key if header.count(key) == 1 else column.name).decode() + ":"
        spelled = {
            text: prefix
            + (text if text in style.bare or (style.numeric and _EXACT_NUMBER(text)) else orjson.dumps(text).decode())
            for text in column.distinct
        }
        spelled[""] = prefix + style.blank
        if style.quoted:
            cells = enumerate(zip(table.row_ids, column.values, strict=True))
            kept = {
                at: prefix + orjson.dumps(text).decode() for at, (row, text) in cells if style.quoted.get(row) == text
            }
            column, spelled = column.mapped(spelled).with_cells(kept), {}
        columns.append(column)
        spellings.append(spelled)
    return map(str.encode, _lines(Table(columns), spellings, lambda cells: "{" + ",".join(cells) + "}"))


def _sheet_number(text: str) -> re.Match[str] | None:
    """The parts of a number that a spreadsheet holds exactly."""
    number = _SHEET_NUMBER(text)
    return number if number and len(number["number"].replace(".", "").lstrip("-0")) <= 15 else None


def _is_sheet_numeric(column: Column) -> bool:
    """Whether it holds numbers and at most a few words. One code such as 007 shows that the rest are codes too."""
    others = [text for text in column.distinct if text and not _sheet_number(text)]
    return 4 * len(others) <= len(column.present) and not any(text[0].isdigit() for text in others)


def _workbook(document: Document) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    table = document.table
    if len(table) >= _SHEET_ROWS or len(table.columns) > _SHEET_COLUMNS or table.longest > _SHEET_CELL_CHARS:
        raise TooLarge(
            f"An xlsx sheet holds {_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns and {_SHEET_CELL_CHARS:,} "
            "characters in a cell. Write this table as CSV."
        )
    out = io.BytesIO()
    with Workbook(out, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        style_for = cache(lambda places, percent: book.add_format({"num_format": f"{0:.{places}f}{percent}"}))

        def cell(text: str, numeric: bool) -> tuple[Callable[..., int], object, object]:
            if numeric and (number := _sheet_number(text)):
                value = float(number["number"] + "e-2" * bool(number["percent"]))
                return sheet.write_number, value, style_for(len(number["fraction"] or ""), number["percent"])
            if _ISO_DATE(text) and (when := _date(text)):
                return sheet.write_datetime, when, day
            return sheet.write_string, text, None

        plans = []
        for at, (column, heading) in enumerate(zip(table.columns, _header(document), strict=True)):
            sheet.set_column(at, at, min(max(column.longest, len(heading)) + 2, 50))
            if document.has_header and heading:
                sheet.write_string(0, at, heading)
            numeric = _is_sheet_numeric(column)
            plans.append({text: cell(text, numeric) for text in column.distinct})
        for line, row in enumerate(table.rows(), document.has_header):
            for at, text in enumerate(row):
                if text:
                    write, value, style = plans[at][text]
                    write(line, at, value, style)
    yield out.getvalue()


def _date(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


# Each file suffix, with what gives the bytes of such a file in pieces.
WRITERS: dict[str, Callable[[Document], Iterator[bytes]]] = {
    ".csv": partial(_text_file, separator=","),
    ".tsv": partial(_text_file, separator="\t"),
    ".jsonl": _jsonl,
    ".ndjson": _jsonl,
    ".xlsx": _workbook,
}
