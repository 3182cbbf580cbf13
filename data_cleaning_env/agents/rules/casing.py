"""Letter case."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import compress

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import cells_with, joined, masks, sample, share, spread
from data_cleaning_env.agents.rules.ways import recased
from data_cleaning_env.table import Column

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_SUFFIXED = re.compile(r"\d+[a-z]").fullmatch
_INNER_CAPITAL = re.compile("[a-z][A-Z]").search
# Free text, with this many spaces in a cell, is written as each author likes.
_SENTENCE = 7
_RECASE: dict[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower}


def _style(text: str) -> str:
    return "upper" if text.isupper() else "lower" if text.islower() else "mixed" if text != text.lower() else ""


def _usual_style(column: Column) -> tuple[str, float]:
    styles = Counter(filter(None, map(_style, column.memo(sample))))
    if not styles:
        return "", 0.0
    style = max(("mixed", "upper", "lower"), key=styles.__getitem__)
    return style, styles[style] / styles.total()


def _twins(column: Column) -> dict[str, str]:
    """Each value that differs only in case from a better spelling, with that spelling."""
    lowered = list(map(str.lower, column.distinct)) if column.memo(_usual_style)[0] else []
    if len(set(lowered)) == len(lowered) or _is_case_sensitive(column):
        return {}
    groups: dict[str, list[str]] = {low: [] for low, times in Counter(lowered).items() if times > 1}
    for text in compress(column.distinct, map(groups.__contains__, lowered)):
        groups[text.lower()].append(text)
    counts, (usual, _) = column.counts, column.memo(_usual_style)
    mapping: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1:
            best = max(group, key=lambda text: (counts[text] * (3 if _style(text) == usual else 1), text.istitle()))
            # Short codes such as mW and MW, or Aa and AA, can differ in case alone.
            coded = len(best) <= 2 and ((len(group) > 1 and "mixed" in map(_style, group)) or len(best) == 1)
            mapping |= {
                text: best for text in group if text != best and not (coded and 4 * counts[text] > counts[best])
            }
    return mapping


def _is_slip(column: Column, old: str, new: str, messy: bool) -> bool:
    """Whether a twin is wrong. DeAndre and Deandre are two names, and a narrow majority settles nothing."""
    if _style(old) != "mixed" or _style(new) != "mixed":
        return True
    if _INNER_CAPITAL(old) and new.istitle() and old[0].isupper() and len(column.distinct) > 0.3 * len(column.values):
        return False
    return messy or column.counts[new] >= 3 * column.counts[old]


def _is_case_sensitive(column: Column) -> bool:
    """Whether the values are tokens, such as aZ3kQ, in which case carries information."""
    tokens = column.memo(sample)
    return (
        share(lambda text: " " not in text and re.search("[a-z0-9][A-Z]", text) and not text.isupper(), tokens) > 0.5
        and len(column.memo(masks)) > 8
    )


def _has_one_rule(column: Column) -> bool:
    """Whether the values in mixed case nearly all start each word with a capital, or only the first."""
    models = [text for text in spread(column.distinct) if _style(text) == "mixed"]
    return max(share(str.istitle, models), share(lambda text: text == text.capitalize(), models)) >= 0.8


def _like_the_rest(column: Column, strays: list[str]) -> dict[str, str]:
    """The strays in mixed case, each word spelled as the column's other values spell it."""
    models = [text for text in spread(column.distinct, 5000) if _style(text) == "mixed"]
    titled = share(lambda text: all(word[0].isupper() or len(word) < 4 for word in _WORD.findall(text)), models) > 0.6
    seen = Counter(match[0] for text in models for match in _WORD.finditer(text) if titled or match.start())
    known = {word.lower(): word for word, _ in reversed(seen.most_common())}
    # Titles and remarks follow no one rule, so there is no telling how a word that is new to them should be written.
    if not column.memo(_has_one_rule):
        strays = [text for text in strays if all(word.lower() in known for word in _WORD.findall(text))]

    def recase(match: re.Match[str]) -> str:
        word = match[0].lower()
        if len(word) == 1 and match[0].isupper() and match.string[match.end() : match.end() + 1] == ".":
            return match[0]
        if word in known:
            word = known[word]
        elif match.string[match.end() : match.end() + 1].isdigit():
            return match[0]
        elif match.string[match.start() - 1 : match.start()].isdigit():
            return word if len(word) > 1 else match[0]
        elif titled:
            word = word.title() if word[1:2] == "'" and len(word) > 3 else word.capitalize()
        return word if match.start() else word[0].upper() + word[1:]

    return {text: _WORD.sub(recase, text) for text in strays}


def _strays(column: Column) -> list[str]:
    """The values whose case breaks a style that most of the column keeps."""
    usual, held = column.memo(_usual_style)
    text = column.memo(joined)
    if held < 0.6 or (usual in _RECASE and _RECASE[usual](text) == text) or _is_case_sensitive(column):
        return []
    if share(lambda cell: cell.count(" ") >= _SENTENCE, column.memo(sample)) > 0.2:
        return []
    if usual == "mixed":
        odd = [*filter(str.isupper, column.distinct), *filter(str.islower, column.distinct)]
    else:
        odd = [text for text in column.distinct if _RECASE[usual](text) != text]
    return [text for text in odd if column.counts[text] <= max(2, 0.01 * len(column.values))]


def unify_case(draft: Draft) -> None:
    """Merge spellings that differ in case. Where that fault is common, restyle the values with no twin too."""
    twins = {column.name: _twins(column) for column in draft.table.columns}
    # A slip of the shift key covers the whole value; other twins are only two ways to write a name.
    slips = sum(_style(old) != "mixed" or old.istitle() for mapping in twins.values() for old in mapping)
    slipped = sum(cells_with(draft.table[name], mapping) for name, mapping in twins.items())
    sloppy = slips >= 2 and slipped >= 0.02 * len(draft.table)
    for column in draft.table.columns:
        mapping, (usual, held) = twins[column.name], column.memo(_usual_style)
        paired = {*mapping, *mapping.values()}
        mapping = {old: new for old, new in mapping.items() if _is_slip(column, old, new, sloppy or draft.is_messy)}
        strays = [text for text in _strays(column) if text not in paired]
        if usual == "mixed":
            # A short word in capitals is an acronym.
            shouting = [text for text in strays if text.isupper() and (len(text) > 4 or (sloppy and mapping))]
            quiet = [text for text in strays if text.islower() and not _SUFFIXED(text)]
            both = shouting and quiet and cells_with(column, quiet) >= 0.01 * len(column.values)
            if sloppy or (both and column.memo(_has_one_rule)):
                mapping |= _like_the_rest(column, shouting + quiet)
            elif draft.is_messy and held >= 0.75 and share(str.istitle, column.memo(sample)) >= 0.85 * held:
                phrases = [text for text in shouting + quiet if min(map(len, text.split())) > 2 and " " in text]
                mapping |= _like_the_rest(column, phrases if len(phrases) >= 0.01 * len(column.values) else [])
        elif usual:
            whole = [text for text in strays if _style(text) != "mixed" or text.istitle()]
            opposite = any(_style(text) != "mixed" for text in whole)
            if (sloppy and (opposite or held >= 0.9)) or (opposite and held >= 0.75 and len(column.memo(masks)) < 6):
                mapping |= {text: _RECASE[usual](text) for text in whole}
        case = usual if usual in _RECASE else "title"
        draft.remap(column.name, mapping, recased(case))
