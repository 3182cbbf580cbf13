"""Misspelled words inside values that are themselves too varied to compare."""

import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from string import ascii_lowercase, punctuation

from data_cleaning_env.agents.rules.dependencies import near
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import (
    Neighbours,
    deletions,
    english,
    is_variant,
    slip,
    swaps,
    wordlikeness,
)
from data_cleaning_env.agents.rules.stats import joined, sample, share, spread
from data_cleaning_env.table import Column

_WORD = re.compile(r"\b[A-Za-z]+\b")
_SPACED = str.maketrans(punctuation, " " * len(punctuation))
_PREFIXED = re.compile("[a-z][A-Z][a-z]{3,}").fullmatch
_JOINED = re.compile("[a-z][A-Z]").search
_PAIR = re.compile(r"\b(?=([a-z]+ [a-z]+)\b)")
_LONGEST_WORD, _LONGEST_CELL = 24, 1000
# Trying every English word near an unknown one is slow, so past this many only the column's words are tried.
_LOOKED_UP = 1500
_ENGLISH_USES = 3e7
_ODDS = 6
_SLIPS = {"swapped": 0.3, "dropped": 0.3, "added": 0.3 / 26}
# The word list gives this count to words that it never saw in use.
_OBSCURE = 49.9


def _way(meant: str, typed: str) -> float:
    """Given that a slip is made in the word, the probability of this one."""
    return _SLIPS.get(slip(meant, typed)[0], 0.1 / 26) / len(meant)


