"""Spacing, garbled accents, stray marks and words that stand for a blank."""

import re
from itertools import compress

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import cells_with, filled, joined, matching, sample, share
from data_cleaning_env.operations.text import ungarble
from data_cleaning_env.table import Column

_ODD_SPACES = ("\n ", " \n", "  ", "\t", "\r", "\u00a0")
_RUNS = re.compile("[ \t\u00a0]+")
_PROSE = 80
_INVISIBLE = " \t\r\n\u00a0\u200b\ufeff"
_GARBLED = re.compile("[Â-ô][^\x00-\x7f]")
_MARKED = re.compile(r"(.*[^*#~\s])\s?(?:\*{2,}|#{2,}|~{2,})")
_ONLY_MARKS = re.compile(r"\*{2,}|#{2,}|\?{2,}|~{2,}")
_DOUBLED_QUOTE = re.compile(r"(?<=[^\W\d])''(?=[^\W\d])|(?<=s)''(?= )")
_HAS_DIGIT = re.compile("[0-9]").search

# These mean "no value" in any column. The others can be a name, a code or an answer.
_NULLS = frozenset(["n/a", "#n/a", "n.a.", "(null)", "<null>", "<na>", "\\n", "#value!", "#ref!", "#div/0!"])
_PROGRAM_NULLS = frozenset(["null", "na", "nan"])
_VAGUE_NULLS = frozenset(
    [
        "-",
        "--",
        "---",
        "—",
        "–",
        "?",
        "??",
        "???",
        ".",
        "none",
        "nil",
        "missing",
        "unknown",
        "unk",
        "tbd",
        "tba",
        "undefined",
        "blank",
        "(blank)",
        "(empty)",
        "(none)",
        "no data",
        "not available",
        "not_available",
        "not known",
        "not recorded",
        "not provided",
        "not given",
        "not specified",
        "n.d.",
        "n/d",
    ]
)
_ALL_NULLS = _NULLS | _PROGRAM_NULLS | _VAGUE_NULLS
_SENTINEL = re.compile(r"-9{2,}(?:\.0+)?|9{4,}(?:\.0+)?")


def tidy_spacing(draft: Draft) -> None:
    for column in draft.table.columns:
        text = column.memo(joined)
        garbled = not text.isascii() and _GARBLED.search(text) is not None
        if not (garbled or any(space in text for space in (*_ODD_SPACES, "\u200b", "\ufeff"))):
            continue
        odd = [
            old
            for old in column.distinct
            if "  " in old or old != old.strip() or not old.isprintable() or (garbled and not old.isascii())
        ]
        plain = {old: (ungarble(old) if garbled else old).strip(_INVISIBLE) for old in odd}
        mapping = {old: _RUNS.sub(" ", new) if len(new) <= _PROSE else new for old, new in plain.items()}
        # Runs of spaces inside a value may be its layout, unless the table is sloppy in other ways too.
        if not draft.actions and all(old == new for old, new in plain.items()):
            mapping = {old: new for old, new in mapping.items() if new in column.counts}
        draft.remap(column.name, mapping, action("format_text", None, **({"fix_encoding": True} if garbled else {})))


def drop_marks(draft: Draft, name: str) -> None:
    """Remove runs such as *** from the ends of a few cells. Marks of several lengths are a code, and stay."""
    column = draft.table[name]
    found = matching(column, _ONLY_MARKS) if any(2 * mark in column.memo(joined) for mark in "*#?~") else []
    marked = {text: match[1] for text in found if len(text) < 500 and (match := _MARKED.fullmatch(text))}
    runs = {text[len(bare) :].strip() for text, bare in marked.items()}
    if len(runs) == 1 and cells_with(column, marked) <= 0.15 * column.memo(filled):
        run = runs.pop()
        graded = re.compile(rf"(?<![{run[0]}])[{run[0]}]\n").search(column.memo(joined))
        if not graded and not any(run[0] in bare for bare in marked.values()):
            draft.remap(name, marked)


def undouble_quotes(draft: Draft, name: str) -> None:
    if "''" in (column := draft.table[name]).memo(joined):
        draft.remap(name, {text: _DOUBLED_QUOTE.sub("'", text) for text in matching(column, _DOUBLED_QUOTE)})


