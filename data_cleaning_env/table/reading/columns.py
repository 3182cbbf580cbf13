"""Gathering cells into columns, within the limits."""

from collections.abc import Iterable, Sequence

from data_cleaning_env.errors import BadRequest, listing, quoted
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.column import Column
from data_cleaning_env.table.table import check_limit

# Small enough to stay in the processor's cache, and to let a server's other threads run in between.
BATCH_ROWS = 256
_SMALL_POOL = 8192
_RESERVED = ("", "__all__")  # an action takes these to mean the whole table


class Gatherer:
    """One column as it is read. Equal cells share one string."""

    def __init__(self, blanks: int = 0) -> None:
        self._values = [""] * blanks
        self._pool = {"": ""} if blanks else {}
        self._waiting: list[Sequence[str]] = []

    def extend(self, cells: Sequence[str]) -> None:
        if len(self._pool) <= _SMALL_POOL:
            self._values += map(self._pool.setdefault, cells, cells)
        else:  # large pools push each other out of the cache, so these cells wait for their column's turn
            self._waiting.append(cells)

    def column(self, name: str, limits: Settings) -> Column:
        for cells in self._waiting:
            self._values += map(self._pool.setdefault, cells, cells)
        column = Column(name, tuple(self._values))
        column.distinct = tuple(self._pool)
        self._values, self._pool, self._waiting = [], {}, []
        if not (text := "".join(column.distinct) + name).isascii() and text.encode(errors="replace").decode() != text:
            raise BadRequest(f"Column {quoted(name)} holds a lone surrogate, which is not valid Unicode.")
        check_limit("The length of a cell", max(column.longest, len(name)), limits, "max_cell_chars")
        return column


def check_size(rows: int, columns: int, limits: Settings) -> None:
    check_limit("The number of rows", rows, limits, "max_rows")
    check_limit("The number of columns", columns, limits, "max_columns")
    check_limit("The number of cells", rows * columns, limits, "max_cells")


def name_columns(header: Iterable[str], notes: list[str]) -> dict[str, str]:
    """A distinct, usable name for each header cell, with that cell."""
    cells = list(header)
    taken = {cell.strip() for cell in cells}
    names: dict[str, str] = {}
    made = []
    for number, cell in enumerate(cells, 1):
        name = stem = cell.strip()
        if name in _RESERVED or name in names:
            name = stem = f"column_{number}" if name in _RESERVED else name
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem}_{copy}"
            taken.add(name)
            made.append(name)
        names[name] = cell
    if made:
        notes.append(f"Columns with a blank or repeated header go by these names: {listing(made, 10)}.")
    return names
