"""Units of measure, and the other units that people record the same quantity in."""

from typing import NamedTuple


class Other(NamedTuple):
    """A value in this unit is `factor` times the value in the right one, plus `offset`."""

    symbol: str
    factor: float
    # Decimal places beyond the column's own: enough for the conversion back to be exact.
    places: int
    offset: int = 0


class Unit(NamedTuple):
    name: str
    # Ways to write a number with its unit.
    labels: tuple[str, ...]
    others: tuple[Other, ...] = ()
    # The name of a smaller unit, and how many of it make one.
    smaller: tuple[str, int] | None = None


CURRENCIES = (
    Unit("dollars", ("${}", "USD {}", "{} USD"), smaller=("cents", 100)),
    Unit("euros", ("€{}", "EUR {}", "{} €"), smaller=("cents", 100)),
    Unit("GBP", ("£{}", "GBP {}"), smaller=("pence", 100)),
)
KILOGRAMS = Unit("kg", ("{} kg", "{}kg"), (Other("lb", 2.20462262, 1), Other("g", 1000, -3)), ("grams", 1000))
KILOMETRES = Unit("km", ("{} km", "{}km"), (Other("mi", 0.62137119, 2),), ("metres", 1000))
CELSIUS = Unit("°C", ("{} °C", "{}C"), (Other("°F", 1.8, 1, 32), Other("F", 1.8, 1, 32)))
SQUARE_METRES = Unit("square metres", ("{} sqm", "{} m²"), (Other("sq ft", 10.7639104, 0),))
HOURS = Unit("hours", ("{} h", "{} hrs"), (Other("min", 60, -1),), ("minutes", 60))
KILOWATT_HOURS = Unit("kWh", ("{} kWh",), (Other("MWh", 0.001, 3), Other("Wh", 1000, -3)), ("Wh", 1000))
