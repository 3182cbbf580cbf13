"""Shifts worked by staff, and their pay."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import HOURS, KILOMETRES

_DEPARTMENTS = {
    "Cashier": "Retail",
    "Stock Clerk": "Warehouse",
    "Forklift Driver": "Warehouse",
    "IT Technician": "Support",
    "Receptionist": "Support",
    "Pâtissier": "Kitchen",
    "Sous Chef": "Kitchen",
    "Floor Manager": "Retail",
    "HR Assistant": "Office",
    "Bookkeeper": "Office",
    "Security Guard": "Facilities",
    "Electrician": "Facilities",
}
_RATES = dict(zip(_DEPARTMENTS, (15, 16, 19, 27, 17, 22, 24, 29, 21, 25, 18, 32), strict=True))
_SHIFTS = {"Morning": "AM shift|morn.", "Evening": "eve|evening shift", "Night": "overnight|graveyard"}
_CONTRACTS = {"Full-time": "FT|full timer", "Part-time": "PT|part timer", "Temporary": "temp|short-term"}


def build(sheet: Sheet) -> None:
    sheet.serial("timesheet_id entry_no shift_id", "TS- SH")
    sheet.person("employee staff_member worker")
    sheet.date("work_date shift_date worked_on")
    jobs = sheet.entities(list(_RATES))
    job = sheet.label("job_title role position", jobs)
    sheet.fact("department team", job, each(_DEPARTMENTS, jobs))
    rate = sheet.price("hourly_rate pay_rate", job, each(_RATES, jobs))
    hours = sheet.number("hours hours_worked", 3, 10, unit=HOURS, most=24)
    pay = sheet.formula("base_pay wages", hours, "multiply", rate)
    shift = sheet.choice("shift shift_type", _SHIFTS)
    if sheet.hard:
        allowance = sheet.tariff("allowance shift_bonus", shift, (5, 12, 30), hours, "below", (5, 6))
        sheet.formula("gross_pay total_pay", pay, "add", allowance)
        sheet.sources("clocked_by time_system", "badge tablet portal paper")
    if sheet.medium:
        sheet.bands("length shift_length", hours, "Short Normal Extended", (5, 6), (9, 10))
    if sheet.medium and not sheet.hard:
        sheet.choice("contract employment", _CONTRACTS)
    sheet.sometimes(sheet.number("travel commute", 2, 45, 1, KILOMETRES))


DOMAIN = Domain("staff", ("staff timesheets", "shift records"), build)
