"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice

from data_cleaning_env.errors import BadRequest, TooLarge
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.formulas import unmarked
from data_cleaning_env.table.reading.columns import BATCH_ROWS
from data_cleaning_env.table.reading.decimals import with_decimal_points
from data_cleaning_env.table.reading.document import Document, Hints
from data_cleaning_env.table.reading.grid import Batch, Row, assemble, is_figure
from data_cleaning_env.table.table import Table, check_limit

SEPARATORS = "\t;|,"  # on a tie the earlier wins, being less likely to stand inside a cell
_CHUNK_CHARS = 1 << 16
_SAMPLE_ROWS = 200
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTED = re.compile(r'(?:"[^"]*")+')
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


class _BadQuote(BadRequest):
    pass


def _chunks(text: str, limits: Settings) -> Iterator[io.StringIO]:
    start = 0
    while start < len(text):
        found = _LINE_END.search(text, start + _CHUNK_CHARS)
        end = found.end() if found else len(text)
        check_limit(
            "The length of a line", (end - start - _CHUNK_CHARS) // limits.max_columns, limits, "max_cell_chars"
        )
        yield io.StringIO(text[start:end], newline="")
        start = end


def _sample(head: str, separator: str) -> list[Row]:
    """The first rows that are not empty, up to any that this separator cannot explain."""
    rows: list[Row] = []
    lines = io.StringIO(head, newline="")
    with suppress(csv.Error):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows.extend(islice(filter(None, reader), _SAMPLE_ROWS))
    return [row for row in rows if row != [""]]


def _fit(rows: list[Row]) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width. (0, 1) if they look like one column."""
    first = next((at for at, row in enumerate(rows) if len(row) > 1), None)
    if first is None:
        return 0, 1
    widths = Counter(len(row) for row in rows[first:] if len(row) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1])
    if first:
        # Lines that do not split are a title only if a table follows them.
        patchy = widths.total() < max(2, 0.7 * (len(rows) - first))
        if patchy or (width == 2 and first == 1 and all(map(is_figure, rows[first]))):
            return 0, 1
    return count, width


def _is_flawless(rows: list[Row]) -> bool:
    """Whether every row splits alike, and the first has no half of a pair of quotes that was cut through."""
    return len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and not any(cell.count('"') % 2 for cell in rows[0])


def _dialect(text: str, hints: Hints) -> tuple[str, bool]:
    """The separator, and whether a space follows each one."""
    head = text[:_CHUNK_CHARS]
    samples = {mark: _sample(head, mark) for mark in ([hints.separator] if hints.separator else SEPARATORS)}
    fits = {mark: _fit(rows) for mark, rows in samples.items()}
    flawless = [mark for mark, rows in samples.items() if _is_flawless(rows)]
    separator = max(flawless or fits, key=fits.__getitem__)
    if not (hints.separator or fits[separator][0]):
        return "\x1f", False  # one column: nothing splits a line
    lines = _LINE_END.split(_QUOTED.sub('"', head))[: len(samples[separator])]
    split = [line for line in lines if separator in line]
    cells = [cell for line in split for cell in line.split(separator)[1:] if cell not in ("", '"')]
    return separator, bool(cells) and f"{separator} " in split[0] and all(cell[0] == " " for cell in cells)


def _batches(text: str, limits: Settings, separator: str, spaced: bool, quotes: bool = True) -> Iterator[Batch]:
    reader = csv.reader(
        chain.from_iterable(_chunks(text, limits)),
        delimiter=separator,
        skipinitialspace=spaced,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        strict=True,
    )

    def starts(rows: list[Row], first: int) -> list[int]:
        return list(accumulate([1 + len(_LINE_END.findall(" ".join(row))) for row in rows], initial=first))

    while True:
        rows: list[Row] = []
        first = reader.line_num + 1
        try:
            rows.extend(islice(reader, BATCH_ROWS))
        except csv.Error as error:
            line = starts(rows, first)[-1]
            if "field limit" in str(error):
                raise TooLarge(
                    f"A cell on line {line} is past the limit of {limits.max_cell_chars:,} (max_cell_chars). "
                    "It may open a quote that never closes."
                ) from None
            raise _BadQuote(
                f"The row on line {line} has a quote that never closes, or text after a closing quote. "
                'Inside quotes, write a quote as "".'
            ) from None
        if not rows:
            return
        one_line_each = reader.line_num + 1 - first == len(rows)
        yield Batch(rows, range(first, first + len(rows)) if one_line_each else starts(rows, first)[:-1])


def read_delimited(text: str, limits: Settings, hints: Hints) -> Document:
    # The csv module's limit is one for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), min(limits.max_cell_chars, 2**31 - 1)))
    if named := _EXCEL_HINT.match(text):
        text, hints = text[named.end() :], hints._replace(separator=hints.separator or named[1])
    separator, spaced = _dialect(text, hints)
    try:
        document = assemble(_batches(text, limits, separator, spaced), limits, hints)
    except _BadQuote:
        if separator != "\t":
            raise
        # Many programs write tab-separated text with no quoting at all.
        document = assemble(_batches(text, limits, separator, spaced, quotes=False), limits, hints)
        document.notes.append("The quotes in this file do not pair up around cells, so they were read as text.")
    if spaced:
        document.notes.append("The space after each separator was read as part of the separator.")
    columns = [column.mapped(unmarked(column.distinct)) for column in document.table.columns]
    document.table = Table(with_decimal_points(columns, hints.decimal, separator, document.notes), None, limits)
    return document
