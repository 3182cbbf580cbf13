"""A web shop's orders."""

from data_cleaning_env.tasks.generated.domains.domain import Domain, add_place, each
from data_cleaning_env.tasks.generated.sheet import Sheet

_PRICES = {
    "USB-C Hub": 34,
    "Desk Lamp": 27,
    "Café Press": 22,
    "Yoga Mat": 19,
    "LED Strip": 14,
    "Wool Blanket": 58,
    "Chef's Knife": 46,
    "Water Bottle": 12,
    "HDMI Cable": 8,
    "Backpack": 64,
    "Crêpe Pan": 31,
    "Wall Clock": 24,
}
_SHIPPING = {"Standard": "std|regular post", "Express": "exp.|fast delivery", "Pickup": "click and collect|collection"}
_COUPONS = {"Welcome": "new customer|first order", "Loyalty": "loyal customer|regulars", "Student": "stud.|university"}


def build(sheet: Sheet) -> None:
    sheet.serial("order_id order_no order_ref", "ORD- SO- W")
    sheet.person("customer buyer customer_name")
    sheet.date("order_date ordered_on placed")
    products = sheet.entities(list(_PRICES))
    sku = sheet.code("sku item_code product_code", products, "SKU- P")
    sheet.fact("product item product_name", sku, products)
    price = sheet.price("unit_price price_each", sku, each(_PRICES, products))
    quantity = sheet.number("quantity qty units", 1, 8, most=120)
    subtotal = sheet.formula("subtotal goods_value line_total", quantity, "multiply", price)
    shipping = sheet.choice("shipping delivery ship_method", _SHIPPING)
    if sheet.hard:
        fee = sheet.tariff("postage handling_fee", shipping, (4.9, 12.5, 1.5), subtotal, "from", (150, 180, 200))
        sheet.formula("total amount_due", subtotal, "add", fee)
        sheet.sources("channel storefront", "web app phone kiosk")
    elif sheet.medium:
        add_place(sheet, "city ship_city", "country country_code")
    if sheet.medium:
        sheet.bands("basket order_size", subtotal, "Small Medium Large", (50, 60, 80), (150, 200, 250))
    sheet.sometimes(sheet.choice("coupon promotion", _COUPONS))


DOMAIN = Domain("orders", ("web shop orders", "customer orders"), build)
