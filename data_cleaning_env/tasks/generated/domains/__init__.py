"""The subjects that tables are about, and the splits that show them."""

from data_cleaning_env.tasks.generated.domains import (
    clinic,
    energy,
    flights,
    invoices,
    listings,
    orders,
    rentals,
    sensors,
    shipments,
    staff,
)
from data_cleaning_env.tasks.generated.domains.domain import Domain
from data_cleaning_env.tasks.request import Split

_TRAINED = tuple(module.DOMAIN for module in (orders, staff, invoices, clinic, shipments, sensors, listings))
_HELD_OUT = tuple(module.DOMAIN for module in (flights, energy, rentals))
SPLITS: dict[Split, tuple[Domain, ...]] = {"train": _TRAINED, "validation": _TRAINED, "test": _TRAINED + _HELD_OUT}
