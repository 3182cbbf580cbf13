"""Values in the wrong column: merged with a neighbour, or swapped with it."""

import re
from collections import Counter
from functools import partial
from itertools import compress

from data_cleaning_env.agents.rules.draft import Draft, among
from data_cleaning_env.agents.rules.stats import (
    cells_with,
    gaps,
    holding,
    is_plain_numeric,
    outline,
    outlines,
    sample,
    share,
    spread,
)
from data_cleaning_env.agents.rules.tidying import is_null_word
from data_cleaning_env.table import Column
from data_cleaning_env.table.table import pick

_JOINT = re.compile(r"\s*[,;/|]\s*|\s+-\s+|\s+\(|\s+|-")
_PROSE = re.compile(r"[^\W\d_]+(?:[ ,.'’&-]{1,3}[^\W\d_]+)*\.?")
_LONGEST = 200
# How many columns away a value may have strayed.
_NEAR = 12


def _sketch(text: str) -> str:
    """A rougher outline, in which any run of words is one letter."""
    return outline(_PROSE.sub("a", text))


def _sketches(column: Column) -> dict[str, float]:
    cells = column.memo(sample)
    return {form: times / len(cells) for form, times in Counter(map(_sketch, cells)).items()}


def _is_closed(column: Column) -> bool:
    """Whether nearly every cell repeats another, so that an unseen value is unlikely."""
    return share(lambda text: column.counts[text] >= 3, column.memo(sample)) >= 0.85


def fit(column: Column, text: str) -> int:
    """2 for a value that the column has, 1 for one that looks like its values, else 0."""
    if text in column.counts:
        return 2
    if column.memo(outlines).get(outline(text), 0) >= 0.1:
        return 1
    return int(
        column.memo(_sketches).get(_sketch(text), 0) >= 0.5
        and (" " in text) == (share(lambda cell: " " in cell, column.memo(sample)[:20]) > 0.5)
    )


def _cut(text: str, host: Column, guest: Column) -> tuple[str, str] | None:
    """The text as a value of the host column and one of the guest column."""
    options = {}
    for joint in _JOINT.finditer(text) if len(text) <= _LONGEST else ():
        left, right = text[: joint.start()], text[joint.end() :]
        right = right.removesuffix(")") if "(" in joint[0] else right
        for order, (stay, move) in enumerate(((left, right), (right, left))):
            if stay and move and fit(host, stay) and (known := fit(guest, move)) > guest.memo(_is_closed):
                options[stay, move] = (known + fit(host, stay), len(joint[0]), -order)
    return max(options, key=options.__getitem__) if options else None


def _merged_values(host: Column, guest: Column, messy: bool) -> dict[str, tuple[str, str]]:
    """The host's values that also hold the guest's missing one, each cut in two."""
    cut = partial(_cut, host=host, guest=guest)

    def are_known(parts: tuple[str, str] | None) -> bool:
        return parts is not None and parts[0] in host.counts and parts[1] in guest.counts

    beside_gap = Counter(pick(host.values, guest.memo(gaps)))
    # A merged value is never seen beside a filled cell.
    lonely = [text for text, times in beside_gap.items() if text and times == host.counts[text]]
    if not any(map(cut, spread(lonely, 200))):
        return {}
    cuts = {text: parts for text in lonely if (parts := cut(text))}
    sound = spread([text for text in compress(spread(host.values), spread(guest.values)) if text], 150)
    # Where ordinary values can be cut too, the merged ones must look unlike them or fall into two known values.
    if share(cut, sound) > 0.05:
        usual = set(map(outline, sound))
        telling = share(lambda text: are_known(cut(text)), sound) <= 0.02
        cuts = {
            text: parts for text, parts in cuts.items() if outline(text) not in usual or (telling and are_known(parts))
        }
        cuts = cuts if len(cuts) >= 2 else {}
    # Any phrase ends in something that looks like a word, so a word counts only if the guest has it too.
    borne_out = share(lambda parts: parts[1] in guest.counts or not _PROSE.fullmatch(parts[1]), list(cuts.values()))
    explained = sum(map(beside_gap.__getitem__, cuts))
    if borne_out < 0.3 and (explained < max(3, 0.8 * beside_gap.total()) or share(cut, sound) > 0.05):
        return {}
    explains_gaps = explained >= (0.15 if messy else 0.5) * beside_gap.total()
    return cuts if explains_gaps or (messy and all(move in guest.counts for _, move in cuts.values())) else {}


