"""General actions for a recipe, each kept to the kind of cell that was seen, so that it is safe on another file."""

import re
from collections.abc import Iterable

from data_cleaning_env.agents.base import Action, action

_AROUND = re.compile(r"(\D*)(?:.*\d)?(\D*)", re.DOTALL)
_SPECIAL = re.compile(r"[!-/:-@\[-`{-~]")
_MOST_LABELS = 12


def _matching(name: str, pattern: str, **params: object) -> Action:
    return action(name, None, where=[{"test": "matches", "value": f"^(?:{pattern})$"}], **params)


def plain_numbers(texts: Iterable[str], decimals: int | None) -> list[Action]:
    """Drop the signs and units that these texts have, and no others, from numbers that need no rounding."""
    labels = dict.fromkeys(match.groups() for match in map(_AROUND.fullmatch, texts) if match)
    if len(labels) > _MOST_LABELS:
        return []
    fraction = "[0-9]*" if decimals is None else f"[0-9]{{0,{decimals}}}0*"
    digits = rf"(?:0|[1-9][0-9,'’ ]*)(?:\.{fraction})?"
    pattern = "|".join(digits.join([_SPECIAL.sub(r"\\\g<0>", side) for side in label]) for label in labels)
    return [_matching("parse_numbers", pattern, **({} if decimals is None else {"decimals": decimals}))]


def recased(case: str) -> Action:
    """Title case would spoil McAllen and NYC, so it is only for text in small letters, or long text in capitals."""
    if case == "title":
        return _matching("format_text", r"\P{Lu}+|\P{Ll}{5,}", case=case, trim=False)
    return action("format_text", case=case, trim=False)
