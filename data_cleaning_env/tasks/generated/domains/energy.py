"""Electricity bills."""

from data_cleaning_env.tasks.generated.domains.domain import PAYMENTS, Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import KILOWATT_HOURS

_RATES = {
    "Eco Saver": 0.21,
    "Night Owl": 0.17,
    "FlexiPlan": 0.29,
    "Fixed Term": 0.26,
    "Solar Plus": 0.19,
    "EV Charge": 0.15,
    "Pay As You Go": 0.34,
    "Énergie Verte": 0.31,
    "Weekender": 0.24,
}
_PREMISES = {"Residential": "household|domestic", "Commercial": "shop or office|comm.", "Farm": "agricultural|agri"}


def build(sheet: Sheet) -> None:
    sheet.serial("bill_no statement_id", "EB- B")
    sheet.person("account_holder customer")
    sheet.date("read_on billed_on")
    plans = sheet.entities(list(_RATES))
    code = sheet.code("plan_code rate_code", plans, "T PL-")
    sheet.fact("plan plan_name", code, plans)
    rate = sheet.price("unit_rate price_per_kwh", code, each(_RATES, plans))
    usage = sheet.number("usage consumption", 90, 900, 0, KILOWATT_HOURS, most=8000)
    cost = sheet.formula("energy_cost usage_charge", usage, "multiply", rate)
    if sheet.medium:
        sheet.bands("usage_band demand", usage, "Low Typical High", (250, 300, 350), (600, 700))
    premises = sheet.choice("premises customer_type", _PREMISES)
    if sheet.hard:
        standing = sheet.tariff("standing_charge fixed_fee", premises, (11, 32, 21), usage, "below", (200, 250, 300))
        sheet.formula("bill_total amount_due", cost, "add", standing)
        sheet.sources("read_by meter_feed", "smart visit customer estimate")
    sheet.sometimes(sheet.choice("paid_by payment", PAYMENTS))


DOMAIN = Domain("energy", ("electricity bills", "energy statements"), build)
