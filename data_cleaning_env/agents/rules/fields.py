"""Values in the wrong column: merged with a neighbour, swapped, or at odds with a column built from them."""

import re
from collections import Counter
from functools import partial
from itertools import chain, combinations, compress, count

from rapidfuzz.distance import OSA

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.rules.dependencies import REACH
from data_cleaning_env.agents.rules.draft import Draft, among, holding
from data_cleaning_env.agents.rules.spelling import WORDS, english
from data_cleaning_env.agents.rules.stats import commonest, filled, outline, outlines, places, share, span, spread
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.numbers import PLAIN
from data_cleaning_env.table.table import pick

_JOINT = re.compile(r"\s*[,;/|]\s*|\s+-\s+|\s+\(|\s+|-")
_LONGEST = 200
# How many columns away a value may have strayed.
_NEAR = 12


def _fit(column: Column, text: str) -> int:
    """2 for a value that the column has, 1 for one that looks like its values, else 0."""
    return 2 if text in column.counts else int(column.memo(outlines).get(outline(text), 0) >= 0.1)


def _cut(text: str, host: Column, guest: Column) -> tuple[str, str] | None:
    """The text as a value of the host column and one of the guest column."""
    options = {}
    for joint in _JOINT.finditer(text) if len(text) <= _LONGEST else ():
        left, right = text[: joint.start()], text[joint.end() :]
        right = right.removesuffix(")") if "(" in joint[0] else right
        for order, (stay, move) in enumerate(((left, right), (right, left))):
            if stay and move and _fit(host, stay) and (fit := _fit(guest, move)):
                options[stay, move] = (fit + _fit(host, stay), len(joint[0]), -order)
    return max(options, key=options.__getitem__) if options else None


def _merged_values(host: Column, guest: Column, messy: bool) -> dict[str, tuple[str, str]]:
    """The host's values that also hold the guest's missing one, each cut in two."""
    cut = partial(_cut, host=host, guest=guest)
    beside_gap = Counter(pick(host.values, holding(guest, [""])))
    # A merged value is never seen beside a filled cell.
    lonely = [text for text, times in beside_gap.items() if text and times == host.counts[text]]
    if not any(map(cut, spread(lonely, 200))):
        return {}
    cuts = {text: parts for text in lonely if (parts := cut(text))}
    sound = spread([text for text in compress(spread(host.values), spread(guest.values)) if text], 150)
    # Where ordinary values can be cut too, the merged ones must look unlike them or fall into two known values.
    if share(cut, sound) > 0.05:
        usual = set(map(outline, sound))
        cuts = {
            text: (stay, move)
            for text, (stay, move) in cuts.items()
            if outline(text) not in usual or (stay in host.counts and move in guest.counts)
        }
        cuts = cuts if len(cuts) >= 2 else {}
    explains_gaps = sum(map(beside_gap.__getitem__, cuts)) >= 0.15 * beside_gap.total()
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


def _home(column: Column, other: Column, text: str) -> bool:
    """Whether a value found in `column` plainly belongs in `other`."""
    if other.counts[text] >= max(3, 3 * column.counts[text]) and text not in column.numbers:
        return True
    form = outline(text)
    here, there = column.memo(outlines).get(form, 0), other.memo(outlines).get(form, 0)
    return (
        there >= 0.15
        and here <= min(0.12, there / 4)
        and not (text in column.numbers and len(column.numbers) > len(column.distinct) / 2)
    )


def unswap(draft: Draft) -> None:
    """Exchange two cells of a row when each plainly belongs in the other's column."""
    for (i, one), (j, two) in combinations(enumerate(draft.table.names), 2):
        if j - i > _NEAR:
            continue
        a, b = draft.table[one], draft.table[two]
        pairs = [(x, y) for x, y in zip(spread(a.values), spread(b.values), strict=True) if x and y and x != y]

        def crossed(pair: tuple[str, str], a: Column = a, b: Column = b) -> bool:
            x, y = pair
            return _home(a, b, x) and _home(b, a, y)

        if 0 < share(crossed, pairs) <= 0.2:
            known = {
                pair: all(pair) and pair[0] != pair[1] and crossed(pair)
                for pair in dict.fromkeys(zip(a.values, b.values, strict=True))
            }
            found = [pair for pair, is_crossed in known.items() if is_crossed]
            if len(found) >= 2 or draft.is_messy:
                where = among(dict.fromkeys(x for x, _ in found)) + among(dict.fromkeys(y for _, y in found), two)
                draft.do("swap", one, other=two, where=where)


def _contains(whole: Column, part: Column, at: int) -> bool:
    return 1 < len(part.values[at]) < len(whole.values[at]) and part.values[at] in whole.values[at]


