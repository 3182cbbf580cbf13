"""Values that break their column's pattern by a stray letter, a slip, lost zeros or other punctuation."""

import re
from collections.abc import Callable, Collection
from functools import partial
from operator import itemgetter

from data_cleaning_env.agents.rules.dates import layouts
from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.spelling import swaps
from data_cleaning_env.agents.rules.stats import (
    cells_with,
    filled,
    is_plain_numeric,
    mask,
    masks,
    matching,
    outline,
    outlines,
    sample,
    share,
    span,
)
from data_cleaning_env.table import Column
from data_cleaning_env.table.numbers import PLAIN

_LOWER = re.compile("[a-z]")
_AMID_DIGITS = re.compile(r"(?<=\d)[a-z](?=\d)|(?<![^\n])[a-z](?=\d)")
_MEANT_LOWER = re.compile(r"\bMc[A-Z]|\b[DL][aeiu][A-Z]{3}|[A-Z0-9]'?s\b|(?<![^ ])[a-z](?![^ ])")
_POWER = re.compile(r"[-+]?\d(?:\.\d+)?e(?:\d|[-+]\d+)").fullmatch
_AS_DIGITS = str.maketrans("OolI", "0011")
_PUNCTUATION = re.compile(r"[ ()./_-]")
_LONGEST, _MOST_MASKS = 60, 1000


def _main_masks(column: Column) -> dict[str, int]:
    """The masks that a good part of the cells have, if few masks cover most cells."""
    cells = column.memo(sample)
    if len(set(map(mask, cells))) > 0.5 * len(cells) + 2:
        return {}
    sizes = {form: cells_with(column, texts) for form, texts in column.memo(masks).items()}
    main = {form: size for form, size in sizes.items() if size >= max(3, 0.05 * column.memo(filled))}
    return main if sum(main.values()) >= 0.6 * column.memo(filled) else {}


def drop_stray_letters(draft: Draft, name: str) -> None:
    """Remove single small letters from among capitals and digits, if they are of many kinds and in many places."""
    column = draft.table[name]
    cells = column.memo(sample)
    pattern = _LOWER if share(lambda text: len(_LOWER.findall(text, 0, 200)) > 1, cells) < 0.3 else _AMID_DIGITS
    if share(pattern.search, cells) > 0.5:
        return
    strays = {}
    for text in matching(column, pattern):
        found = list(pattern.finditer(text))
        if (
            len(found) == 1
            and column.counts[text] <= max(3, len(column.values) // 200)
            and len(text) > 1
            and not _POWER(text)
            and "://" not in text
        ):
            strays[text] = found[0]
    inner = [match[0] for text, match in strays.items() if match.end() < len(text) and not _MEANT_LOWER.search(text)]
    kinds = len(set(inner))
    # Letters that mean something are few, and come back again and again.
    if kinds >= (2 if draft.is_messy else 4) and kinds >= min(12, 0.5 * len(inner)):
        mapping = {text: text[: match.start()] + text[match.end() :] for text, match in strays.items()}
        numeric, main = is_plain_numeric(column), column.memo(_main_masks)
        whole = {
            text: new
            for text, new in mapping.items()
            if (new in column.counts or mask(new) in main or not _MEANT_LOWER.search(text))
            and (
                not main
                or mask(new) in main
                or numeric
                or len(main) > 2
                or column.memo(outlines).get(outline(new), 0) >= 0.1
            )
        }
        draft.respell(name, whole)
        draft.slips[name] += cells_with(column, whole)
        if numeric:
            _unswap_digits(draft, name)


def _unswap_digits(draft: Draft, name: str) -> None:
    """In numbers that were typed carelessly, undo a swap of two digits that threw one far from the rest."""
    column = draft.table[name]
    bulk, mapping = span(column), {}
    if bulk.low <= 0 or bulk.high > 3 * bulk.low:
        return
    for text, number in column.numbers.items():
        if not bulk.holds(number, 1) and column.counts[text] <= 2:
            fits = [new for new in swaps(text) if PLAIN.fullmatch(new) and bulk.holds(float(new), 0.1)]
            if len(fits) == 1:
                mapping[text] = fits[0]
    draft.respell(name, mapping)


def _repunctuated(text: str, form: str) -> str | None:
    """The text's letters and digits in the layout of the mask, if they fill it exactly."""
    bare = _PUNCTUATION.sub("", text)
    if mask(bare) != _PUNCTUATION.sub("", form):
        return None
    groups, wanted = [[part for part in _PUNCTUATION.split(each) if part] for each in (mask(text), form)]
    # 12-345 is not 123-45: groups may be joined or cut, but no boundary may move.
    cuts, wanted_cuts = [{len("".join(parts[:at])) for at in range(len(parts))} for parts in (groups, wanted)]
    if not (cuts <= wanted_cuts or wanted_cuts <= cuts):
        return None
    # Where the mask has the same marks, one more of them makes another kind of value: 8/30-9/1 among 8/10-12.
    if cuts > wanted_cuts and set(_PUNCTUATION.findall(text)) == set(_PUNCTUATION.findall(form)):
        return None
    letters = iter(bare)
    return "".join([sign if _PUNCTUATION.match(sign) else next(letters) for sign in form])


def _relaid(text: str, form: str) -> str | None:
    """The text in the column's one mask, if it differs only in punctuation or in O for 0 and l for 1."""
    number = PLAIN.fullmatch(form) and ("." in form or len(form) < 7 or PLAIN.fullmatch(text))
    if not number and (new := _repunctuated(text, form)):
        return new
    new = text.translate(_AS_DIGITS)
    return new if "a" not in form and mask(new) == form else None


def _edits(form: str, main: Collection[str]) -> list[Callable[[str], str]]:
    """The slips that, undone, turn this mask into a main one: a swap of neighbours, or a small letter added."""
    found: list[Callable[[str], str]] = []
    for at in range(len(form) - 1):
        if form[at] != form[at + 1] and _swapped(at, form) in main:
            found.append(partial(_swapped, at))
        # A letter that may stand in for a digit cannot simply be dropped.
        if at and form[at] == "a" and _cut(at, form) in main and f"{form[:at]}9{form[at + 1 :]}" not in main:
            found.append(partial(_cut, at))
    return found


def _swapped(at: int, text: str) -> str:
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]


