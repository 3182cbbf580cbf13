"""Other names for a category: abbreviations, initials, and the ways to say yes and no."""

import re

from rapidfuzz.distance import Prefix

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import VOWELS, english
from data_cleaning_env.agents.rules.stats import cells_with, filled
from data_cleaning_env.agents.rules.typos import context
from data_cleaning_env.table import Column
from data_cleaning_env.table.patterns import fingerprint

_ANSWERS = (("yes", "y", "true", "t", "1"), ("no", "n", "false", "f", "0"))
_PIECES = re.compile(r"[^\W_]+")
_SYMBOLS = re.compile(r"\d|[^\w\s.,'’/()&-]").findall
_FILLERS = ("and", "of", "the", "for")
_NEGATIONS = frozenset(["not", "no", "non", "never", "partly", "partially", "half", "semi", "ex", "very", "or"])
_MOST_CATEGORIES, _MOST_VALUES, _LONGEST = 60, 400, 60


def _pieces(text: str) -> list[str]:
    return [word for word in _PIECES.findall(text.lower()) if word not in _FILLERS]


def _shortens(short: str, word: str) -> bool:
    """Whether the word's start, or its start and later consonants, spell `short`: eng, mktg, dept."""
    letters, rest = iter(word), short[Prefix.similarity(short, word) :]
    clipped = short.isalpha() and short[0] == word[0] and VOWELS.isdisjoint(rest.rstrip("y"))
    return short == word or (clipped and all(letter in letters for letter in short))


def abbreviates(short: str, full: str) -> bool:
    few, many = _pieces(short), _pieces(full)
    if not few or not many or _SYMBOLS(short) != _SYMBOLS(full) or short[-1] == "-" != full[-1]:
        return False
    # Only a comma turns a name round: Forward-Guard is not Guard-Forward.
    if few == many or (fingerprint(short) == fingerprint(full) and ("," in short) != ("," in full)):
        return len(full) > 3
    if len(few) == 1 < len(many) and few[0] in many:
        return False  # QA is not short for QA Analyst
    if len(many) > 1 and "".join(few) in ("".join(word[0] for word in many), "".join(many)):
        return True
    if len(few) != len(many) or not all(map(_shortens, few, many)):
        return False
    cut = [(a, b) for a, b in zip(few, many, strict=True) if a != b]
    # Car is no abbreviation of Card, nor Austria of Australia.
    return all(
        len(b) - len(a) >= 2
        and ("." in short or a not in english() or (len(a) <= 4 and len(b) >= len(a) + 3) or len(a) <= 2)
        for a, b in cut
    )


def _answers(column: Column) -> dict[str, str]:
    sides = [[text for text in column.present if text.lower() in words] for words in _ANSWERS]
    if not all(sides) or cells_with(column, sides[0] + sides[1]) < 0.95 * column.memo(filled):
        return {}
    spelled = [{text.lower(): text for text in sorted(side, key=column.counts.__getitem__)} for side in sides]
    pairs = [
        (spelled[0][yes], spelled[1][no])
        for yes, no in zip(*_ANSWERS, strict=True)
        if yes in spelled[0] and no in spelled[1]
    ]
    if not pairs:
        return {}
    best = max(pairs, key=lambda pair: cells_with(column, pair))
    return {text: word for side, word in zip(sides, best, strict=True) for text in side}


def unwrap_categories(draft: Draft, name: str) -> None:
    """Shorten a lower-case phrase such as "road freight" to the one capitalised category, Road, that it names."""
    column = draft.table[name]
    if not draft.is_messy or len(column.distinct) > min(_MOST_VALUES, 0.3 * len(column.values)):
        return
    counts, mapping = column.counts, {}
    categories = [text for text in column.present if counts[text] >= 5 and text[0].isupper()]
    if cells_with(column, categories) < 0.6 * column.memo(filled):
        return
    for text in filter(str.islower, column.present):
        words = text.split()
        named = [other for other in categories if other.lower() in words]
        if (
            len(named) == 1
            and 1 < len(words) <= 3
            and _NEGATIONS.isdisjoint(words)
            and 2 * counts[text] <= counts[named[0]]
        ):
            mapping[text] = named[0]
    # One such phrase may be a category of its own; a habit of them is not.
    if len(set(mapping.values())) >= 2:
        draft.remap(name, mapping)


def unify_synonyms(draft: Draft, name: str) -> None:
    """In a messy table, give a category the commonest of its names."""
    column = draft.table[name]
    counts = column.counts
    if len(counts) > min(_MOST_VALUES, 0.6 * len(column.values)):
        return
    if answers := _answers(column):
        draft.remap(name, answers)
        return
    texts = [text for text, _ in counts.most_common() if 0 < len(text) <= _LONGEST and text not in column.numbers]
    common, mapping = [text for text in texts[:_MOST_CATEGORIES] if counts[text] >= 2], {}
    for text in texts:
        matches = [
            other for other in common if other != text and (abbreviates(text, other) or abbreviates(other, text))
        ]
        matches = [other for other in matches if other not in mapping and counts[other] > counts[text]]
        if len(matches) == 1 and counts[matches[0]] >= (2 if len(text) < len(matches[0]) else 3) * counts[text]:
            mapping[text] = matches[0]
    if draft.is_messy:
        balance = context(draft, name, mapping) if mapping else {}
        draft.remap(name, {text: full for text, full in mapping.items() if balance[text] >= 0})
    draft.suspect(name, "may be another name for a more common value", mapping)
