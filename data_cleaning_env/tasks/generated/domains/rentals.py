"""Car hire."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import KILOMETRES

_RATES = {
    "Citroën Berlingo": 52,
    "VW Golf": 48,
    "Škoda Octavia": 55,
    "Fiat Panda": 31,
    "Toyota Yaris": 38,
    "BMW Touring": 96,
    "Renault Mégane": 46,
    "Ford Transit": 78,
    "Kia Sportage": 64,
    "SEAT León": 44,
}
_COVERS = {"Basic": "minimum cover|bas.", "Partial": "part cover|half cover", "Full": "comprehensive|fully covered"}
_DAMAGE = {"Scratch": "scuffed paint|scr.", "Dent": "dented panel|ding", "Windscreen": "windshield|front glass"}


def build(sheet: Sheet) -> None:
    sheet.serial("rental_id agreement_no", "RA- H")
    sheet.person("driver renter")
    cars = sheet.entities(list(_RATES))
    rate = sheet.price("daily_rate day_price", sheet.label("car model vehicle", cars), each(_RATES, cars))
    start = sheet.date("picked_up start_date")
    days = sheet.number("days hire_days", 1, 12, most=60)
    if sheet.medium:
        sheet.formula("returned end_date", start, "add_days", days)
    sheet.formula("hire_cost rental_charge", days, "multiply", rate)
    cover = sheet.choice("cover insurance", _COVERS)
    if sheet.hard:
        sheet.tariff("deposit excess", cover, (900, 450, 100), days, "below", (3, 4))
        sheet.sources("desk branch", "airport station downtown online")
    distance = sheet.number("distance driven", 40, 1200, 0, KILOMETRES, most=6000)
    if sheet.medium:
        sheet.bands("wear usage_class", distance, "Light Normal Heavy", (300, 400), (800, 900, 1000))
    sheet.sometimes(sheet.choice("damage damage_noted", _DAMAGE))


DOMAIN = Domain("rentals", ("car rentals", "vehicle hire agreements"), build)
