"""Everything an agent can do to a table. Importing a family's module registers its operations."""

from data_cleaning_env.operations import cells, control, employee, keyed, look, mini, relations, rows, text, values
from data_cleaning_env.operations.registry import OPERATIONS, Finding, Operation, Params


def _family(*modules: object) -> tuple[str, ...]:
    return tuple(name for module in modules for name, op in OPERATIONS.items() if op.family == vars(module)["__name__"])


EMPLOYEE = _family(employee)
MINI = _family(mini)
REPAIR = _family(look, text, values, relations, keyed, cells, rows, control)
# These three name a column of one classic table, so they mean nothing elsewhere.
_BOUND = ("create_feature", "remove_outliers", "fill_quantity_mean")
GENERAL = REPAIR + tuple(name for name in EMPLOYEE + MINI if name not in _BOUND)

__all__ = ["EMPLOYEE", "GENERAL", "MINI", "OPERATIONS", "REPAIR", "Finding", "Operation", "Params"]
