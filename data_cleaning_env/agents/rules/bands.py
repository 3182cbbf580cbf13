"""Categories that are ranges of a number, such as small, medium and large."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from data_cleaning_env.agents.rules.dependencies import near
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import is_plain_numeric, spread
from data_cleaning_env.table import Column

_MOST_BANDS, _FEWEST_ROWS = 8, 5
_HELD = 0.9


class Band(NamedTuple):
    """The least and the greatest number that surely have the label."""

    low: float
    high: float
    label: str


def _border(rows: list[tuple[float, str]], below: str, above: str) -> tuple[float, float]:
    """The numbers between which the border of two labels lies, wherever it would misplace the fewest rows."""
    steps: Counter[float] = Counter()
    for number, label in rows:
        if label in (below, above):
            steps[number] += 1 if label == below else -1
    numbers, lead, leads = list(steps), 0, []
    for number in numbers:
        leads.append(lead := lead + steps[number])
    # A border that misplaces just one row more is as believable.
    top = max(leads)
    good = [at for at, lead in enumerate(leads) if lead >= top - 1]
    first = min(at for at in good if (at + 1 < len(leads) and leads[at + 1] < leads[at]) or leads[at] == top)
    last = max(at for at in good if leads[at] == top or leads[at] > leads[at - 1])
    return numbers[first], numbers[min(last + 1, len(numbers) - 1)]


def _bands(measure: Column, column: Column) -> list[Band]:
    cells = zip(spread(measure.values), spread(column.values), strict=True)
    rows = sorted((measure.numbers[text], label) for text, label in cells if label and text in measure.numbers)
    groups: dict[str, list[float]] = {}
    for number, label in rows:
        groups.setdefault(label, []).append(number)
    ranked = sorted(
        (numbers[len(numbers) // 2], label) for label, numbers in groups.items() if len(numbers) >= _FEWEST_ROWS
    )
    labels = [label for _, label in ranked]
    if len(labels) < 2 or any(
        groups[a][len(groups[a]) * 3 // 4] >= groups[b][len(groups[b]) // 4] for a, b in pairwise(labels)
    ):
        return []
    borders = [_border(rows, below, above) for below, above in pairwise(labels)]
    lows = [groups[labels[0]][0], *(high for _, high in borders)]
    highs = [*(low for low, _ in borders), groups[labels[-1]][-1]]
    bands = list(map(Band, lows, highs, labels))
    inside = [(band, [label for number, label in rows if band.low <= number <= band.high]) for band in bands]
    if any(found.count(band.label) < max(_FEWEST_ROWS, 0.75 * len(found)) for band, found in inside):
        return []
    if sum(found.count(band.label) for band, found in inside) < _HELD * len(rows):
        return []
    # A run of another label is a range of its own.
    foreign: dict[float, bool] = {}
    for band in bands:
        for number, label in rows:
            if band.low <= number <= band.high:
                foreign[number] = foreign.get(number, True) and label != band.label
    if sum(map(all, pairwise(foreign.values()))) > max(2, 0.35 * sum(foreign.values())):
        return []
    # Labels that merely go with the number, as species do with size, mix most near the borders. Slips fall anywhere.
    deep = shallow = 0
    for at, (band, found) in enumerate(inside):
        edge = max(1, len(found) // 6)
        edges = (found[:edge] if at else []) + (found[-edge:] if at + 1 < len(bands) else [])
        odd = len(edges) - edges.count(band.label)
        shallow, deep = shallow + odd, deep + len(found) - found.count(band.label) - odd
    return bands if shallow <= deep else []


def follow_bands(draft: Draft, name: str, brief: str) -> None:
    """In a corrupt table, give a row the label of the range that its number lies in.

    The number may be the wrong cell, or the ranges no rule, so only labels that the brief names are overruled.
    """
    column = draft.table[name]
    if (
        not draft.is_corrupt
        or is_plain_numeric(column)
        or not 2 <= len(column.present) <= 2 * _MOST_BANDS
        or column.counts[""] > 0.2 * len(column.values)
    ):
        return
    for measure in near(draft.table, name):
        if (
            is_plain_numeric(measure)
            and len(measure.numbers) > len(column.present) + 2
            and (bands := _bands(measure, column))
        ):
            lows, labels = [band.low for band in bands], {}
            for text, number in measure.numbers.items():
                if number >= lows[0] and number <= (band := bands[bisect_right(lows, number) - 1]).high:
                    labels[text] = band.label
            known = {"", *(band.label for band in bands)}
            pairs = enumerate(zip(measure.values, column.values, strict=True))
            cells = {
                at: labels[text] for at, (text, label) in pairs if label in known and labels.get(text, label) != label
            }
            stated = all(re.search(rf"\b{re.escape(band.label)}\b", brief) for band in bands)
            odd = [] if stated else [at for at in cells if column.values[at]]
            draft.doubt_rows(name, f"differs from the other rows with a like {measure.name}", odd)
            for at in odd:
                del cells[at]
            draft.write(name, cells, keys=[measure.name])
            return