class Vocabulary:
    """A column's words, counted over its distinct values."""

    def __init__(self, column: Column, elsewhere: Collection[str]) -> None:
        self._elsewhere = elsewhere
        text = column.memo(joined)
        repeated = "\n".join([cell for cell, times in column.counts.items() if times > 2 + len(column.values) // 5000])
        settled = set(_WORD.findall(repeated.lower()))
        self._text = text
        self.counts: Counter[str] = Counter()
        self.spelling: dict[str, str] = {}
        for word, times in Counter(_WORD.findall(text)).most_common():
            self.counts[word.lower()] += times
            self.spelling.setdefault(word.lower(), word)
        self.total = self.counts.total()
        self.pairs: Counter[str] = Counter()
        rare, known = max(1, self.total // 3000, max(self.counts.values(), default=0) // 40), english()
        self.unknown = [
            word
            for word, times in self.counts.items()
            if times <= rare + 1
            and 2 <= len(word) <= _LONGEST_WORD
            and word not in known
            and word not in settled
            and word not in elsewhere
        ]
        self._unknown = set(self.unknown)
        self.near = Neighbours(word for word, times in self.counts.items() if times >= 2 and len(word) > 1).of

    def count_pairs(self) -> None:
        self.pairs = Counter(_PAIR.findall(self._text.lower()))

    def is_clear_slip(self, word: str) -> bool:
        if len(word) < 5:
            return False
        if any(other in english() and not is_variant(other, word) for other in swaps(word)):
            return True
        return any(
            self.counts[other] >= 3 * self.counts[word]
            and not is_variant(other, word)
            and slip(other, word)[0] != "replaced"
            for other in self.near(word)
        )

    def chance(self, word: str) -> float:
        """How probable the word is as the next one in this column."""
        times = self.counts[word] - (word in self._unknown) * self.counts[word] + (word in self._elsewhere)
        return 0.7 * times / self.total + 0.3 * min(max(0, english().get(word, 0) - _OBSCURE) / _ENGLISH_USES, 2e-4)

    def chance_of_pair(self, first: str, second: str) -> float:
        return 0.5 * self.pairs[f"{first} {second}"] / self.total + 0.5 * self.chance(first) * self.chance(second)

    def novelty(self, word: str) -> float:
        """How probable the word is as a name or term that is simply new."""
        return (
            len(self.unknown)
            / self.total
            * max(wordlikeness(word), 0.3 / 26 ** len(word))
            * 30.0 ** min(3, self.counts[word] - 1)
        )

    def readings(self, word: str) -> dict[str, float]:
        """What may have been meant, with the probability of meaning it and then, given a slip, typing this."""
        options = [*self.near(word), *swaps(word), *deletions(word)]
        if len(self.unknown) <= _LOOKED_UP and len(word) > 3:
            options += [word[:at] + letter + word[at:] for at in range(len(word) + 1) for letter in ascii_lowercase]
        found, counts = {}, self.counts
        for other in dict.fromkeys(
            [
                *filter(english().__contains__, options),
                *filter(counts.__contains__, options),
                *filter(self._elsewhere.__contains__, options),
            ]
        ):
            # A word seen once in another column may be the slip itself.
            sound = other in self._elsewhere and wordlikeness(other) * _way(other, word) > wordlikeness(word) * _way(
                word, other
            )
            if other in english() or counts[other] > 1 or sound:
                found[other] = self.chance(other) * _way(other, word) * (1 if other in counts else 0.6)
                # Names differ in just these ways: Derrek and Derek, Aubert and Albert.
                if counts[other] < 5 and (is_variant(other, word) or slip(other, word)[0] == "replaced"):
                    found[other] *= 0.002 if self.spelling[word].istitle() else 0.05
        if len(self.unknown) <= _LOOKED_UP and len(word) > 4:
            # A name that no list has may still be far more like a word one way than the other.
            for other in dict.fromkeys([*swaps(word), *filter(self._unknown.__contains__, options)]):
                if other not in found and not is_variant(other, word):
                    odds = self.novelty(other) * _way(other, word)
                    twin = other in counts and odds > self.novelty(word) * _way(word, other)
                    found[other] = odds * (1000 if twin else 0.2)
        for at in range(1, len(word)):
            if self.pairs[pair := f"{word[:at]} {word[at:]}"]:
                found[pair] = self.chance_of_pair(word[:at], word[at:]) * 0.3 / len(word)
        return found


def _words(column: Column) -> frozenset[str]:
    """Some of the longer words of a column, in lower case."""
    return frozenset(word for word in _WORD.findall("\n".join(spread(column.distinct)).lower()) if len(word) > 4)


def _cased(new: str, old: str, cell: str, words: Vocabulary) -> str:
    if (old.isupper() and (len(old) > 3 or cell.isupper())) or sum(map(str.isupper, old)) > max(2, len(old) - 2):
        return new.upper()
    if " " in new and new.replace(" ", "") == old.lower():
        first, second = old[: new.index(" ")], old[new.index(" ") :]
        return f"{first} {second.capitalize() if words.spelling.get(second, '').istitle() else second}"
    known = words.spelling.get(new, "")
    if old.islower():
        # A dropped first letter takes the capital with it.
        lost = new[1:] == old and not cell.islower() and (known.istitle() or not known)
        return new.capitalize() if lost else new
    if old[0].islower() and old[1:].lower() == new:
        return old[1:]
    return known if known and not known.isupper() and known != new else new.capitalize()


def _respaced(cell: str, words: Vocabulary, unknown: set[str]) -> str:
    """The cell with a space moved back by one letter, where that turns an unknown word into two known ones."""
    for first, second in pairwise(_WORD.finditer(cell)):
        left, right = first[0].lower(), second[0].lower()
        if cell[first.end() : second.start()] == " " and (left in unknown or right in unknown):
            now = math.prod([words.chance(word) + words.novelty(word) for word in (left, right)])
            for cut in (len(left) - 1, len(left) + 1):
                both = left + right
                if (
                    0 < cut < len(both)
                    and unknown.isdisjoint((both[:cut], both[cut:]))
                    and words.chance_of_pair(both[:cut], both[cut:]) * 0.003 > _ODDS * now
                ):
                    text = first[0] + second[0]
                    return f"{cell[: first.start()]}{text[:cut]} {text[cut:]}{cell[second.end() :]}"
    return cell


def fix_words(draft: Draft, name: str) -> None:
    """Mend unknown words, but only in a column where clear slips are common."""
    column = draft.table[name]
    cells = column.memo(sample)
    if (
        not draft.is_messy
        or share(_WORD.search, cells) < 0.5
        or share(lambda text: "@" in text or "://" in text, cells) > 0.3
    ):
        return
    words = Vocabulary(column, frozenset().union(*[other.memo(_words) for other in near(draft.table, name)]))
    tried = spread(words.unknown, 400)
    density = share(words.is_clear_slip, tried)
    slips = density * len(words.unknown)
    if draft.slips[name]:
        slips = max(slips, 0.1 * len(words.unknown))
    elif density < 0.03 or slips < max(2, 0.004 * len(column.distinct)):
        return
    words.count_pairs()
    # About half of all slips are clear ones.
    rate, mended = min(0.3, 2 * slips / words.total), {}
    for word in words.unknown:
        if readings := words.readings(word):
            best = max(readings, key=readings.__getitem__)
            rivals = sum(readings.values()) - readings[best]
            if rate * readings[best] > _ODDS * words.novelty(word) + 1.5 * rate * rivals:
                mended[word] = best
    # A small letter before a capital is a slip, if it is not always the same few as in iPod and eBay.
    prefixed = [word for word in words.unknown if _PREFIXED(words.spelling[word])]
    if len({word[0] for word in prefixed} - {"e", "i"}) >= 2:
        mended = {word: word[1:] for word in prefixed if word[0] not in "ei"} | mended
    unknown, mapping = set(words.unknown), {}
    for cell in column.distinct:
        if len(cell) <= _LONGEST_CELL and not unknown.isdisjoint(cell.lower().translate(_SPACED).split()):
            new = _respaced(cell, words, unknown)
            if new == cell:
                slipped = [
                    match
                    for match in _WORD.finditer(cell)
                    if match[0].lower() in mended and not (_JOINED(match[0]) and match[0][:2].istitle())
                ]
                for match in reversed(slipped):
                    new = (
                        new[: match.start()]
                        + _cased(mended[match[0].lower()], match[0], cell, words)
                        + new[match.end() :]
                    )
            mapping[cell] = new
    draft.respell(name, mapping)
