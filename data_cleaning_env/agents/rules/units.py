"""Units of measure: their spellings and their sizes."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    """`zero` is the reading at the quantity's own zero, which only temperatures need."""

    quantity: str
    size: Decimal
    zero: Decimal = Decimal(0)

    def convert(self, number: Decimal, target: "Unit") -> Decimal:
        return (number - self.zero) * self.size / target.size + target.zero


_SIZES = {
    "mass": {
        "mg milligram": "0.001",
        "g gr gram gramme": "1",
        "kg kilo kilogram": "1000",
        "t tonne": "1000000",
        "oz ounce": "28.349523125",
        "lb pound": "453.59237",
    },
    "length": {
        "mm millimeter millimetre": "0.001",
        "cm centimeter centimetre": "0.01",
        "m meter metre": "1",
        "km kilometer kilometre": "1000",
        "in inch inches": "0.0254",
        "ft foot feet": "0.3048",
        "yd yard": "0.9144",
        "mi mile": "1609.344",
        "nmi": "1852",
    },
    "area": {"m2 m² sqm": "1", "ft2 ft² sqft": "0.09290304", "ha hectare": "10000", "acre": "4046.8564224"},
    "volume": {"ml milliliter millilitre": "0.001", "cl": "0.01", "l liter litre": "1", "gal gallon": "3.785411784"},
    "time": {
        "ms": "0.001",
        "s sec second": "1",
        "min minute": "60",
        "h hr hour": "3600",
        "day": "86400",
        "wk week": "604800",
    },
    "age": {"y yr year": "12", "mo month": "1"},
    "speed": {"km/h kph kmh": "1", "mph": "1.609344", "m/s": "3.6", "kn knot": "1.852"},
    "pressure": {"pa": "1", "hpa mbar": "100", "kpa": "1000", "bar": "100000", "psi": "6894.757"},
    "energy": {"wh": "1", "kwh": "1000", "mwh": "1000000"},
    "share": {"% pct percent": "1"},
    "dollars": {"$ us$ usd dollar": "1"},
    "euros": {"€ eur euro": "1"},
    "pounds": {"£ gbp": "1"},
    "yen": {"¥ jpy": "1"},
    "rupees": {"₹ rs inr": "1"},
    "francs": {"chf": "1"},
}
MONEY = ("dollars", "euros", "pounds", "yen", "rupees", "francs")
_UNITS = {
    spelling: Unit(quantity, Decimal(size))
    for quantity, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
CELSIUS = Unit("temperature", Decimal(9))
_UNITS |= dict.fromkeys(("c", "°c", "degc", "celsius"), CELSIUS)
_UNITS |= dict.fromkeys(("f", "°f", "degf", "fahrenheit"), Unit("temperature", Decimal(5), Decimal(32)))


def unit_named(text: str) -> Unit | None:
    """The unit that text such as "Lbs." or "sq ft" spells."""
    word = text.lower().replace(".", "").replace(" ", "")
    return _UNITS.get(word) or (_UNITS.get(word[:-1]) if word.endswith("s") and len(word) > 2 else None)


def kindred(unit: Unit) -> list[Unit]:
    """Every unit of the same quantity, this one first."""
    return list(dict.fromkeys([unit, *(other for other in _UNITS.values() if other.quantity == unit.quantity)]))
