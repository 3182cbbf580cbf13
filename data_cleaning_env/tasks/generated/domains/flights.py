"""Flight bookings."""

from data_cleaning_env.tasks.generated.domains.domain import COUNTRIES, Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import KILOGRAMS

_CITIES = {
    "WDH": "Windhoek",
    "WVB": "Walvis Bay",
    "ZRH": "Zürich",
    "GRU": "São Paulo",
    "YUL": "Montréal",
    "NBO": "Nairobi",
    "KIX": "Osaka",
    "BGO": "Bergen",
    "ORD": "Chicago",
    "DUS": "Düsseldorf",
    "GIG": "Rio de Janeiro",
}
_CABINS = {"Economy": "coach|econ", "Business": "biz|business class", "First": "1st|first class"}
_MEALS = {"Vegetarian": "veggie|meat-free", "Kosher": "KSML|kosher meal", "Child": "kids meal|CHML"}


def build(sheet: Sheet) -> None:
    sheet.serial("booking_id ticket_no", "TK BK-")
    sheet.person("passenger traveller")
    airports = sheet.entities(list(_CITIES))
    airport, cities = sheet.label("airport to_airport", airports), each(_CITIES, airports)
    sheet.fact("city destination", airport, cities)
    if not sheet.hard:
        sheet.fact("country country_code", airport, each(COUNTRIES, cities))
    outbound = sheet.date("departure outbound")
    if sheet.medium:
        nights = sheet.number("nights stay", 2, 21)
        sheet.formula("return inbound", outbound, "add_days", nights)
    cabin = sheet.choice("cabin travel_class", _CABINS)
    fare = sheet.rising_with(sheet.number("fare base_fare", 90, 1400, 2, sheet.money, most=7500), cabin)
    if sheet.hard:
        tax = sheet.tariff("duty taxes", cabin, (26, 78, 140), nights, "below", (5, 7))
    else:
        tax = sheet.number("duty taxes", 15, 140, 2, sheet.money)
    sheet.formula("total ticket_price", fare, "add", tax)
    if sheet.hard:
        sheet.sources("sold_by outlet", "website agency counter app")
    if sheet.medium:
        sheet.sometimes(sheet.number("baggage bag_weight", 6, 32, 1, KILOGRAMS))
    else:
        sheet.sometimes(sheet.choice("meal special_meal", _MEALS))


DOMAIN = Domain("flights", ("flight bookings", "airline tickets"), build)
