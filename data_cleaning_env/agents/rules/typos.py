"""Rare values that are misspellings of a common one."""

import re
from collections import Counter
from functools import cache
from typing import Literal

from data_cleaning_env.agents.rules.dependencies import systematic
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import WORDS, Neighbours, english, is_english, is_variant, slip
from data_cleaning_env.agents.rules.stats import cells_with, filled, holding, sample, share
from data_cleaning_env.agents.rules.tidying import is_null_word
from data_cleaning_env.table import Column

Likeness = Literal["clear", "likely", "look-alike", "distinct"]
_DIGITS = re.compile(r"\d+")
_NUMERAL = re.compile(r"(?i)[ivx]+|.")
_SEPARATORS = set(" -_.,/'’")
_SIGNS = set("+-<>=#%±≤≥")
# A column with a commoner value than this agrees too easily to bear a guess out.
_TELLING = 0.35
_LONGEST, _FEW_VALUES = 300, 5000


def likeness(meant: str, typed: str) -> Likeness:
    """How much the spelling alone says that `typed` is a slip for `meant`."""
    kind, at = slip(meant, typed)
    numbers, typed_numbers = _DIGITS.findall(meant), _DIGITS.findall(typed)
    if "".join(numbers) != "".join(typed_numbers) or meant.lower() == typed.lower():
        return "distinct"
    if numbers != typed_numbers:
        return "likely" if kind in ("added", "swapped") and len(meant) > 5 else "distinct"
    old, new = WORDS.findall(meant), WORDS.findall(typed)
    if "".join(old) == "".join(new):
        if kind in ("replaced", "several") and not _SEPARATORS.issuperset(set(meant) ^ set(typed)):
            return "distinct"  # another symbol has another meaning
        signed = _SIGNS & ({meant[0], meant[-1]} ^ {typed[0], typed[-1]}) or (
            numbers and _SIGNS & (set(meant) ^ set(typed)) - {"-"}
        )
        return "distinct" if signed or len(meant) < 4 else "likely"
    lost, made = [word for word in old if word not in new], [word for word in new if word not in old]
    if all(map(_NUMERAL.fullmatch, made)) and all(map(_NUMERAL.fullmatch, lost)):
        return "distinct"
    real = all(word.lower() in english() for word in made)
    if kind == "several":
        return "distinct" if real else "likely"
    if max(map(len, lost or made)) < 4:
        return "look-alike" if kind == "replaced" or (len(meant) < 4 and kind != "added") else "likely"
    # Long dictionary words are seldom names, which alone have variants.
    long_word = kind != "replaced" and any(len(word) >= 10 and word.lower() in english() for word in lost)
    if is_variant(meant, typed) and not long_word:
        return "look-alike" if real or kind == "replaced" else "likely"
    if real:
        return "look-alike" if kind == "replaced" else "likely"
    # Identifiers such as brownge01 and brownpe01 differ by one letter by design.
    identifier = bool(numbers) and meant.isalnum()
    return "likely" if kind == "replaced" and (at == 0 or identifier) else "clear"


def _candidates(column: Column) -> dict[str, str]:
    """Each rare value that has one far commoner neighbour, with that neighbour."""
    counts, numbers = column.counts, column.numbers
    # Among thousands of values, many repeat by chance and many resemble each other by chance.
    least = 2 if len(counts) <= _FEW_VALUES else 4
    cells = [text for text in column.memo(sample) if text not in numbers]
    if share(lambda text: counts[text] >= least, cells) < 0.3:
        return {}
    usable = {text: times for text, times in counts.items() if 0 < len(text) <= _LONGEST and text not in numbers}
    common = Neighbours(text for text, times in usable.items() if times >= least)
    most = max(usable.values(), default=0)

    @cache
    def is_target(text: str) -> bool:
        """A slip that happens to repeat is no target itself."""
        rivals = common.of(text) if 4 * counts[text] <= most else []
        return all(counts[other] < 4 * counts[text] or likeness(other, text) == "distinct" for other in rivals)

    found = {}
    for text, times in usable.items():
        if (2 if times <= 2 else 4) * times <= most and not is_null_word(text):
            edits = 1 + (len(text) >= 9) + (len(text) >= 20)
            near = common.of(text, edits, is_target)
            near = [other for other in near if counts[other] >= (2 if times <= 2 else 4) * times]
            # A replaced letter is the least likely slip, and the likeliest way for two true values to differ.
            odds = {other: counts[other] * (0.1 if slip(other, text)[0] == "replaced" else 1) for other in near}
            near.sort(key=odds.__getitem__)
            if near and (len(near) == 1 or odds[near[-1]] >= 4 * odds[near[-2]]):
                found[text] = near[-1]
    return found


