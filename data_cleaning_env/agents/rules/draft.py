"""The agent's own copy of the table, with the actions that led to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from data_cleaning_env.agents.base import Action, action
from data_cleaning_env.errors import InvalidAction, TooLarge
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.operations.registry import WHOLE_TABLE
from data_cleaning_env.table import Table

_EXAMPLES = 3
# Other JSON writers escape accents and add spaces, which can triple the size.
_WIRE_GROWTH = 3


@dataclass(frozen=True)
class Doubt:
    """Cells that look wrong but were left alone. `column` is "" where the doubt is about whole rows."""

    column: str
    reason: str
    count: int
    examples: tuple[str, ...]


def _halves(params: dict[str, Any]) -> list[dict[str, Any]]:
    """The parameters of two actions that share the work of one, or none if it cannot be shared."""
    for field in ("mapping", "values", "rows"):
        if len(whole := params.get(field, ())) > 1:
            items = list(whole.items() if isinstance(whole, dict) else whole)
            middle = len(items) // 2
            return [{**params, field: type(whole)(part)} for part in (items[:middle], items[middle:])]
    return []


class Draft:
    """Each action is tried here with the real operation, so one that is invalid or idle is never played."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.actions: list[Action] = []
        self.doubts: list[Doubt] = []

    def trial(self, name: str, column: str | None = None, /, **params: Any) -> Table:
        """The table as the action would leave it."""
        operation = OPERATIONS[name]
        fields = params if column is None else {**params, "column": column}
        try:
            after = operation.run(self.table, operation.parse(None, fields))
            return after.within(self.table.limits) if isinstance(after, Table) else self.table
        except (InvalidAction, TooLarge):
            return self.table

    def do(self, name: str, column: str | None = None, /, **params: Any) -> None:
        if len(orjson.dumps(params)) * _WIRE_GROWTH > self.table.limits.max_action_bytes:
            for half in _halves(params):
                self.do(name, column, **half)
        elif not (after := self.trial(name, column, **params)).same_as(self.table):
            self.table = after
            move = action(name, column, **params)
            if column is not None and column in WHOLE_TABLE:
                move["params"]["column"] = column
            self.actions.append(move)

    def remap(self, name: str, mapping: Mapping[str, str]) -> None:
        if changes := {old: new for old, new in mapping.items() if old != new}:
            self.do("map_values", name, mapping=changes)

    def write(self, name: str, cells: Mapping[int, str], keys: Sequence[str] = ()) -> None:
        """Put new text at these positions with the most general action that does exactly that."""
        column = self.table[name]
        cells = {at: text for at, text in cells.items() if text != column.values[at]}
        mapping = {column.values[at]: text for at, text in cells.items()}
        if not cells or column.mapped(mapping).values == column.with_cells(cells).values:
            self.remap(name, mapping)
        else:
            self.do("set_cells", name, values={str(self.table.row_ids[at]): text for at, text in cells.items()})

    def doubt(self, name: str, reason: str, values: Iterable[str]) -> None:
        """Report these distinct values of a column, if there are any."""
        if found := list(values):
            counts = self.table[name].counts
            self.doubts.append(Doubt(name, reason, sum(counts[text] for text in found), tuple(found[:_EXAMPLES])))
