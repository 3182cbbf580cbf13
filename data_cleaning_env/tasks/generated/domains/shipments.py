"""Freight shipments."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, add_place
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import KILOGRAMS

_MODES = {"Air": "by plane|airfreight", "Road": "truck|lorry", "Sea": "ocean|by ship"}
_HANDLING = {"Fragile": "breakable|frag.", "Chilled": "refrigerated|keep cold", "Hazardous": "hazmat|dangerous goods"}


def build(sheet: Sheet) -> None:
    sheet.serial("shipment_id waybill tracking_no", "SHP- WB")
    sheet.person("consignee recipient")
    add_place(sheet, "destination to_city", "country dest_country")
    shipped = sheet.date("shipped dispatch_date")
    mode = sheet.choice("mode transport", _MODES)
    if sheet.medium:
        transit = sheet.rising_with(sheet.number("transit transit_days", 2, 30), mode)
        sheet.formula("arrival delivery_date", shipped, "add_days", transit)
    net = sheet.number("net_weight cargo_weight", 5, 180, 1, KILOGRAMS, most=950)
    tare = sheet.number("tare packaging", 1, 25, 1, KILOGRAMS)
    gross = sheet.formula("gross_weight total_weight", net, "add", tare)
    if sheet.hard:
        sheet.tariff("booking_fee surcharge", mode, (45, 15, 28), gross, "from", (140, 150, 160))
        sheet.sources("depot booked_at", "north south harbour airport")
    elif sheet.medium:
        sheet.bands("weight_class load_class", gross, "Light Medium Heavy", (50, 60, 75), (120, 150))
    sheet.sometimes(sheet.choice("handling special_care", _HANDLING))


DOMAIN = Domain("shipments", ("freight shipments", "consignments"), build)
