"""People's names written in two orders."""

import re

from data_cleaning_env.agents.rules.draft import Draft
from data_cleaning_env.agents.rules.stats import sample, share, spread

_WORD = r"[^\W\d_][\w'’-]*"
_SURNAME_FIRST = re.compile(rf"({_WORD}(?: {_WORD}){{0,2}}), ({_WORD})").fullmatch
_GIVEN_FIRST = re.compile(rf"({_WORD}) ({_WORD}(?: {_WORD}){{0,2}})").fullmatch


def unify_name_order(draft: Draft, name: str) -> None:
    """Turn "Okafor, Ada" into "Ada Okafor" or back, if the two kinds of value are made of the same names."""
    column = draft.table[name]
    cells = column.memo(sample)
    inverted, direct = share(_SURNAME_FIRST, cells), share(_GIVEN_FIRST, cells)
    if not (inverted and direct and inverted + direct >= 0.8):
        return
    turned = {text: (match[2], match[1]) for text in column.distinct if (match := _SURNAME_FIRST(text))}
    straight = {text: (match[1], match[2]) for text in column.distinct if (match := _GIVEN_FIRST(text))}
    usual, odd = (straight, turned) if direct >= inverted else (turned, straight)
    given, family = (set(part) for part in zip(*usual.values(), strict=True))
    parts = spread(list(odd.values()))
    alike = share(lambda pair: pair[0] in given, parts), share(lambda pair: pair[1] in family, parts)
    if min(alike) >= 0.25 and sum(alike) >= 0.8 and (draft.is_messy or len(odd) >= 3):
        layout = "{0} {1}" if usual is straight else "{1}, {0}"
        draft.remap(name, {text: layout.format(*pair) for text, pair in odd.items()})
