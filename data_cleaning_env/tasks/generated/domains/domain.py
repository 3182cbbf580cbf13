"""What a domain is, and the columns that several of them share."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from data_cleaning_env.tasks.generated.sheet import Sheet

T = TypeVar("T")


class Domain(NamedTuple):
    """`build` adds an id first, and at least a person, a choice and a date. `subjects` name the rows in the brief."""

    name: str
    subjects: tuple[str, ...]
    build: Callable[[Sheet], None]


def each(facts: Mapping[str, T], entities: Sequence[str]) -> list[T]:
    return list(map(facts.__getitem__, entities))


COUNTRIES = {
    "Windhoek": "NA",
    "Walvis Bay": "NA",
    "São Paulo": "BR",
    "Zürich": "CH",
    "Malmö": "SE",
    "Montréal": "CA",
    "Toronto": "CA",
    "Nairobi": "KE",
    "Osaka": "JP",
    "Rotterdam": "NL",
    "Bergen": "NO",
    "Rio de Janeiro": "BR",
    "Chicago": "US",
    "Düsseldorf": "DE",
}
PAYMENTS = {
    "Card": "credit card|Visa card|CC",
    "Cash": "notes and coins|paid in cash",
    "Transfer": "bank wire|wire|xfer",
}


def add_place(sheet: Sheet, city_names: str, country_names: str) -> None:
    cities = sheet.entities(list(COUNTRIES))
    sheet.fact(country_names, sheet.label(city_names, cities), each(COUNTRIES, cities))