def split_merged(draft: Draft) -> None:
    """Where one cell is blank and its value sits in a neighbour, move it back."""
    names = draft.table.names
    for at, name in enumerate(names):
        for other in names[max(0, at - _NEAR) : at] + names[at + 1 : at + 1 + _NEAR]:
            guest, host = draft.table[name], draft.table[other]
            if 0 < guest.counts[""] <= 0.4 * len(guest.values):
                _move(draft, host, guest, _merged_values(host, guest, draft.is_messy))


def _move(draft: Draft, host: Column, guest: Column, cuts: dict[str, tuple[str, str]]) -> None:
    positions = holding(host, cuts)
    draft.write(guest.name, {at: cuts[host.values[at]][1] for at in positions}, keys=[host.name])
    draft.remap(host.name, {text: parts[0] for text, parts in cuts.items()})


def _belongs(column: Column, other: Column, text: str) -> int:
    """For a value found in `column`: 2 if it plainly belongs in `other`, 1 if it could, else 0."""
    if is_null_word(text):
        return 0
    if other.counts[text] >= max(3, 3 * column.counts[text]) and text not in column.numbers:
        return 2
    if text in column.numbers and column.memo(is_plain_numeric):
        return 0
    form = _sketch(text)
    here, there = column.memo(_sketches).get(form, 0), other.memo(_sketches).get(form, 0)
    if there >= 0.1 and here <= min(0.12, there / 4) and (column.counts[text] <= 3 or text in other.counts):
        return 2
    return int(there >= 0.15 and column.counts[text] <= 2 and column.memo(_is_closed) and not other.memo(_is_closed))


def _misfits(column: Column) -> list[int]:
    """Some rows whose cell is unlike the column's others, or is a word that the column seldom has."""
    few, sketches = max(2, 0.04 * len(column.values) if len(column.distinct) <= 100 else 0), column.memo(_sketches)
    closed = column.memo(_is_closed)
    return [
        at
        for at in spread(range(len(column.values)))
        if (text := column.values[at])
        and (sketches[_sketch(text)] <= 0.12 or (closed and column.counts[text] <= few and text not in column.numbers))
    ]


def _crossed(one: Column, other: Column, pair: tuple[str, str]) -> bool:
    return (
        all(pair)
        and pair[0] != pair[1]
        and (first := _belongs(one, other, pair[0])) > 0
        and first + _belongs(other, one, pair[1]) >= 3
    )


def _exchange(draft: Draft, one: Column, other: Column) -> None:
    pairs = Counter(zip(one.values, other.values, strict=True))
    crossed = [pair for pair in pairs if _crossed(one, other, pair)]
    firsts, seconds = map(dict.fromkeys, zip(*crossed, strict=True))
    # Values that are just rare meet by chance. Swapped ones are hardly found apart.
    together = sum(map(pairs.__getitem__, crossed))
    if together >= 0.6 * min(cells_with(one, firsts), cells_with(other, seconds)) and together >= 0.3 * max(
        cells_with(one, firsts), cells_with(other, seconds)
    ):
        draft.do("swap", one.name, other=other.name, where=among(firsts) + among(seconds, other.name))


def unswap(draft: Draft) -> None:
    """Exchange two cells of a row when each belongs in the other's column."""
    names = draft.table.names
    for at, name in enumerate(names):
        for beside in names[at + 1 : at + 1 + _NEAR]:
            one, other = draft.table[name], draft.table[beside]
            crossed = partial(_crossed, one, other)
            suspects = {*one.memo(_misfits), *other.memo(_misfits)}
            hits = sum(crossed((one.values[row], other.values[row])) for row in suspects)
            if (1 if draft.is_messy else 2) <= hits <= 0.2 * len(one.memo(sample)):
                _exchange(draft, one, other)
