"""Columns that are built from others, as a point is from its coordinates."""

from functools import partial
from itertools import chain, compress, count

from rapidfuzz.distance import OSA

from data_cleaning_env.agents.rules.dependencies import REACH
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.fields import fit
from data_cleaning_env.agents.rules.spelling import is_english
from data_cleaning_env.agents.rules.stats import commonest, filled, mask, masks, places, share, span, spread
from data_cleaning_env.table import Column, Table
from data_cleaning_env.table.numbers import PLAIN

_LONGEST = 200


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
    return fit(part, text) > (len(part.distinct) < len(part.values) / 2)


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


def _credit(part: Column, text: str) -> tuple[int, bool, bool]:
    real = is_english(text)
    return part.counts[text] // 2, real, len(part.memo(masks).get(mask(text), ())) > len(part.distinct) / 2


def reconcile_composite(draft: Draft, name: str) -> None:
    """Where a column is built from others, as a point from its coordinates, mend whichever side is the odd one."""
    whole = draft.table[name]
    if not draft.is_corrupt or not (recipe := _recipe(draft.table, whole)):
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
    draft.write(name, repairs[name], keys=[part.name for part in parts])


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
