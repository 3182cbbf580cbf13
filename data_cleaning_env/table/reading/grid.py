"""From rows of cells to a table: finding the header, and dealing with empty and ragged rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from operator import itemgetter
from typing import NamedTuple

from data_cleaning_env.errors import BadRequest, listing, quoted
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.formulas import unmarked
from data_cleaning_env.table.reading.columns import Gatherer, check_size, name_columns
from data_cleaning_env.table.reading.document import Document, Hints
from data_cleaning_env.table.table import Table, check_limit

Row = list[str]
MAX_TITLE_ROWS = 30
_SHEET_ROWS = 1 << 20  # a spreadsheet may export every empty row it has
_SHOWN_LINES = 5
is_figure = re.compile(r"\s*[-+$€£]?[0-9][-0-9.,:/ ]*%?").fullmatch
_is_year = re.compile(r"(?:19|20)[0-9]{2}").fullmatch


class Batch(NamedTuple):
    rows: list[Row]
    lines: Sequence[int]  # where each row starts in the file


class Tally:
    """Lines that share a fault: how many, and the first few."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[str] = []

    def add(self, line: int) -> None:
        self.count += 1
        if self.count <= _SHOWN_LINES:
            self._first.append(str(line))

    def __str__(self) -> str:
        more = f" and {self.count - _SHOWN_LINES:,} more" if self.count > _SHOWN_LINES else ""
        return f"line{'s' * (self.count > 1)} {', '.join(self._first)}{more}"


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _is_empty(row: Row, width: int) -> bool:
    # In a table of one column, a quoted blank is a cell.
    return not "".join(row).strip() and (width > 1 or len(row) != 1)


def _reads_as_names(row: Row) -> bool:
    return not any(is_figure(cell) and not _is_year(cell) for cell in row)


def _heads(row: Row, below: list[Row]) -> bool:
    """Whether the row has a name above a column of figures, as a header does and a row of data does not."""
    columns = zip_longest(row, *below, fillvalue="")
    return _reads_as_names(row) and any(
        name.strip() and not is_figure(name) and sum(map(bool, map(is_figure, cells))) * 2 > len(cells)
        for name, *cells in columns
    )


def _find_header(rows: list[Row]) -> int:
    """The position of the header: the first row that is not empty, unless sparse rows lead up to a better one."""
    used = [at for at, row in enumerate(rows) if _filled(row)]
    top = used[: MAX_TITLE_ROWS + 1]
    lengths = Counter(len(rows[at]) for at in used if len(rows[at]) > 1)
    if not lengths:  # one column has no shape by which to tell a title
        return used[0]
    counts = [len(_filled(rows[at])) for at in top]
    # The usual length bounds it, or one ragged row would make all those above it look sparse.
    full = min(max(counts), max(lengths, key=lambda length: (lengths[length], length)))
    rank = next(rank for rank, count in enumerate(counts) if count * 2 > full)

    def is_header(rank: int) -> bool:
        return _heads(rows[top[rank]], [rows[at] for at in used[rank + 1 : rank + 21]])

    # In a narrow table, lines such as "Exported,3 May" are not sparse, but a gap and a fuller row give them away.
    fuller = next((later for later in range(rank + 1, len(top)) if counts[later] > counts[rank]), None)
    if fuller and top[fuller] > top[fuller - 1] + 1 and is_header(fuller):
        rank = fuller
    above, header = [rows[at] for at in top[:rank]], rows[top[rank]]
    # A title starts at the left, or is a single cell of a wide table. Anything else may be a header with blanks.
    titles = all((row[0].strip() and not _filled(row[3:])) or len(_filled(row)) == 1 < len(header) - 2 for row in above)
    unsplit = all(len(row) == 1 for row in above) and len(header) > 2
    return top[rank] if unsplit or is_header(rank) or (titles and _reads_as_names(header)) else top[0]


