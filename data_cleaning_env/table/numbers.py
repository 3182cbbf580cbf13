"""Numbers in text: recognising plain ones, reading formatted ones, and writing them back."""

import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

# Bounded digits keep every value, and sums of them, finite as floats.
_PLAIN = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})"
PLAIN = re.compile(_PLAIN)
_SCIENTIFIC = re.compile(rf"{_PLAIN}(?:[eE][-+]?[0-9]{{1,2}})?")
PLAIN_LINES = re.compile(rf"(?:{_PLAIN}\n)*")
WHOLE_LINES = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,39})\n)*")
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)

# A number with grouping marks, a sign or brackets, and a unit or currency on either side.
_FORMATTED = {
    point: re.compile(
        rf"(?P<before>[^0-9]*?)(?P<whole>[1-9][0-9]{{0,2}}(?:[{group} '’\u00a0\u202f][0-9]{{3}}){{1,12}}|[0-9]{{0,40}})"
        rf"(?:[{point}](?P<fraction>[0-9]{{1,40}}))?(?P<after>[^0-9]*)"
    )
    for point, group in ((".", ","), (",", "."))
}
_LONGEST_FORMATTED = 100
_MINUS = "-\u2010\u2011\u2012\u2013\u2014\u2212"
# A minus that stands alone before the number or its currency, and not one that joins a code as in "SKU-5".
_NEGATIVE = re.compile(rf"^\s*[{_MINUS}]|(?<![^\W\d_])[{_MINUS}][^\w\s]?$").search
_BRACKETED = re.compile(r"[^()]*\([^()]*#[^()]*\)[^()]*").fullmatch
# With any of these beside it, the digits are not the whole value.
_QUALIFIED = re.compile("[<>≤≥±¼-¾⅐-⅟]").search
_MAGNITUDE = re.compile(r"[0-9](?:[kKMB]|\s*(?i:bn|mn|thousand|[mb]illion|lakh|crore)s?)(?!\w)").search
# A search holds the GIL, and its memory grows with the lines it has matched.
_AT_ONCE = 2000


def all_match(lines: re.Pattern[str], values: Sequence[str]) -> bool:
    """Whether every value is one line of `lines`. One search over the joined text beats one for each value."""
    if len(values) > _AT_ONCE:
        return all(all_match(lines, values[at : at + _AT_ONCE]) for at in range(0, len(values), _AT_ONCE))
    text = "\n".join(values) + "\n"
    return not values or (text.count("\n") == len(values) and lines.fullmatch(text) is not None)


def plain_numbers(values: Sequence[str]) -> dict[str, float]:
    """Those of the values that are plain numbers, such as -12.5, each with its value."""
    plain = values if all_match(PLAIN_LINES, values) else list(filter(PLAIN.fullmatch, values))
    return dict(zip(plain, map(float, plain), strict=True))


def plain_decimal(text: str) -> Decimal | None:
    return Decimal(text) if PLAIN.fullmatch(text) else None


def scientific_decimal(text: str) -> Decimal | None:
    """A plain number, or one with an exponent. Only for text known to be a number: 1E5 could be a code."""
    return Decimal(text) if _SCIENTIFIC.fullmatch(text) else None


def read_amount(text: str, point: Literal[".", ","] = ".") -> Decimal | None:
    """As `read_number`, but not of text such as "1.5M", whose digits alone would be another amount."""
    return None if len(text) > _LONGEST_FORMATTED or _MAGNITUDE(text) else read_number(text, point)


def read_number(text: str, point: Literal[".", ","] = ".") -> Decimal | None:
    """The one number in text such as "$1,200.50", "(30)" or "12 kg". Units are dropped, not converted."""
    match = _FORMATTED[point].fullmatch(text) if len(text) <= _LONGEST_FORMATTED else None
    if not match or _QUALIFIED(text):
        return None
    before, whole, fraction, after = match.groups("")
    if not (whole or fraction) or (before[-1:] in (".", ",") and not before[-2:-1].isalpha()):
        return None
    if not whole and before[-1:].isalpha():  # the point of "Rs.50" ends the abbreviation
        whole, fraction = fraction, ""
    digits = whole if whole.isdigit() else "".join(filter(str.isdigit, whole))
    negative = (before and (_NEGATIVE(before) or _BRACKETED(f"{before}#{after}"))) or after.strip() in set(_MINUS)
    return Decimal(f"{'-' if negative else ''}{digits or 0}.{fraction}")


def write_number(number: Decimal, decimals: int | None = None) -> str:
    """Plain text with `decimals` places (halves round away from zero), or with no trailing zeros."""
    rounded = number.normalize(EXACT) if decimals is None else number.quantize(_UNITS[decimals], context=EXACT)
    return format(rounded if rounded else abs(rounded), "f")


def written_form(decimals: int | None) -> Callable[[str], object]:
    """A test for numbers, zero or above, that `write_number` would leave as they are."""
    fraction = r"(?:\.[0-9]*[1-9])?" if decimals is None else rf"\.[0-9]{{{decimals}}}" if decimals else ""
    return re.compile(f"(?:0|[1-9][0-9]*){fraction}").fullmatch


MAX_DECIMALS = 12
_UNITS = [Decimal(1).scaleb(-places) for places in range(MAX_DECIMALS + 1)]
