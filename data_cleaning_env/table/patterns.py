"""What values look like: their shapes, and groups of spellings that may mean one thing."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import filterfalse
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from data_cleaning_env.table.column import Column

_CLASSES = str.maketrans(
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "9" * 10 + "a" * 26 + "A" * 26
)
_LETTER_RUNS = re.compile(r"(?<=a)a+|(?<=AA)A+")
_WORDS = re.compile(r"[^\W_]+")
# Near matches cost the product of these two, so both are bounded.
_COMMON, _RARE, _COMPARED_CHARS = 200, 1000, 200


def _unaccented(text: str, form: Literal["NFD", "NFKD"] = "NFD") -> str:
    return text if text.isascii() else "".join(filterfalse(unicodedata.combining, unicodedata.normalize(form, text)))


def shape(text: str) -> str:
    """Digits become 9 and runs of letters a or A: "Room 12" is "Aa 99"."""
    return _LETTER_RUNS.sub("", text.translate(_CLASSES))


def shapes(column: Column) -> list[tuple[str, int, str]]:
    """Each shape with its count and an example, most common first."""
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for value, times in column.counts.items():
        form = shape(_unaccented(value))
        counts[form] += times
        examples.setdefault(form, value)
    return [(form, times, examples[form]) for form, times in counts.most_common()]


def fingerprint(text: str) -> str:
    """The text without case, accents, punctuation or word order."""
    return " ".join(sorted(_WORDS.findall(_unaccented(text, "NFKD").lower())))


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def clusters(column: Column) -> list[list[tuple[str, int]]]:
    """Groups of values that share a fingerprint, or lie an edit or two from a more common one.

    Codes and dates whose digits differ, if only in their order, stay apart.
    """
    groups: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for value, times in column.counts.most_common():
        if value not in column.numbers and (key := fingerprint(value)):
            groups[key].append((value, times))
    keys = [key for key in groups if len(key) <= _COMPARED_CHARS and any(map(str.isalpha, key))]
    common = [key for key in keys[:_COMMON] if groups[key][0][1] > 1]
    for rank, key in reversed(list(enumerate(keys))[-_RARE:]):
        edits = min(2, len(key) // 4)
        near = process.extractOne(key, common[:rank], scorer=OSA.distance, score_cutoff=edits)
        if near and groups[near[0]][0][1] > groups[key][0][1]:
            groups[near[0]] += groups.pop(key)
    alike: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    for key, group in groups.items():
        for member in group if len(group) > 1 else ():
            alike[key, _digits(group[0][0]) and _digits(member[0])].append(member)
    return [group for group in alike.values() if len(group) > 1]


def agreement(key: Column, column: Column, sample: int = 5000) -> tuple[int, int]:
    """Among filled rows that repeat an earlier key: how many side with their key's majority, and how many there are."""
    pairs = Counter(zip(key.values[:sample], column.values[:sample], strict=True))
    best: dict[str, int] = {}
    total = 0
    for (left, right), times in pairs.items():
        if left and right:
            total += times
            best[left] = max(best.get(left, 0), times)
    return sum(best.values()) - len(best), total - len(best)
