"""Descriptions of the environment, its tasks and their actions, all derived from the registries."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from data_cleaning_env import ENV_NAME, __version__
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.tasks import TASKS, Task
from data_cleaning_env.wire import ActionFields, ObservationFields

METADATA = {
    "name": ENV_NAME,
    "description": "An agent cleans a dirty table step by step and is graded.",
    "version": __version__,
}
_SHARED = ("where", "rows")


def _signature(name: str) -> str:
    fields = OPERATIONS[name].params.model_fields
    arguments = sorted(fields, key=lambda field: not fields[field].is_required())
    listed = ", ".join(field if fields[field].is_required() else f"{field}?" for field in arguments)
    return f"{name}({listed}): {OPERATIONS[name].description}"


def _compact(schema: Any) -> Any:
    """A schema without the titles and null defaults that only repeat its names."""
    if isinstance(schema, dict):
        return {key: _compact(part) for key, part in schema.items() if key != "title" and part is not None}
    return list(map(_compact, schema)) if isinstance(schema, list) else schema


def action_schema(names: Iterable[str]) -> dict[str, Any]:
    """The action's schema. `$defs` has each operation's parameters, of which `column` may stand outside `params`."""
    schema, names = ActionFields.model_json_schema(), list(names)
    definitions: dict[str, Any] = {}
    for name in names:
        own = OPERATIONS[name].schema
        fields = {field: _compact(part) for field, part in own.get("properties", {}).items()}
        # Some trainers show a model this schema on every turn, so what many operations share is written once.
        for shared in filter(fields.__contains__, _SHARED):
            definitions[shared], fields[shared] = fields[shared], {"$ref": f"#/$defs/{shared}"}
        required = {"required": own["required"]} if "required" in own else {}
        definitions[name] = {"type": "object", "properties": fields, **required, "additionalProperties": False}
        definitions |= _compact(own.get("$defs", {}))
    schema["properties"]["action_type"]["enum"] = names
    schema["description"] = "\n".join([schema["description"], *map(_signature, names)])
    schema["examples"] = [example for example in schema["examples"] if example["action_type"] in names]
    return {**schema, "$defs": definitions}


@cache
def schemas() -> dict[str, Any]:
    observation = ObservationFields.model_json_schema()
    state = {**observation, "title": "DataCleaningState"}
    return {"action": action_schema(OPERATIONS), "observation": observation, "state": state}


def describe_task(task: Task) -> dict[str, Any]:
    return {
        "id": task.id,
        "family": task.family,
        "difficulty": task.difficulty,
        "description": task.description,
        "max_steps": task.max_steps,
        "grader": task.grader,
        "reset_options": task.options,
        "operations": task.operations,
        "action_schema": action_schema(task.operations),
    }


@cache
def task_list() -> dict[str, Any]:
    return {"tasks": [describe_task(task) for task in TASKS.values()]}
