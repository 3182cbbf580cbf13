"""Daily readings from weather stations."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import CELSIUS, KILOMETRES

_BASINS = {
    "Heron Marsh": "Lowland",
    "Col du Lièvre": "Alpine",
    "Old Quarry": "Upland",
    "Gull Point": "Coastal",
    "Peña Alta": "Alpine",
    "Mill Weir": "Lowland",
    "St Anne's Pier": "Coastal",
    "Birch Ridge": "Upland",
    "Grünwald": "Upland",
    "East Lighthouse": "Coastal",
    "Orchard Lane": "Lowland",
    "McLeod Pass": "Alpine",
}
_SKIES = {"Clear": "sunny|cloudless", "Overcast": "cloudy|OVC", "Rain": "showers|rainy", "Fog": "foggy|mist"}
_STATES = {"Working": "OK|operational", "Degraded": "partly working|impaired", "Faulty": "broken|failed"}
_FAULTS = {"Battery": "batt.|flat cell", "Antenna": "aerial|ant.", "Icing": "frozen|iced up"}


def build(sheet: Sheet) -> None:
    sheet.serial("reading_id log_no", "R- LOG")
    sheet.person("technician checked_by observer")
    sheet.date("reading_date logged_on day")
    sites = sheet.entities(list(_BASINS))
    station = sheet.code("station sensor_id", sites, "WS- ST")
    sheet.fact("site location", station, sites)
    sheet.fact("terrain zone", station, each(_BASINS, sites))
    low = sheet.number("min_temp low", -6, 11, 1, CELSIUS)
    high = sheet.number("max_temp high", 12, 27, 1, CELSIUS, most=46)
    swing = sheet.formula("temp_range swing", high, "subtract", low)
    if sheet.medium:
        sheet.bands("stability day_type", swing, "Steady Variable Extreme", (10, 12, 14), (20, 22, 24))
    if sheet.hard:
        state = sheet.choice("condition health", _STATES)
        sheet.only_when(sheet.choice("fault cause", _FAULTS), state, "Faulty")
        sheet.sources("uplink logger", "radio gsm satellite manual")
    else:
        sheet.choice("sky weather", _SKIES)
        sheet.sometimes(sheet.number("visibility sight_range", 1, 20, 1, KILOMETRES, most=80))


DOMAIN = Domain("sensors", ("weather station readings", "sensor logs"), build)
