"""Invoices from suppliers."""

from data_cleaning_env.tasks.generated.domains.domain import PAYMENTS, Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet

_COUNTRIES = {
    "Kalahari Freight": "NA",
    "Etosha Minerals": "NA",
    "Brückner GmbH": "DE",
    "Nordlys AS": "NO",
    "Société Lumen": "FR",
    "Maple & Finch": "CA",
    "Tessuti Rinaldi": "IT",
    "Peña Hermanos": "ES",
    "Hoshino Optics": "JP",
    "BlueGum Paper": "AU",
    "Van Houten BV": "NL",
    "Redwood Tools LLC": "US",
}
_STATUSES = {"Paid": "settled|paid in full", "Open": "unpaid|outstanding", "Disputed": "contested|in dispute"}


def build(sheet: Sheet) -> None:
    sheet.serial("invoice_no invoice_id document_no", "INV- AP")
    sheet.person("approver approved_by contact")
    suppliers = sheet.entities(list(_COUNTRIES))
    account = sheet.code("account vendor_code supplier_no", suppliers, "V")
    sheet.fact("supplier vendor", account, suppliers)
    if not sheet.hard:
        sheet.fact("country tax_country", account, each(_COUNTRIES, suppliers))
    issued = sheet.date("issued invoice_date")
    if sheet.medium:
        sheet.formula("due due_date", issued, "add_days", sheet.terms("terms credit_days", (14, 30, 45, 60)))
    net = sheet.number("net net_amount", 100, 1800, 2, sheet.money, most=9000)
    freight = sheet.number("freight carriage", 5, 90, 2, sheet.money)
    gross = sheet.formula("total amount_due", net, "add", freight)
    if sheet.hard:
        sheet.bands("sign_off approval_level", gross, "Clerk Manager Director", (500, 600, 750), (1250, 1500))
        sheet.sources("ledger entered_via", "scan email portal edi")
    status = sheet.choice("status state", _STATUSES)
    sheet.only_when(sheet.choice("paid_by payment_method", PAYMENTS), status, "Paid")


DOMAIN = Domain("invoices", ("supplier invoices", "accounts payable records"), build)
