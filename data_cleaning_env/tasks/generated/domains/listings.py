"""Homes to let."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, each
from data_cleaning_env.tasks.generated.rules import Code
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import SQUARE_METRES

_POSTCODES = {
    "Cambridge": "02139",
    "Hoboken": "07030",
    "Providence": "02903",
    "Burlington": "05401",
    "New Haven": "06511",
    "Princeton": "08540",
    "Amherst": "01002",
    "Brooklyn": "11201",
    "Pittsburgh": "15213",
    "Ithaca": "14850",
    "McLean": "22101",
    "Portsmouth": "03801",
}
_KINDS = {"Apartment": "apt|flat", "House": "detached home|hse", "Loft": "warehouse loft|loft conversion"}
_PARKING = {"Garage": "gar.|indoor garage", "Street": "on-street|kerbside", "Driveway": "drive|own driveway"}


def build(sheet: Sheet) -> None:
    sheet.serial("listing_id listing_no ref", "L- MLS")
    sheet.person("agent landlord listed_by")
    sheet.date("listed_on available_from")
    towns = sheet.entities(list(_POSTCODES))
    sheet.fact("zip postcode", sheet.label("town city", towns), each(_POSTCODES, towns), Code("", 5))
    area = sheet.number("area floor_area", 30, 140, 0, SQUARE_METRES, most=600)
    if sheet.medium:
        sheet.bands("size size_class", area, "Compact Family Spacious", (50, 60, 70), (100, 110, 120))
    kind = sheet.choice("type property_type", _KINDS)
    rent = sheet.number("rent base_rent", 700, 3200, 2, sheet.money, most=14000)
    if sheet.hard:
        charges = sheet.tariff("service_charge upkeep", kind, (120, 60, 180), area, "below", (45, 50, 55))
    else:
        charges = sheet.number("service_charge upkeep", 40, 220, 2, sheet.money)
    sheet.formula("monthly_cost total_rent", rent, "add", charges)
    if sheet.hard:
        sheet.sources("feed portal", "direct broker partner import")
    sheet.sometimes(sheet.choice("parking car_space", _PARKING))


DOMAIN = Domain("listings", ("rental listings", "homes to let"), build)