def _recipe(table: Table, whole: Column) -> tuple[list[Column], list[str]] | None:
    """The columns that `whole` is built from, in order, and the fixed text around them."""
    rows = [at for at in spread(range(len(table)), 100) if 3 <= len(whole.values[at]) <= _LONGEST]
    here = table.names.index(whole.name)
    near = table.columns[max(0, here - REACH) : here + REACH]
    parts = [part for part in near if len(part.distinct) > 1 and share(partial(_contains, whole, part), rows) >= 0.5]
    if len(rows) < 10 or len(parts) < 2:
        return None
    found = []
    for at in rows:
        pieces, rest, order = [], whole.values[at], []
        for part in sorted(parts, key=lambda part: (rest.find(part.values[at]), -len(part.values[at]))):
            if part.values[at] and part.values[at] in rest:
                before, _, rest = rest.partition(part.values[at])
                pieces.append(before)
                order.append(part.name)
        found.append((tuple(order), (*pieces, rest)))
    (names, fixed), times = commonest(found)
    return (
        ([table[name] for name in names], list(fixed))
        if times >= 0.4 * len(rows) and len(names) >= 2 and all(fixed[1:-1])
        else None
    )


def _is_sound(part: Column, text: str) -> bool:
    if len(part.numbers) > len(part.distinct) / 2:
        return PLAIN.fullmatch(text) is not None and part.memo(span).holds(float(text), 3)
    return _fit(part, text) > (len(part.distinct) < len(part.values) / 2)


def _odd_side(whole: Column, parts: list[Column], at: int, fixed: list[str], built: str) -> list[tuple[Column, str]]:
    """The cells to rewrite in a row whose whole is not what its parts build."""
    text, cells = whole.values[at], [part.values[at] for part in parts]
    sound, pieces = all(map(_is_sound, parts, cells)), _pieces(text, fixed)
    if pieces is None:
        lost = not text and whole.memo(filled) > 0.7 * len(whole.values)
        return [(whole, built)] if sound and (lost or OSA.distance(text, built) <= 2) else []
    wrong = [k for k, (cell, piece) in enumerate(zip(cells, pieces, strict=True)) if not _is_same(cell, piece)]
    # Among values that are nearly all different, one that repeats was pasted from another row.
    varied = len(whole.distinct) > len(whole.values) / 2
    if len(wrong) == len(parts) and all(OSA.distance(cells[k], pieces[k]) > 1 for k in wrong):
        if varied and whole.counts[text] > 1:
            return [(whole, built)] if sound and all(parts[k].counts[cells[k]] <= 2 for k in wrong) else []
        if not varied and sound:
            return [(whole, built)] if built in whole.counts else []
    best, repairs = list(pieces), []
    for k in wrong:
        part, cell, piece = parts[k], cells[k], pieces[k]
        if _is_sound(part, cell) and OSA.distance(cell, piece) == 1:
            # The typed text is likelier to hold the slip than a column of numbers is.
            if cell in part.numbers or _credit(part, cell) > _credit(part, piece):
                best[k] = cell
            elif _credit(part, cell) < _credit(part, piece):
                repairs.append((part, piece))
        elif _is_sound(part, piece):
            repairs.append((part, piece))
        elif _is_sound(part, cell) and OSA.distance(cell, piece) <= 2:
            best[k] = cell
    return [*repairs, (whole, "".join(chain.from_iterable(zip(fixed, [*best, ""], strict=True))))]


def _credit(part: Column, text: str) -> tuple[int, bool]:
    return part.counts[text] // 2, all(word.lower() in english() for word in WORDS.findall(text))


def reconcile_composite(draft: Draft, name: str) -> None:
    """Where a column is built from others, as a point from its coordinates, mend whichever side is the odd one."""
    whole = draft.table[name]
    if not draft.is_messy or not (recipe := _recipe(draft.table, whole)):
        return
    parts, fixed = recipe
    template = "{}".join(text.replace("{", "{{").replace("}", "}}") for text in fixed)
    built = list(map(template.format, *[part.values for part in parts]))
    repairs: dict[str, dict[int, str]] = {column.name: {} for column in (*parts, whole)}
    for at in compress(count(), map(str.__ne__, built, whole.values)):
        for column, text in _odd_side(whole, parts, at, fixed, built[at]):
            repairs[column.name][at] = text
    for part in parts:
        draft.write(part.name, repairs[part.name], keys=[name])
    join = action("derive", operator="join", operands=[part.name for part in parts], separator=fixed[1])
    draft.write(name, repairs[name], join, keys=[part.name for part in parts])


def _is_same(one: str, other: str) -> bool:
    """Whether the texts are equal, or one is a rounding of the other."""
    if one == other or not (PLAIN.fullmatch(one) and PLAIN.fullmatch(other)):
        return one == other
    coarse, fine = sorted(map(places, (one, other)))
    gap = abs(float(one) - float(other))
    return gap == 0 or (fine - coarse > 1 and gap <= 10.0**-coarse)


def _pieces(text: str, fixed: list[str]) -> list[str] | None:
    """The text between the fixed parts, if it has them."""
    if not (text.startswith(fixed[0]) and text.endswith(fixed[-1])):
        return None
    rest, found = text[len(fixed[0]) : len(text) - len(fixed[-1])], []
    for joint in fixed[1:-1]:
        piece, seen, rest = rest.partition(joint)
        if not seen:
            return None
        found.append(piece)
    return [*found, rest]
