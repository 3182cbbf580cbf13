"""The floor: agents that understand nothing."""

from random import Random
from typing import Any

from data_cleaning_env.agents.base import Action, Observation, action
from data_cleaning_env.operations import OPERATIONS

_PATTERNS = (r"\s+", r"[^0-9.]", r"^(\S+) (.*)$", r"^0+", r"[aeiou]")
_DATE_FORMATS = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y")


class NoopAgent:
    """Changes nothing. Classic tasks have no submit, so there it is an invalid move until the budget ends."""

    def act(self, observation: Observation) -> Action:
        return action("submit")


class RandomAgent:
    """Picks any allowed operation, and fills its parameters at random from its schema and the visible rows."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def act(self, observation: Observation) -> Action:
        name = self._random.choice(observation["metadata"]["valid_operations"])
        schema = OPERATIONS[name].schema
        params = {
            field: self._value(field, spec, observation)
            for field, spec in schema["properties"].items()
            if field in schema.get("required", ()) or "enum" in spec or (name, field) in _NEEDED
        }
        return action(name, params.pop("column", None), **params)

    def _value(self, field: str, spec: dict[str, Any], observation: Observation) -> Any:
        choose = self._random.choice
        columns = [column["name"] for column in observation["columns"]]
        texts = ["" if cell is None else str(cell) for row in observation["data_preview"] for cell in row.values()]
        if "enum" in spec:
            return choose(spec["enum"])
        options: dict[str, list[Any]] = {
            "keys": [[name] for name in columns],
            "operands": [[choose(columns), choose(columns)]],
            "into": [[choose(columns), choose(columns)]],
            "mapping": [{choose(texts or [""]): choose(texts or [""])}],
            "pattern": list(_PATTERNS),
            "formats": [[format] for format in _DATE_FORMATS],
            "factor": [0.01, 0.1, 10, 100],
            "rows": [[self._random.randint(1, max(1, observation["total_rows"]))]],
            "value": texts or [""],
        }
        return choose(options.get(field, columns))


# Optional parameters without which an operation does nothing.
_NEEDED = {("set_cells", "rows"), ("set_cells", "value"), ("delete_rows", "rows"), ("rescale", "factor")}
