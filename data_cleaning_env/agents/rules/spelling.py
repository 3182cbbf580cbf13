"""What is known about spelling: English words, how words tend to look, and how one string slips into another."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from data_cleaning_env.agents.rules.stats import spread

WORDS = re.compile(r"[^\W\d_]+")
VOWELS = frozenset("aeiouyAEIOUY")
_BRITISH = {
    "center": "centre", "meter": "metre", "liter": "litre", "fiber": "fibre", "theater": "theatre",
    "color": "colour", "labor": "labour", "harbor": "harbour", "neighbor": "neighbour", "flavor": "flavour",
    "favor": "favour", "honor": "honour", "behavior": "behaviour", "tumor": "tumour", "pediatr": "paediatr",
    "orthoped": "orthopaed", "gynec": "gynaec", "anesth": "anaesth", "hemat": "haemat", "defense": "defence",
    "offense": "offence", "license": "licence", "aluminum": "aluminium",
    "ize": "ise", "izing": "ising", "ization": "isation", "yze": "yse",
}  # fmt: skip
_AMERICAN = re.compile("|".join(_BRITISH))
_SCANNED, _INDEXED_CHARS = 1000, 60
Slip = Literal["swapped", "added", "dropped", "replaced", "several"]


@cache
def english() -> Mapping[str, int]:
    """Words and common names in lower case, with how often each is used."""
    words = dict(SpellChecker().word_frequency.dictionary)
    # The list is American, and a British spelling is no slip.
    for word in list(filter(_AMERICAN.search, words)):
        words.setdefault(_AMERICAN.sub(lambda found: _BRITISH[found[0]], word), 1)
    return words


@cache
def _letter_counts() -> Counter[str]:
    text = "".join([f"^^{word}$" for word in spread(sorted(english()), 15_000)])
    return Counter([text[at : at + size] for size in (2, 3) for at in range(len(text) - 2)])


def wordlikeness(word: str) -> float:
    """The probability that a word never seen before is spelled so, going by its runs of three letters."""
    counts, text = _letter_counts(), f"^^{word}$"
    return math.prod(
        [(counts[text[at : at + 3]] + 0.3) / (counts[text[at : at + 2]] + 8) for at in range(len(word) + 1)]
    )


def slip(meant: str, typed: str) -> tuple[Slip, int]:
    """How the typed text differs from the meant one, and where it first does."""
    at = next((at for at, (a, b) in enumerate(zip(meant, typed, strict=False)) if a != b), min(len(meant), len(typed)))
    if meant[at:] == typed[at + 1 :]:
        return "added", at
    if meant[at + 1 :] == typed[at:]:
        return "dropped", at
    if meant[at + 1 :] == typed[at + 1 :]:
        return "replaced", at
    return ("swapped" if typed in swaps(meant) else "several"), at


def is_english(text: str) -> bool:
    """Whether the word list has every word of the text."""
    return all(word.lower() in english() for word in WORDS.findall(text))


def is_variant(meant: str, typed: str) -> bool:
    """Whether they differ as true names do: Meier and Meyer, Philips and Phillips, Brown and Browne."""
    kind, at = slip(meant, typed)
    if kind == "replaced":
        pair = {meant[at].lower(), typed[at].lower()}
        return pair <= VOWELS or any(pair <= set(alike) for alike in ("ck", "sz", "cs", "dt", "vw", "fv", "mn"))
    if kind in ("swapped", "several"):
        return kind == "several" or {meant[at], typed[at]} <= VOWELS
    longer = max(meant, typed, key=len)
    letter, ends_word = longer[at], not longer[at + 1 : at + 2].isalpha()
    return letter.isalpha() and (
        letter == longer[at - 1 : at] or letter in "hH" or (ends_word and letter.lower() in "aeinosty")
    )


def deletions(text: str) -> list[str]:
    return [text[:at] + text[at + 1 :] for at in range(len(text))]


def swaps(text: str) -> list[str]:
    return [
        text[:at] + text[at + 1] + text[at] + text[at + 2 :] for at in range(len(text) - 1) if text[at] != text[at + 1]
    ]


class Neighbours:
    """Finds the known strings within a slip or two of another, in time that does not grow with their number."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = list(known)
        self._index: dict[str, list[str]] = {}
        if len(self._known) > _SCANNED:
            for text in self._known:
                for part in dict.fromkeys([text, *deletions(text)] if len(text) <= _INDEXED_CHARS else ()):
                    self._index.setdefault(part, []).append(text)

    def of(self, text: str, edits: int = 1, wanted: Callable[[str], bool] = bool) -> list[str]:
        """The nearest wanted ones within `edits`. Among many known strings, only one slip is sure to be found."""
        pool = self._known
        if len(pool) > _SCANNED:
            parts = [text, *deletions(text)] if len(text) <= _INDEXED_CHARS else []
            pool = list(dict.fromkeys([known for part in parts for known in self._index.get(part, ())]))
        found = process.extract(text, pool, scorer=OSA.distance, score_cutoff=edits, limit=30)
        found = [match for match in found if match[1] and wanted(match[0])]
        return [known for known, distance, _ in found if distance == found[0][1]]
