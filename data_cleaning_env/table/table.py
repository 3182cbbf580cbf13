"""An immutable table. Versions of a table share the columns that did not change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from operator import itemgetter
from typing import Any, TypeVar

from data_cleaning_env.errors import InvalidAction, TooLarge, listing, quoted
from data_cleaning_env.lazy import Memo, lazy
from data_cleaning_env.settings import DEFAULTS, Settings
from data_cleaning_env.table.column import Column

T = TypeVar("T")
_VARIED = 0.8


def picker(positions: Sequence[int]) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
    # itemgetter returns a bare item, not a tuple, for a single position.
    return itemgetter(*positions) if len(positions) > 1 else lambda values: tuple(values[at] for at in positions)


def pick(values: Sequence[T], positions: Sequence[int]) -> tuple[T, ...]:
    if type(positions) is range and positions.step == 1:
        return tuple(values[positions.start : positions.stop])
    return picker(positions)(values)


def check_limit(what: str, size: int, limits: Settings, setting: str) -> None:
    most: int = getattr(limits, setting)
    if size > most:
        raise TooLarge(f"{what} is past the limit of {most:,} ({setting}).")


@dataclass(slots=True)
class Flaws:
    """What is plainly wrong with a table: its gaps, the columns with gaps or clashing case, and its repeated rows."""

    gaps: int
    gappy: list[str]
    miscased: list[str]
    duplicates: int


class _Repeats:
    """The positions in a column whose value came before, and where each of those values first came."""

    def __init__(self, column: Column) -> None:
        self.name, self.later, self.firsts = column.name, [], []
        seen: dict[str, int] = {}
        for at, text in enumerate(column.values) if len(column.distinct) < len(column.values) else ():
            if (first := seen.setdefault(text, at)) != at:
                self.later.append(at)
                self.firsts.append(first)
        self._copies, self._originals = picker(self.later), picker(self.firsts)

    def hold_in(self, columns: Iterable[Column]) -> bool:
        """Whether these columns repeat in the same rows."""
        for column in columns if self.later else ():
            if self._copies(column.values) != self._originals(column.values):
                return False
        return True


class Table(Memo):
    """Rows carry ids, which start at 1, rise down the table, and stay the same when other rows are removed."""

    _checked: Settings | None = None
    # Set once one column's repeats are known to be exactly the duplicate rows.
    _repeats: _Repeats | None = None

    def __init__(
        self,
        columns: Iterable[Column] | dict[str, Column],
        row_ids: Sequence[int] | None = None,
        limits: Settings = DEFAULTS,
    ) -> None:
        self.by_name = columns if isinstance(columns, dict) else {column.name: column for column in columns}
        self.columns = tuple(self.by_name.values())
        self.row_ids = range(1, len(self.columns[0].values) + 1) if row_ids is None else row_ids
        self.limits = limits

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Sequence[Sequence[str]], limits: Settings = DEFAULTS) -> "Table":
        """A table from distinct names and rows of that same width."""
        return cls((Column(name, tuple(map(itemgetter(at), rows))) for at, name in enumerate(names)), None, limits)

    def __len__(self) -> int:
        return len(self.row_ids)

    def __getitem__(self, name: str) -> Column:
        column = self.by_name.get(name)
        if column is None:
            raise InvalidAction(f"There is no column {quoted(name)}. Columns: {listing(self.by_name)}.")
        return column

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    def rows(self) -> Iterator[tuple[str, ...]]:
        return zip(*[column.values for column in self.columns], strict=True)

    def with_columns(self, *columns: Column) -> "Table":
        """The table with these columns in place of their namesakes, or added at the end."""
        by_name = self.by_name.copy()
        for column in columns:
            by_name[column.name] = column
        table, known = Table(by_name, self.row_ids, self.limits), self._repeats
        if known and by_name[known.name] is self.by_name[known.name] and known.hold_in(columns):
            table._repeats, table.duplicates = known, known.later
        return table

    def without(self, positions: Iterable[int]) -> "Table":
        dropped = set(positions)
        if not dropped:
            return self
        kept = picker(list(filterfalse(dropped.__contains__, range(len(self)))))
        gone, repeats = picker(list(dropped)), positions is self.__dict__.get("duplicates")
        columns = [
            column.part(kept(column.values), gone(column.values), only_repeats=repeats) for column in self.columns
        ]
        table = Table(columns, kept(self.row_ids), self.limits)
        table._checked = self._checked  # fewer rows break no limit
        return table

    def same_as(self, other: "Table") -> bool:
        return len(self.columns) == len(other.columns) and all(
            mine is theirs or (mine.dtype == theirs.dtype and mine.values == theirs.values)
            for mine, theirs in zip(self.columns, other.columns, strict=True)
        )

    def within(self, limits: Settings) -> "Table":
        """The same table, checked against `limits` and bound by them from here on."""
        if self._checked is limits:
            return self
        check_limit("The number of rows", len(self), limits, "max_rows")
        check_limit("The number of columns", len(self.columns), limits, "max_columns")
        check_limit("The number of cells", len(self) * len(self.columns), limits, "max_cells")
        # No cell is longer than all the text of its column, which spares measuring those of a small one.
        lengths = [column.longest for column in self.columns if column.chars > limits.max_cell_chars]
        check_limit("The length of a cell", max([*lengths, *map(len, self.by_name)]), limits, "max_cell_chars")
        check_limit("The text of the table", self.chars, limits, "max_table_chars")
        table = self if limits is self.limits else Table(self.columns, self.row_ids, limits)
        table._checked = limits
        return table

    @lazy
    def chars(self) -> int:
        return sum([column.chars for column in self.columns])

    @lazy
    def longest(self) -> int:
        return max([max(column.longest, len(column.name)) for column in self.columns])

    @lazy
    def flaws(self) -> Flaws:
        blanks, gappy, miscased = 0, [], []
        for column in self.columns:
            if gaps := column.null_count:
                blanks += gaps
                gappy.append(column.name)
            if column.has_case_variants:
                miscased.append(column.name)
        return Flaws(blanks, gappy, miscased, len(self.duplicates))

    @lazy
    def duplicates(self) -> list[int]:
        """The positions of rows that repeat an earlier row exactly."""
        # Equal rows agree on every column, so only the repeats of one varied column need comparing.
        rows, key = len(self.row_ids), self.columns[0]
        for column in self.columns:
            if len(column.distinct) > len(key.distinct):
                key = column
            if len(key.distinct) > _VARIED * rows:
                break
        repeats = key.memo(_Repeats)
        if repeats.hold_in(self.columns):
            self._repeats = repeats
            return repeats.later
        suspects = sorted({*repeats.later, *repeats.firsts})
        cells = itemgetter(*suspects)
        records = zip(*[cells(column.values) for column in self.columns], strict=True)
        first: dict[tuple[str, ...], int] = {}
        return [at for at, row in zip(suspects, records, strict=True) if first.setdefault(row, at) != at]

    @lazy
    def weight(self) -> int:
        return sum([column.weight for column in self.columns])
