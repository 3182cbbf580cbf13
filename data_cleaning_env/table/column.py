"""An immutable column that computes each of its statistics once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from data_cleaning_env.lazy import Memo, lazy
from data_cleaning_env.table.numbers import plain_numbers

Dtype = Literal["int", "float", "str", "bool", "mixed"]

PLACEHOLDER = "not_available"
GAPS = ("", PLACEHOLDER)
_COLUMN_BYTES, _POINTER_BYTES, _STRING_BYTES = 600, 8, 80
_OF_DISTINCT_VALUES = frozenset(["distinct", "present", "numbers", "is_numeric", "has_case_variants", "longest"])
_SMALL_STATISTICS = frozenset(["chars", "longest", "null_count", "unique_count", "has_case_variants"])


class Column(Memo):
    """Every cell is text and a blank is "", so a cell that nothing changed keeps its exact spelling.

    `dtype` only says how the cells are shown in JSON.
    """

    # The cells that these are some of, when rows were removed. It saves comparing them to find no change.
    cut_from: tuple[str, ...] | None = None

    def __init__(self, name: str, values: tuple[str, ...], dtype: Dtype = "str") -> None:
        self.name = name
        self.values = values
        self.dtype = dtype

    def alike(self, values: tuple[str, ...], dtype: Dtype) -> "Column":
        """A column known to have the same distinct values in the same order. It keeps their statistics."""
        return self._passing_on(_OF_DISTINCT_VALUES, Column(self.name, values, dtype))

    def part(self, values: tuple[str, ...], removed: Sequence[str], *, only_repeats: bool) -> "Column":
        """A column of some of these cells. With `only_repeats` removed, every value still appears, in order."""
        column = self.alike(values, self.dtype) if only_repeats else Column(self.name, values, self.dtype)
        column.cut_from, known = self.values, self.__dict__
        if known.get("has_case_variants") is False:
            column.has_case_variants = False
        if "chars" in known:
            column.chars = self.chars - sum(map(len, removed))
        return column

    def bare(self) -> "Column":
        """The same cells without the statistics that take more memory than they do."""
        return self._passing_on(_SMALL_STATISTICS, Column(self.name, self.values, self.dtype))

    def _passing_on(self, statistics: frozenset[str], column: "Column") -> "Column":
        known, heir = self.__dict__, column.__dict__
        for name in statistics.intersection(known):
            heir[name] = known[name]
        return column

    def mapped(self, mapping: Mapping[str, str], dtype: Dtype | None = None) -> "Column":
        """The column with each value in `mapping` replaced."""
        if not mapping:
            return self if dtype in (None, self.dtype) else self.alike(self.values, dtype)
        column = Column(self.name, tuple(map(mapping.get, self.values, self.values)), dtype or self.dtype)
        if (known := self.__dict__.get("distinct")) and 2 * len(known) < len(self.values):
            column.__dict__["distinct"] = tuple(dict.fromkeys(map(mapping.get, known, known)))
        return column

    def filled(self, text: str) -> "Column":
        """The column with `text` in every gap."""
        column = self.with_cells(dict.fromkeys(self.gaps, text))
        if self.gaps:
            column.distinct = tuple(dict.fromkeys(map(dict.fromkeys(GAPS, text).get, self.distinct, self.distinct)))
        return column

    def with_cells(self, cells: Mapping[int, str]) -> "Column":
        """The column with new text at the given positions."""
        if not cells:
            return self
        values = list(self.values)
        for position, text in cells.items():
            values[position] = text
        return Column(self.name, tuple(values), self.dtype)

    @lazy
    def distinct(self) -> tuple[str, ...]:
        """Each value once, in order of first appearance."""
        return tuple(dict.fromkeys(self.values))

    @property
    def texts(self) -> tuple[str, ...]:
        """Each value at least once. For a single pass, finding the distinct ones first does not pay."""
        return self.distinct if "distinct" in self.__dict__ else self.values

    @lazy
    def present(self) -> tuple[str, ...]:
        """The distinct values that are not gaps."""
        values = self.distinct
        for gap in GAPS:
            if gap in values:
                at = values.index(gap)
                values = values[:at] + values[at + 1 :]
        return values

    @lazy
    def unique_count(self) -> int:
        return len(self.present)

    @lazy
    def counts(self) -> Counter[str]:
        return Counter(self.values)

    @lazy
    def gaps(self) -> list[int]:
        return [at for at, text in enumerate(self.values) if text in GAPS]

    @lazy
    def null_count(self) -> int:
        return 0 if self.present is self.distinct else sum(map(self.values.count, GAPS))

    @lazy
    def numbers(self) -> dict[str, float]:
        """The distinct values that are plain numbers."""
        return plain_numbers(self.present)

    @lazy
    def in_order(self) -> list[float]:
        """The number in each cell that has one, smallest first."""
        return sorted([number for number in map(self.numbers.get, self.values) if number is not None])

    @lazy
    def is_numeric(self) -> bool:
        return 0 < len(self.numbers) == len(self.present)

    @lazy
    def has_case_variants(self) -> bool:
        present = self.present
        text = "".join(present)
        if text == text.lower() or (text.isascii() and text == text.upper()):
            return False
        return len(set(map(str.lower, present))) < len(present)

    @lazy
    def chars(self) -> int:
        return sum(map(len, self.values))

    @lazy
    def longest(self) -> int:
        return max(map(len, self.texts), default=0)

    def text_weight(self, cells: int) -> int:
        """Roughly the bytes that the text of this many of its cells takes. Equal cells share theirs."""
        return min(cells, len(self.distinct)) * (_STRING_BYTES + self.chars // (len(self.values) or 1))

    @property
    def bare_weight(self) -> int:
        return _COLUMN_BYTES + _POINTER_BYTES * len(self.values)

    @lazy
    def weight(self) -> int:
        """Roughly the bytes that it holds."""
        return self.bare_weight + self.text_weight(len(self.values))