def is_null_word(text: str) -> bool:
    return text.lower() in _ALL_NULLS or _ONLY_MARKS.fullmatch(text) is not None


def _null_words(column: Column) -> list[str]:
    return list(compress(column.distinct, map(_ALL_NULLS.__contains__, map(str.lower, column.distinct))))


def _could_be_meant(word: str, column: Column, others: list[str]) -> bool:
    """Whether the word is written like the column's other values, as the surname Null and the code NA are."""
    if not word.isalpha() or word.lower() in _VAGUE_NULLS - {"none", "nil", "blank"}:
        return False
    if word.lower() == "na":
        return (
            share(lambda text: len(text) <= 3 and text.isalpha() and text.lower() not in ("yes", "no"), others) >= 0.3
        )
    style = str.isupper if word.isupper() else str.islower if word.islower() else str.istitle
    return word != "NaN" and share(lambda text: style(text) and text.isalpha(), others) >= 0.5


def blank_null_words(draft: Draft) -> None:
    """Blank the words for "no value". A table that always uses one such word has a convention, which is kept."""
    words = {column.name: column.memo(_null_words) for column in draft.table.columns}
    rest = {name: [text for text in draft.table[name].memo(sample) if text not in words[name]] for name in words}
    measures = {name for name in words if share(_HAS_DIGIT, rest[name]) >= 0.8}
    unmeant = {
        name: [word for word in found if name in measures or not _could_be_meant(word, draft.table[name], rest[name])]
        for name, found in words.items()
    }
    spellings = {word for found in unmeant.values() for word in found}
    # Answers such as None and Unknown in columns of words are no sign that blanks were disguised.
    disguised = any(
        name in measures or not word.isalpha() or word.lower() in _PROGRAM_NULLS
        for name, found in unmeant.items()
        for word in found
    )
    varied = (disguised and len(spellings) >= 3) or any(
        len(found) >= 2 and name in measures for name, found in unmeant.items()
    )
    for name, found in unmeant.items():
        column, blanks = draft.table[name], []
        for word in found:
            rare = column.counts[word] <= max(2, 0.04 * len(column.values))
            if name in measures:
                conventional = word in ("NA", "NaN") or word.lower() in _VAGUE_NULLS
                blank = varied or not conventional or (rare and len(spellings) > 1)
            elif word.lower() in _VAGUE_NULLS:
                foreign = not word[0].isalpha() or (word.islower() and share(str.islower, rest[name]) < 0.2)
                # The one such word of a column, used again and again, is a category of it.
                category = len(found) == 1 and column.counts[word] >= 10
                blank = (varied and not category and (rare or len(found) >= 3)) or (foreign and len(spellings) > 1)
            else:
                answer = len(found) == 1 and column.counts[word] >= max(10, 0.1 * len(column.values))
                blank = (varied and not (answer and draft.careful)) or (rare and word not in ("NA", "NaN"))
            if blank:
                blanks.append(word)
        if varied and name in measures:
            blanks += _sentinels(column)
        draft.remap(name, dict.fromkeys(blanks, ""))
        draft.suspect(name, "may stand for a missing value", found)


def spell_gaps_alike(draft: Draft, name: str) -> None:
    """In a messy table, give the few blanks the mark, such as a full stop, that the column has for its other gaps."""
    column = draft.table[name]
    marks = column.memo(_null_words)
    if draft.is_messy and len(marks) == 1 and not marks[0][0].isalnum():
        others = ["", *filter(_ONLY_MARKS.fullmatch, column.distinct)]
        if column.counts[marks[0]] >= max(20, 3 * cells_with(column, others)):
            draft.remap(name, dict.fromkeys(others, marks[0]))


def _sentinels(column: Column) -> list[str]:
    """Numbers such as -999 that lie far from all the others."""
    found = list(filter(_SENTINEL.fullmatch, matching(column, re.compile("-99|9999"))))
    others = [number for text, number in column.numbers.items() if text not in found] if found else []
    if len(others) < 5:
        return []
    low, high = min(others), max(others)
    return [text for text in found if float(text) < min(0, 20 * low) or float(text) > 20 * abs(high)]
