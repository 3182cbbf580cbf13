"""Dates in text."""

import re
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
# Fields of: the datetime, its short year, its month's name, its hour on a 12-hour clock, and AM or PM.
_WRITE = {
    "Y": "{0.year:04}",
    "y": "{1:02}",
    "m": "{0.month:02}",
    "b": "{2:.3}",
    "B": "{2}",
    "d": "{0.day:02}",
    "H": "{0.hour:02}",
    "I": "{3:02}",
    "M": "{0.minute:02}",
    "S": "{0.second:02}",
    "p": "{4}",
}
_CODE = re.compile("%(.?)", re.DOTALL)
_PIVOT = 69  # two-digit years follow POSIX: 69 is 1969 and 68 is 2068


def _moment(got: dict[str, str]) -> datetime:
    year = int(got.get("Y", 1900))
    if "y" in got:
        year = int(got["y"]) + (1900 if int(got["y"]) >= _PIVOT else 2000)
    month = _MONTH_NUMBERS[got["b"][:3].lower()] if "b" in got else int(got.get("m", 1))
    hour = int(got["I"]) % 12 + 12 * (got.get("p") in ("p", "P")) if "I" in got else int(got.get("H", 0))
    return datetime(year, month, int(got.get("d", 1)), hour, int(got.get("M", 0)), int(got.get("S", 0)))


class DateFormat:
    """A strftime-style format. Unlike `strptime` it takes no process-wide lock and ignores the locale."""

    def __init__(self, text: str) -> None:
        parts = _CODE.split(text)
        codes = parts[1::2]
        if not codes or not _READ.keys() >= set(codes) or len({_READ[code] for code in codes}) < len(codes):
            raise ValueError(f"a format uses one or more of {' '.join('%' + code for code in _READ)}, each once")
        if "p" in codes and "I" not in codes:
            raise ValueError("%p goes with %I, the hour on a 12-hour clock")
        pieces = [_READ[part] if at % 2 else re.escape(part) for at, part in enumerate(parts)]
        self.fits = re.compile("".join(pieces), re.IGNORECASE | re.ASCII).fullmatch
        fields = [
            _WRITE[part] if at % 2 else part.replace("{", "{{").replace("}", "}}") for at, part in enumerate(parts)
        ]
        self._format = "".join(fields).format
        self._is_day = sorted(codes) == ["Y", "d", "m"]

    def read(self, text: str) -> datetime | None:
        match = self.fits(text.strip())
        try:
            if match and self._is_day:
                return datetime(int(match["Y"]), int(match["m"]), int(match["d"]))
            return match and _moment(match.groupdict())
        except ValueError:
            return None

    def write(self, when: datetime) -> str:
        hour = when.hour
        return self._format(when, when.year % 100, MONTHS[when.month - 1], hour % 12 or 12, "AM" if hour < 12 else "PM")


def mirror(form: str) -> str:
    """The format with day and month exchanged, if a reader could take it either way."""
    return form.translate(str.maketrans("md", "dm")) if form[:2] in ("%m", "%d") and "%m" in form else form


date_format = lru_cache(maxsize=256)(DateFormat)
ISO = "%Y-%m-%d"
