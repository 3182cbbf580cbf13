"""What an agent is."""

from collections.abc import Mapping
from typing import Any, Protocol

Observation = Mapping[str, Any]
Action = dict[str, Any]


class Agent(Protocol):
    """Plays one episode. Observations and actions are the JSON objects of the wire."""

    def act(self, observation: Observation) -> Action: ...


def action(name: str, column: str | None = None, **params: Any) -> Action:
    return {"action_type": name, "column": column, "params": params}
