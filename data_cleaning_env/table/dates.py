"""Dates in text."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

# Names are English whatever the locale, so that a recipe gives the same result on every machine.
MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_MONTH = "|".join([*MONTHS, "Sept", *_MONTH_NUMBERS])
_READ = {
    "Y": "(?P<Y>[0-9]{4})",
    "y": "(?P<y>[0-9]{2})",
    "m": "(?P<m>1[0-2]|0?[1-9])",
    "b": f"(?P<b>{_MONTH})",
    "B": f"(?P<b>{_MONTH})",
    "d": "(?P<d>3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?",
    "H": "(?P<H>2[0-3]|[01]?[0-9])",
    "I": "(?P<I>1[0-2]|0?[1-9])",
    "M": "(?P<M>[0-5][0-9])",
    "S": "(?P<S>[0-5][0-9])",
    "p": r"(?P<p>[ap])\.?m\.?",
}
_WRITE: dict[str, Callable[[datetime], str]] = {
    "Y": lambda when: f"{when.year:04}",
    "y": lambda when: f"{when.year % 100:02}",
    "m": lambda when: f"{when.month:02}",
    "b": lambda when: MONTHS[when.month - 1][:3],
    "B": lambda when: MONTHS[when.month - 1],
    "d": lambda when: f"{when.day:02}",
    "H": lambda when: f"{when.hour:02}",
    "I": lambda when: f"{when.hour % 12 or 12:02}",
    "M": lambda when: f"{when.minute:02}",
    "S": lambda when: f"{when.second:02}",
    "p": lambda when: "AM" if when.hour < 12 else "PM",
}
_CODE = re.compile("%(.?)", re.DOTALL)
_PIVOT = 69  # two-digit years follow POSIX: 69 is 1969 and 68 is 2068


class DateFormat:
    """A strftime-style format. Unlike `strptime` it takes no process-wide lock and ignores the locale."""

    def __init__(self, text: str) -> None:
        self._parts = _CODE.split(text)
        codes = self._parts[1::2]
        if not codes or not _READ.keys() >= set(codes) or len({_READ[code] for code in codes}) < len(codes):
            raise ValueError(f"a format uses one or more of {' '.join('%' + code for code in _READ)}, each once")
        pieces = [_READ[part] if at % 2 else re.escape(part) for at, part in enumerate(self._parts)]
        self._match = re.compile("".join(pieces), re.IGNORECASE | re.ASCII).fullmatch

    def read(self, text: str) -> datetime | None:
        match = self._match(text.strip())
        if not match:
            return None
        got = match.groupdict()
        year = int(got.get("Y", 1900))
        if "y" in got:
            year = int(got["y"]) + (1900 if int(got["y"]) >= _PIVOT else 2000)
        month = _MONTH_NUMBERS[got["b"][:3].lower()] if "b" in got else int(got.get("m", 1))
        hour = int(got["I"]) % 12 + 12 * (got.get("p") in ("p", "P")) if "I" in got else int(got.get("H", 0))
        try:
            return datetime(year, month, int(got.get("d", 1)), hour, int(got.get("M", 0)), int(got.get("S", 0)))
        except ValueError:
            return None

    def write(self, when: datetime) -> str:
        return "".join([_WRITE[part](when) if at % 2 else part for at, part in enumerate(self._parts)])


date_format = lru_cache(maxsize=256)(DateFormat)
ISO = "%Y-%m-%d"
