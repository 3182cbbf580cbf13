"""Operations as the tools of a language model: what a call means, and what it answers."""

from collections.abc import Mapping
from typing import Any

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.tasks import CLASSIC


def describe_tool(name: str) -> dict[str, Any]:
    """An operation as an MCP tool."""
    operation = OPERATIONS[name]
    schema = {key: part for key, part in operation.schema.items() if key not in ("title", "description")}
    # Even a look spends a step, so no operation is marked read-only.
    hints = {"destructiveHint": operation.kind != "look", "openWorldHint": False}
    return {"name": name, "description": operation.description, "inputSchema": schema, "annotations": hints}


def tool_action(name: str, arguments: Mapping[str, Any]) -> Action:
    """The action that a tool call stands for. Wrong arguments make an invalid move, as they do in any interface."""
    params = dict(arguments)
    column = params.pop("column") if isinstance(params.get("column"), str) else None
    return {"action_type": name, "column": column, "params": params}


def tool_text(observation: Observation) -> str:
    """What the last step did. It stays in the model's context, so it repeats neither the brief nor the table.

    It never holds the step's reward: a dense one would tell the model which guesses match the hidden truth.
    """
    error, result = observation["error"], observation["metadata"].get("result")
    lines = [f"Invalid action. {error}" if error else result["text"] if result else "Applied."]
    if observation["done"]:
        return "\n".join([*lines, f"Done, with score {observation['score']:.4g}."])
    # A classic task ends when its list is empty, and one repair can add to the list.
    if observation["task"] in CLASSIC:
        lines.append("Issues: " + " ".join([issue["description"] for issue in observation["pending_issues"]]))
    return "\n".join([*lines, f"{observation['steps_remaining']} steps left."])
