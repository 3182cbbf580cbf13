"""Plain numbers that are written unlike the rest, or lie far from them."""

from decimal import Decimal

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import (
    cells_with,
    commonest,
    fixed_places,
    is_plain_numeric,
    places,
    sample,
    share,
    span,
)
from data_cleaning_env.agents.rules.ways import plain_numbers
from data_cleaning_env.table.numbers import write_number

_FAR = 4
_GULF = 25


def unify_places(draft: Draft, name: str) -> None:
    """In a messy table, pad 7.5 among 7.25 and 7.00, and cut 7.0 among whole numbers. No value changes."""
    column = draft.table[name]
    if not draft.is_messy or not is_plain_numeric(column):
        return
    cells = [text for text in column.memo(sample) if text in column.numbers]
    usual = fixed_places(cells) or 0
    if share(lambda text: places(text) == usual, cells) < 0.7:
        return
    odd = [text for text in column.numbers if places(text) != usual]
    bulk = column.memo(span)
    mapping = {text: write_number(Decimal(text), usual) for text in odd if text[0] != "0" or text[1:2] in ("", ".")}
    # Numbers with more places of their own show that the column has no fixed number of them.
    if all(Decimal(old) == Decimal(new) for old, new in mapping.items()):
        mapping = {old: new for old, new in mapping.items() if bulk.holds(column.numbers[old], 2)}
        draft.remap(name, mapping, *plain_numbers(mapping, usual))


def fix_scale(draft: Draft, name: str) -> None:
    """In a corrupt table, mend a group of numbers that are 100 or 1,000 times the rest, with a gulf in between."""
    column = draft.table[name]
    if not draft.is_corrupt or not is_plain_numeric(column):
        return
    middle = column.memo(span).middle
    far = {text: number for text, number in column.numbers.items() if number > _GULF * middle > 0}
    if len(far) < 3 or cells_with(column, far) > 0.15 * len(column.values):
        return
    rest = [number for text, number in column.numbers.items() if text not in far]
    low, high = min(rest), max(rest)
    cells = [text for text in column.memo(sample) if text in column.numbers and text not in far]
    finest, padding = max(map(places, cells)), fixed_places(cells)
    for factor in (1000, 100):
        scaled = {text: Decimal(text) / factor for text in far}
        # A true giant would not end in just the zeros that the factor adds.
        fitting = {
            text: write_number(number, padding)
            for text, number in scaled.items()
            if 0.8 * low <= number <= 1.2 * high and places(write_number(number)) <= finest
        }
        typical = sorted(far.values())[len(far) // 2] / factor
        if (
            len(fitting) >= max(3, 0.8 * len(far))
            and middle / 3 <= typical <= 3 * middle
            and min(far.values()) > 4 * high
        ):
            draft.remap(name, fitting)
            return


def fix_year(draft: Draft, name: str) -> None:
    """In a corrupt table about one year, mend the scattered numbers in its column, most of which cannot be years."""
    column = draft.table[name]
    if not draft.is_corrupt or not is_plain_numeric(column):
        return
    usual, times = commonest(column.memo(sample))
    year = column.numbers.get(usual, 0)
    if 1900 < year < 2050 and year % 100 and year % 1 == 0 and times >= 0.7 * len(column.memo(sample)):
        others = [text for text in column.numbers if text != usual]
        wild = [text for text in others if not year - 100 < column.numbers[text] < year + 30]
        alike = share(lambda text: len(text) == len(usual) and column.counts[text] <= 2, others)
        if len(wild) >= max(5, 0.7 * len(others)) and alike >= 0.9:
            draft.remap(name, dict.fromkeys(wild, usual))


def report_outliers(draft: Draft, name: str) -> None:
    """Outliers may be true, so they are only reported."""
    column = draft.table[name]
    if is_plain_numeric(column) and (bulk := column.memo(span)).high > bulk.low:
        room = _FAR * (bulk.high - bulk.low)
        low, high = bulk.low - room, bulk.high + room
        far = [text for text, number in column.numbers.items() if not low <= number <= high]
        if cells_with(column, far) <= max(1, 0.03 * len(column.values)):
            far.sort(key=lambda text: -abs(column.numbers[text] - bulk.middle))
            draft.suspect(name, "outlier: far from the column's other numbers", far)
