"""Decimal commas. They belong to how a file was saved, so every agent and recipe gets points instead."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from data_cleaning_env.errors import listing, quoted
from data_cleaning_env.table.column import Column

# One number, with at most a sign, a currency or a short unit around it.
_NUMBER = re.compile(
    r"(?P<before>[-+−( $€£¥₹]{0,4}|(?:[A-Z]{3}|R\$|kr\.?) -?)"
    r"(?P<digits>[0-9](?:[0-9.,'’ \u00a0\u202f]{0,60}[0-9])?)"
    r"(?P<after>[eE][-+]?[0-9]{1,3}|[ \u00a0]?[^0-9,]{0,12})"
).fullmatch
_GROUPS = r"[1-9][0-9]{0,2}(?:[%s'’ \u00a0\u202f][0-9]{3})+"
_COMMA = re.compile(rf"(?:[0-9]+|{_GROUPS % '.'})(?:,[0-9]+)?").fullmatch
_POINT = re.compile(rf"(?:[0-9]+|{_GROUPS % ','})(?:\.[0-9]+)?").fullmatch
_TO_POINT = str.maketrans(",", ".", ".'’ \u00a0\u202f")
_PAIR = re.compile(r"([1-9][0-9]*),([1-9][0-9]*)").fullmatch
_HAS_MARK = re.compile(r"[.,](?<=[0-9].)[0-9]").search
_DIGIT_COMMA = re.compile(r",(?<=[0-9],)[0-9]").search


class Evidence(NamedTuple):
    """A column's distinct numbers, by the decimal mark they can have."""

    comma: list[str]
    point: list[str]
    either: list[str]  # 1,234 and 1.234


def _having(values: Sequence[str], search: Callable[[str], object]) -> Iterable[str]:
    """The values in which `search` finds something. One search of them all rules out most columns."""
    return filter(search, values) if search("\n".join(values)) else ()


def _evidence(values: Iterable[str]) -> Evidence:
    found, other = Evidence([], [], []), 0
    for text in values:
        number = _NUMBER(text.strip())
        if not number:
            other += 1
        else:
            digits = number["digits"]
            comma, point = _COMMA(digits), _POINT(digits)
            if comma and point:
                found.either.append(text)
            elif comma and "," in digits:
                found.comma.append(text)
            elif point:
                found.point.append(text)
            elif comma:
                found.either.append(text)  # 1.234.567, which may as well be a code
            else:
                other += 1
    # Among lists such as 1,2,3 or versions such as 1.2.3, neither mark is a decimal one.
    return found if other * 4 <= sum(map(len, found)) else Evidence([], [], [])


def _could_be_list(text: str) -> bool:
    """Whether the text could name two things by number, as 2,5 could."""
    pair = _PAIR(text)
    return pair is not None and int(pair[1]) < int(pair[2])


def _are_choices(found: Evidence) -> bool:
    """Whether the commas all stand between rising digits, as in a survey's ticked boxes, and not just before a 5."""
    rising = all(len(text) == 3 and _could_be_list(text) for text in found.comma)
    return rising and not found.point and sum(text[-1] != "5" for text in found.comma) >= 3


def _pointed(text: str) -> str:
    number = _NUMBER(text.strip())
    return text.replace(number["digits"], number["digits"].translate(_TO_POINT), 1) if number else text


def with_decimal_points(columns: Sequence[Column], mark: str | None, separator: str, notes: list[str]) -> list[Column]:
    """The columns with points for decimal commas. With no `mark`, the numbers that can be read only one way decide."""
    with_commas = (_evidence(_having(column.distinct, _DIGIT_COMMA)) for column in columns)
    if mark == "." or not (mark or any(found.comma or (found.either and separator == ";") for found in with_commas)):
        return list(columns)
    evidence = [_evidence(_having(column.distinct, _HAS_MARK)) for column in columns]
    votes = {
        "," if len(e.comma) > len(e.point) else "." for e in evidence if (e.comma or e.point) and not _are_choices(e)
    }
    # 1.234 is a thousand only in a file that groups with points elsewhere, as in 1.234,5.
    grouped = any("." in text for found in evidence for text in found.comma)
    result, converted = [], []
    for column, found in zip(columns, evidence, strict=True):
        comma, point, either = found
        texts = comma + either
        if not mark and _are_choices(found) and (votes != {","} or len(comma) > 3):
            texts = []
            if separator != ",":
                notes.append(
                    f"In {quoted(column.name)}, {quoted(comma[0])} may be a decimal number or a list. "
                    "It was read as it is. For numbers, give --decimal ','."
                )
        elif not mark:
            commas = len(comma) > len(point) or (not point and votes == {","})
            if separator == ",":
                # Decimal commas are rare in such a file, so the column must show them itself, beyond doubt.
                commas = votes == {","} and len(comma) > len(either) and not all(map(_could_be_list, comma))
            texts = [text for text in texts if "," in text or (grouped and not point)] if commas else []
            unsure = set(either).difference(texts) if commas or (not votes and separator == ";") else ()
            if unsure:
                notes.append(
                    f"In {quoted(column.name)}, {quoted(min(unsure))} may hold a decimal mark or a thousands mark. "
                    "Such numbers were read as they are. Name the decimal mark with --decimal."
                )
        if texts:
            converted.append(column.name)
        result.append(column.mapped({text: _pointed(text) for text in texts}))
    if converted:
        notes.append(f"Read decimal commas as points in: {listing(converted, 10)}. To keep them: --decimal '.'")
    return result