def _split_top(batches: Iterator[Batch], hints: Hints, notes: list[str]) -> tuple[Row, int, Batch]:
    """The header, its line, and the rows read past it."""
    top = Batch([], [])
    for batch in batches:
        top = Batch(top.rows + batch.rows, [*top.lines, *batch.lines]) if any(map(_filled, top.rows)) else batch
        if sum(map(bool, map(_filled, top.rows))) > MAX_TITLE_ROWS or len(top.rows) > 1000:
            break
    rows, lines = top
    if not any(map(_filled, rows)):
        raise BadRequest("There is no table: the input is empty.")
    if hints.header_line == 0:
        return [f"column_{at + 1}" for at in range(max(map(len, rows)))], 0, top
    if hints.header_line is None:
        at = _find_header(rows)
    elif hints.header_line in lines and rows[lines.index(hints.header_line)]:
        at = lines.index(hints.header_line)
    else:
        raise BadRequest(f"No header starts on line {hints.header_line} near the top of the file.")
    for row, line in zip(rows[:at], lines, strict=False):
        if cells := _filled(row):
            notes.append(f"Skipped line {line}, above the header: {quoted(' '.join(cells))}.")
    if hints.header_line is None and not _reads_as_names(rows[at]):
        notes.append(f"Line {lines[at]} was taken as the header, but holds numbers. If it is data: --header-line 0.")
    return rows[at], lines[at], Batch(rows[at + 1 :], lines[at + 1 :])


def _are_regular(rows: list[Row], header: Row) -> bool:
    """Whether no row is ragged, empty or the header again."""
    if set(map(len, rows)) != {len(header)} or header in rows:
        return False
    return all(map(str.strip, map(itemgetter(0), rows))) or all(map(str.strip, map("".join, rows)))


def _bounded(batches: Iterable[Batch], limits: Settings) -> Iterator[Batch]:
    """The batches, until even their empty rows and cells are too many."""
    cells = 0
    for batch in batches:
        cells += sum(map(len, batch.rows)) + len(batch.rows)
        check_limit("The number of cells", (cells - _SHEET_ROWS) // 4, limits, "max_cells")
        yield batch


def assemble(batches: Iterable[Batch], limits: Settings, hints: Hints, *, sheet: bool = False) -> Document:
    """The table in these rows. A sheet's rows end at their last filled cell, so none of them is ragged."""
    notes: list[str] = []
    source = _bounded(batches, limits)
    header, header_line, first = _split_top(source, hints, notes)
    header, count = list(header), 0
    while len(header) > limits.max_columns and not header[-1]:
        header.pop()
    check_size(0, len(header), limits)
    gatherers = [Gatherer() for _ in header]
    empty, short, long, repeated = Tally(), Tally(), Tally(), Tally()
    for rows, lines in chain([first], source):
        if sheet and (extra := max(map(len, rows), default=0) - len(header)) > 0:
            check_size(count, len(header) + extra, limits)
            header += [""] * extra
            gatherers += [Gatherer(count) for _ in range(extra)]
        width = len(header)
        if not _are_regular(rows, header):
            kept = []
            for row, line in zip(rows, lines, strict=True):
                if _is_empty(row, width):
                    empty.add(line)
                    continue
                if len(row) < width and not sheet:
                    short.add(line)
                elif _filled(row[width:]):
                    long.add(line)
                elif row == header:
                    repeated.add(line)
                kept.append(row[:width] + [""] * (width - len(row)))
            rows = kept
        count += len(rows)
        check_size(count, width, limits)
        for gatherer, part in zip(gatherers, zip(*rows, strict=True), strict=False):
            gatherer.extend(part)
    if long.count:
        raise BadRequest(
            f"There are more cells on {long} than the {len(header)} of the header on line {header_line}. "
            "Put quotes around cells that hold the separator, or name the --separator or --header-line."
        )
    for tally, note in (
        (empty, "Skipped empty rows: {}."),
        (short, "Rows with fewer cells than the header were filled up with blanks: {}."),
        (repeated, "The header comes again, and was kept as a row: {}."),
    ):
        if tally.count:
            notes.append(note.format(tally))

    columns = [gatherer.column(cell, limits) for gatherer, cell in zip(gatherers, header, strict=True)]
    void = [at for at, column in enumerate(columns) if not (column.name + "".join(column.distinct)).strip()]
    if void:
        notes.append(f"Skipped columns with no header and no values: {listing([str(at + 1) for at in void], 10)}.")
        columns = [column for at, column in enumerate(columns) if at not in void]
    if not columns:
        raise BadRequest("There is no table: the header and every row below it are empty.")
    cells = [column.name for column in columns]
    names = name_columns(cells if sheet else map(unmarked(cells).get, cells, cells), notes)
    for column, name in zip(columns, names, strict=True):
        column.name = name
    headings = {name: cell for name, cell in names.items() if name != cell}
    return Document(Table(columns, None, limits), notes, headings, hints.header_line != 0)