def _is_scattered(found: dict[str, str], messy: bool) -> bool:
    """Whether all sorts of letters were added to the common values, which no true variants would do."""
    slips = [(text, *slip(meant, text)) for text, meant in found.items()]
    added = [text[at] for text, kind, at in slips if kind == "added" and text[at].islower() and 0 <= at < len(text) - 1]
    return len(set(added)) >= (3 if messy else 4)


def context(draft: Draft, name: str, found: dict[str, str]) -> dict[str, int]:
    """For each suspect, how many more of its rows' other cells fit the common value than clash with it."""
    column, balance = draft.table[name], dict.fromkeys(found, 0)
    followers, keys = draft.links.followers_of(draft.table, name, 0.75), draft.links.keys_of(draft.table, name, 0.75)
    for at in holding(column, found) if followers or keys else ():
        text = column.values[at]
        for link in followers:
            if (value := link.column.values[at]) and (group := link.group(found[text])):
                balance[text] += (link.chance <= _TELLING) if value in group else -1
        for link in keys:
            if group := link.group(link.key.values[at]):
                balance[text] += 1 if found[text] in group else -1 if group[text] > 1 else 0
    return balance


def fix_typos(draft: Draft, name: str) -> None:
    """A clear slip is mended where the column has few other rare values; a less clear one, where slips abound."""
    column = draft.table[name]
    if share(WORDS.search, column.memo(sample)) < 0.05 or not (found := column.memo(_candidates)):
        return
    counts, balance, messy = column.counts, context(draft, name, found), draft.is_messy
    kinds = {text: likeness(meant, text) for text, meant in found.items()}
    clear = sum(kinds[text] == "clear" and balance[text] >= 0 for text in found)
    explained = {"", *found, *found.values()}
    rare = sum(times <= 2 and text not in explained and text not in column.numbers for text, times in counts.items())
    closed = rare <= 0.05 * column.memo(filled) + 1
    riddled = _is_scattered(found, messy) and len(found) >= rare
    sloppy = riddled or clear >= max(2 if messy else 3, 0.08 * rare)
    slips = Counter(meant for text, meant in found.items() for _ in range(min(counts[text], 3)))
    mapping = {}
    for text, meant in found.items():
        kind, times, usual, borne_out = kinds[text], counts[text], counts[meant], balance[text] > 0
        replaced = slip(meant, text)[0] in ("replaced", "several")
        if riddled and not replaced and usual >= 4 * times and slips[meant] > min(times, 3):
            # One slip of many can be only so common.
            mend = kind == "clear" or times <= 2 + 2 * slips[meant] * max(1, usual / 300) / len(meant)
        elif kind == "clear":
            # Among many rare values, such as given names, Davin beside David is one more of them.
            mend = sloppy or (messy and not replaced) or ((closed or borne_out) and (messy or usual >= 3 * times))
            mend = mend and (sloppy or times <= 2 or usual >= 20 * times)
        elif kind == "likely":
            # Among many rare values, a spelling variant is more likely another name.
            loose = sloppy and not is_variant(meant, text) and len(text) > 3
            # A name has many spellings, and an ordinary word one.
            misspelled = messy and meant in english() and text.lower() not in english()
            mend = (sloppy and borne_out and (closed or len(text) > 3)) or (
                usual >= 3 * times and (loose or ((draft.is_corrupt or sloppy or misspelled) and (closed or borne_out)))
            )
        else:
            known = is_variant(meant, text) or is_english(text)
            mend = kind == "look-alike" and sloppy and (borne_out or (closed and not known and usual >= 8 * times))
        if mend and (
            balance[text] >= 0 or (closed and ((kind == "clear" and (messy or sloppy)) or (riddled and not replaced)))
        ):
            mapping[text] = meant
    unclear = holding(column, [text for text in mapping if kinds[text] != "clear"])
    for at in systematic(draft.table, column, unclear):
        mapping.pop(column.values[at], None)
    draft.respell(name, mapping)
    if sloppy:
        draft.slips[name] += cells_with(column, mapping)
    doubtful = [
        text
        for text, meant in found.items()
        if kinds[text] != "distinct" and balance[text] >= 0 and counts[meant] >= 3 and len(text) > 3
    ]
    draft.suspect(name, "possible typo: close to a more common value", doubtful)
