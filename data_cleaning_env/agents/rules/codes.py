"""Slips in codes and short words, where spelling says nothing and only the counts can tell."""

import math
from collections import Counter, defaultdict

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import deletions, english, swaps
from data_cleaning_env.agents.rules.stats import commonest, filled, is_plain_numeric, mask, sample
from data_cleaning_env.agents.rules.typos import context
from data_cleaning_env.table import Column

_LONGEST, _MOST_VALUES = 30, 5000
# How probable it is that a given text is a true value, though no other value looks like it.
_UNHEARD_OF = 0.004
_ODDS = 5


def _sources(column: Column, rate: float) -> dict[str, dict[str, float]]:
    """For each value that a slip can make of far commoner ones, how many such cells each of them should give."""
    counts = column.counts
    found: dict[str, dict[str, float]] = {}
    for meant, times in counts.items():
        if times >= 3 and 1 < len(meant) <= _LONGEST:
            for slips in (deletions(meant), swaps(meant)):
                for typed in slips:
                    if 0 < 3 * counts[typed] <= times:
                        found.setdefault(typed, defaultdict(float))[meant] += rate * times / len(slips)
    return found


class Pattern:
    """The trusted values of one mask, as the characters seen in each place."""

    def __init__(self, texts: list[str], counts: Counter[str]) -> None:
        self._places = [set(place) for place in zip(*texts, strict=True)]
        # Few values show few of the characters that a place may hold.
        density = len(texts) / math.prod([max(2, len(place)) for place in self._places])
        # Where most are rare, as dates and serial numbers are, another rare one is no surprise.
        self._density = max(density, 0.3 * sum(counts[text] <= 3 for text in texts) / (len(texts) + 10))

    def chance(self, text: str) -> float:
        """How probable it is that this text is one more of them."""
        unseen = sum(char not in place for char, place in zip(text, self._places, strict=True))
        return self._density * 0.2**unseen


def fix_codes(draft: Draft, name: str) -> None:
    """In a carelessly typed column, mend a value that is just as rare as a slip of a common one would be."""
    column = draft.table[name]
    if not draft.slips[name] or len(column.distinct) > _MOST_VALUES:
        return
    counts, cells = column.counts, column.memo(sample)
    # Amounts such as 100 and 1000 differ by a digit as a matter of course. Codes have one width.
    if is_plain_numeric(column) and commonest(map(len, cells))[1] < 0.8 * len(cells):
        return
    sources = _sources(column, min(0.1, draft.slips[name] / column.memo(filled)))
    trusted: dict[str, list[str]] = {}
    for text in column.present:
        if text not in sources and len(text) <= _LONGEST:
            trusted.setdefault(mask(text), []).append(text)
    patterns = {form: Pattern(texts, counts) for form, texts in trusted.items()}
    mapping = {}
    for text, origins in sources.items():
        meant, expected, times = max(origins, key=origins.__getitem__), sum(origins.values()), counts[text]
        # The chance of this many, when the rate of slips is itself only roughly known.
        slipped = (expected / (1 + expected)) ** times / (1 + expected)
        true = max(_UNHEARD_OF, patterns[mask(text)].chance(text) if mask(text) in patterns else 0)
        if len(text) > 3 and text.lower() in english():
            true = max(true, 0.1)
        if origins[meant] >= 0.8 * expected and slipped > _ODDS * true / (times * (times + 1)):
            mapping[text] = meant
    balance = context(draft, name, mapping)
    draft.respell(name, {text: meant for text, meant in mapping.items() if balance[text] >= 0})
