"""Statistics of a column that several repairs share. Pass the one-argument functions to `Column.memo`."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import compress, count
from operator import not_
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from data_cleaning_env.table import Column
from data_cleaning_env.table.numbers import MAX_DECIMALS
from data_cleaning_env.table.patterns import shape

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
SAMPLE = 1000
_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGIT_RUNS = re.compile("9+")
_CLASSES = str.maketrans(
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "9" * 10 + "a" * 26 + "A" * 26
)


def spread(items: Sequence[T], size: int = SAMPLE) -> Sequence[T]:
    """About `size` items, evenly spaced. The stride is odd, so that alternating rows are both seen."""
    return items[:: len(items) // size | 1]


def sample(column: Column) -> list[str]:
    """The filled cells among evenly spaced ones."""
    return list(filter(None, spread(column.values)))


def share(test: Callable[[T], object], items: Sequence[T]) -> float:
    return sum(map(bool, map(test, items))) / len(items) if items else 0.0


def commonest(items: Iterable[K]) -> tuple[K, int]:
    return Counter(items).most_common(1)[0]


def filled(column: Column) -> int:
    return len(column.values) - len(column.memo(gaps))


def holding(column: Column, values: Collection[str]) -> list[int]:
    """The positions of the cells that hold one of the values."""
    return list(compress(count(), map(set(values).__contains__, column.values))) if values else []


def gaps(column: Column) -> list[int]:
    return list(compress(count(), map(not_, column.values)))


def cells_with(column: Column, values: Iterable[str]) -> int:
    return sum(map(column.counts.__getitem__, values))


def joined(column: Column) -> str:
    """The distinct values as lines, so that one search can rule a fault out."""
    return "\n" + "\n".join(column.distinct) + "\n"


def matching(column: Column, pattern: re.Pattern[str]) -> list[str]:
    """The distinct values in which the pattern, which has no anchors, is found."""
    return list(filter(pattern.search, column.distinct)) if pattern.search(column.memo(joined)) else []


def mask(text: str) -> str:
    """The class of each character: "Ab-12" is "Aa-99"."""
    return text.translate(_CLASSES)


def masks(column: Column) -> dict[str, list[str]]:
    """The filled distinct values, by their mask."""
    found: dict[str, list[str]] = {}
    lines = mask(column.memo(joined)).split("\n")[1:-1]
    forms = lines if len(lines) == len(column.distinct) else map(mask, column.distinct)
    for form, text in zip(forms, column.distinct, strict=True):
        if text:
            found.setdefault(form, []).append(text)
    return found


def outline(text: str) -> str:
    """The mask with its runs cut short: "Room 12" is "Aa 9"."""
    return _DIGIT_RUNS.sub("9", shape(text if text.isascii() else _ACCENTS.sub("", normalize("NFKD", text))))


def outlines(column: Column) -> dict[str, float]:
    """The share of the cells that have each outline."""
    cells = column.memo(sample)
    return {form: times / len(cells) for form, times in Counter(map(outline, cells)).items()}


def is_plain_numeric(column: Column) -> bool:
    return share(column.numbers.__contains__, column.memo(sample)) >= 0.6


class Span(NamedTuple):
    """Where the bulk of a column's numbers lie."""

    low: float
    middle: float
    high: float

    @classmethod
    def of(cls, numbers: Iterable[float], tail: float = 0.05) -> "Span":
        ranked = sorted(numbers) or [0.0]
        cut = int(len(ranked) * tail)
        return cls(ranked[cut], ranked[len(ranked) // 2], ranked[-1 - cut])

    def holds(self, number: float, slack: float = 0.5) -> bool:
        """Whether the number lies within `slack` widths of the bulk."""
        room = slack * (self.high - self.low)
        return self.low - room <= number <= self.high + room


def span(column: Column) -> Span:
    numbers = column.numbers
    return Span.of(numbers[text] for text in column.memo(sample) if text in numbers)


def places(text: str) -> int:
    return len(text.partition(".")[2])


def fixed_places(texts: Sequence[str]) -> int | None:
    """The number of decimal places that these numbers are padded to, if they are."""
    if not texts:
        return None
    usual, times = commonest(map(places, texts))
    padded = [text for text in texts if usual and places(text) == usual and text.endswith("0")]
    shorter = share(lambda text: places(text) < usual, texts)
    if 0 < usual <= MAX_DECIMALS and times >= 0.6 * len(texts) and (shorter < 0.02 or (padded and shorter < 0.4)):
        return usual
    return None
