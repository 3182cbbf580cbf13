"""Keeping a spreadsheet from running a cell of a CSV file as a formula."""

import re
from collections.abc import Sequence

_CURRENCY = "[$€£¥₹]?"
# Signed numbers (with a currency or a short unit), phone numbers and runs of dashes can call nothing.
_HARMLESS = re.compile(
    rf"[-+]{_CURRENCY} ?[(.,]?[0-9][-0-9 .,:'()/\u00a0\u202f]*"
    rf"(?:[eE][-+]?[0-9]+|(?:x|ext\.?) ?[0-9]+|°?[A-Za-z]{{0,4}}|%|{_CURRENCY})|[-+]+|[=@]"
).fullmatch
_SIGN = re.compile(r"'*\s*[-+=@]").match
# One search of the joined values rules out most columns.
_ANY_SIGN = re.compile(r"\0['\s]*(?:[+=@]|-(?![0-9][0-9.]*\0))").search


def _needs_mark(text: str) -> bool:
    # Apostrophes already in front are looked past, so that adding one and taking one off are exact inverses.
    return bool(_SIGN(text)) and not _HARMLESS(text.lstrip("'").strip())


def marked(values: Sequence[str]) -> dict[str, str]:
    """Those of the values that would run, each with the apostrophe that makes it text."""
    if not _ANY_SIGN("\0" + "\0".join(values) + "\0"):
        return {}
    return {text: "'" + text for text in filter(_SIGN, values) if _needs_mark(text)}


def unmarked(values: Sequence[str]) -> dict[str, str]:
    """Those of the values that `marked` could have written, each as it was before."""
    if "'" not in "".join(values):
        return {}
    return {text: text[1:] for text in values if text[:1] == "'" and _needs_mark(text)}
