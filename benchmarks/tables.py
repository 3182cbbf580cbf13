"""A wide, dirty table of any length, and ten steps that clean it."""

import csv
import io
from datetime import date, timedelta
from random import Random

from data_cleaning_env.agents.base import action

RECIPE = [
    action("format_text", "customer", case="title"),
    action("format_text", "country", case="upper"),
    action("map_values", "status", mapping={"shipd": "shipped", "N/A": ""}),
    action("replace", "phone", pattern=r"[^0-9]+", replacement=""),
    action("parse_numbers", "price", decimals=2),
    action("parse_dates", "ordered", formats=["%d/%m/%Y"]),
    action("rescale", "weight", factor=0.001, decimals=3, where={"test": "matches", "value": " g$"}),
    action("fill_from_key", "city", keys=["postcode"]),
    action("derive", "total", operator="multiply", operands=["quantity", "price"], decimals=2, where={"test": "blank"}),
    action("remove_duplicates"),
]


def orders(rows: int, seed: int) -> str:
    """CSV text with 20 columns. About a tenth of the cells in ten of them are dirty, and one row in 100 repeats."""
    random = Random(seed)
    pick, number = random.choice, random.randrange

    def word() -> str:
        return "".join(pick("bdfgklmnprstv") + pick("aeiou") for _ in range(number(2, 5))).title()

    def mostly(clean: str, dirty: str) -> str:
        return dirty if random.random() < 0.1 else clean

    names, towns = [word() for _ in range(400)], [word() for _ in range(300)]

    def record(at: int) -> dict[str, str]:
        name, town, quantity, cents = f"{pick(names)} {pick(names)}", number(300), number(1, 20), number(100, 200_000)
        day, grams, phone = date(2020, 1, 1) + timedelta(number(1500)), number(50, 30_000), str(number(10**9, 10**10))
        country, status = pick(["DE", "FR", "GB", "NA", "US"]), pick(["open", "shipped", "returned"])
        return {
            "order_id": f"{at:08}",
            "customer": mostly(name, f" {name.lower()}  "),
            "email": f"{name.replace(' ', '.').lower()}@example.com",
            "phone": mostly(phone, f"({phone[:3]}) {phone[3:]}"),
            "postcode": f"{town * 37:05}",
            "city": mostly(towns[town], ""),
            "country": mostly(country, country.lower()),
            "status": mostly(status, "shipd" if status == "shipped" else "N/A"),
            "ordered": mostly(day.isoformat(), day.strftime("%d/%m/%Y")),
            "quantity": str(quantity),
            "price": mostly(f"{cents / 100:.2f}", f"${cents / 100:,.2f}"),
            "total": mostly(f"{quantity * cents / 100:.2f}", ""),
            "weight": mostly(f"{grams / 1000:.3f}", f"{grams} g"),
            "sku": f"SKU-{number(5000):04}",
            "channel": pick(["web", "store", "phone"]),
            "gift": pick(["yes", "no"]),
            "rating": str(number(1, 6)),
            "discount": pick(["0", "0.05", "0.1"]),
            "clerk": pick(names),
            "note": pick(["", "", "leave at door", "call first, then ring"]),
        }

    records = [record(at) for at in range(rows - rows // 100)]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records + random.sample(records, rows // 100))
    return out.getvalue()