def _inserted(at: int, mark: str, text: str) -> str:
    return text[:at] + mark + text[at:]


def _cut(at: int, text: str) -> str:
    return text[:at] + text[at + 1 :]


def _lost_zeros(column: Column, main: dict[str, int]) -> dict[str, str]:
    """Codes of one width, some of which start with 0, that a spreadsheet has read as numbers."""
    form = max(main, key=main.__getitem__)
    if set(form) != {"9"} or len(form) < 4 or main[form] < 0.7 * column.memo(filled):
        return {}
    starts = {text[:2] for text in column.memo(masks)[form] if text[0] == "0"}
    short = [text for size in range(2, len(form)) for text in column.memo(masks).get("9" * size, ())]
    padded = {text: text.zfill(len(form)) for text in short if text[0] != "0"}
    fitting = {text: new for text, new in padded.items() if new[:2] in starts}
    if len(fitting) < 0.6 * len(padded):
        return {}
    return padded if len(fitting) >= 2 else {text: new for text, new in fitting.items() if new in column.counts}


def fix_punctuation(draft: Draft, name: str) -> None:
    """In a messy table, put back a mark that was dropped from, or slipped within, a value of a fixed layout."""
    column = draft.table[name]
    top, held = max(column.memo(outlines).items(), key=itemgetter(1), default=("", 0))
    marks = [mark for mark in dict.fromkeys(top) if not mark.isalnum()]
    if not draft.is_messy or held < 0.6 or len(marks) < 2 or "9" not in top or len(column.memo(masks)) > _MOST_MASKS:
        return
    mapping: dict[str, str] = {}
    for form, texts in column.memo(masks).items():
        if len(form) <= _LONGEST and outline(form) != top and column.memo(outlines).get(outline(form), 0) <= 0.03:
            # Only a bracket or a space is put back: a sign or a point may never have been there.
            spots = [(at, mark) for mark in marks if mark in "(), " for at in range(len(form) + 1)]
            edits = [partial(_inserted, at, mark) for at, mark in spots]
            edits += [partial(_swapped, at) for at in range(len(form) - 1) if not form[at : at + 2].isalnum()]
            fitting = [edit for edit in edits if outline(edit(form)) == top]
            if len(fitting) == 1:
                mapping |= {text: fitting[0](text) for text in texts}
    draft.remap(name, mapping)


def fix_shapes(draft: Draft, name: str) -> None:
    column = draft.table[name]
    if share(re.compile("[0-9]").search, column.memo(sample)) < 0.6 or not (main := column.memo(_main_masks)):
        return
    if column.memo(layouts) and not draft.is_messy:
        return
    dates = {text for texts in column.memo(layouts).values() for text in texts}
    top = max(main, key=main.__getitem__)
    rigid = main[top] >= 0.6 * column.memo(filled)
    mapping = {}
    for form, values in column.memo(masks).items():
        if form == top or len(form) > _LONGEST or "9" not in form or (PLAIN.fullmatch(form) and PLAIN.fullmatch(top)):
            continue
        texts = [text for text in values if text not in dates and "://" not in text]
        edits = _edits(form, [top] if form in main else main) if draft.is_messy and not PLAIN.fullmatch(form) else []
        # A mask that many cells share is a second kind of code, not a slip.
        rare = rigid and cells_with(column, texts) <= 0.04 * main[top] + 1
        for text in texts if edits else ():
            options = {edit(text) for edit in edits}
            options = {new for new in options if column.counts[new] > column.counts[text]} or (
                options if rare else set()
            )
            if len(options) == 1:
                mapping[text] = options.pop()
        if rigid and top.count("9") >= 3 and len(_PUNCTUATION.sub("", form)) == len(_PUNCTUATION.sub("", top)):
            mapping |= {text: new for text in texts if (new := _relaid(text, top))}
    draft.remap(name, mapping | _lost_zeros(column, main))
