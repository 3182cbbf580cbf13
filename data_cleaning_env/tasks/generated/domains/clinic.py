"""Visits to a clinic."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, each
from data_cleaning_env.tasks.generated.sheet import Sheet
from data_cleaning_env.tasks.generated.units import CELSIUS, KILOGRAMS

_FEES = {
    "Annual Check-up": 120,
    "Chest X-ray": 160,
    "Blood Panel": 85,
    "ECG": 110,
    "Flu Vaccination": 70,
    "MRI Scan": 540,
    "Physiotherapy": 95,
    "Eye Exam": 90,
    "Allergy Test": 140,
    "Ultrasound": 210,
    "Wound Care": 75,
}
_COVERS = {"Private": "priv.|private plan", "Public": "state scheme|government", "Employer": "company plan|workplace"}
_SMOKING = {"Never": "never smoked|lifelong non-smoker", "Former": "ex-smoker|quit", "Current": "smokes daily|smokes"}


def build(sheet: Sheet) -> None:
    sheet.serial("visit_id encounter_no visit_no", "V- ENC")
    sheet.person("patient patient_name")
    sheet.date("visit_date seen_on")
    services = sheet.entities(list(_FEES))
    code = sheet.code("service_code billing_code", services, "S PRC-")
    sheet.fact("service procedure", code, services)
    fee = sheet.price("fee charge", code, each(_FEES, services))
    cover = sheet.choice("cover insurance", _COVERS)
    if sheet.hard:
        paid = sheet.tariff("copay patient_share", cover, (10, 25, 18), fee, "below", (90, 100))
        sheet.sources("booked_via intake", "desk phone portal referral")
    else:
        paid = sheet.number("copay patient_share", 5, 40, 2, sheet.money)
    sheet.formula("claim insurer_share", fee, "subtract", paid)
    if sheet.medium:
        weight = sheet.number("weight body_weight", 45, 105, 1, KILOGRAMS, most=230)
        sheet.bands("dose_band dosing", weight, "Reduced Standard Raised", (55, 60, 65), (85, 90, 95))
        sheet.sometimes(sheet.number("temperature body_temp", 36, 39, 1, CELSIUS))
    else:
        sheet.sometimes(sheet.choice("smoker smoking", _SMOKING))


DOMAIN = Domain("clinic", ("clinic visits", "outpatient visits"), build)
