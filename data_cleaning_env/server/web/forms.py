"""Each operation's form, derived from its schema."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from data_cleaning_env.operations import OPERATIONS

Schema = Mapping[str, Any]
# The schema calls these strings. The page can offer the table's columns for them.
_COLUMN_WIDGETS = dict.fromkeys(("column", "columns", "other", "key", "keys", "into"), "column") | {
    "operands": "operand"
}
_ROW_FILTERS = ("where", "rows")


def _widget(name: str, schema: Schema, definitions: Schema) -> dict[str, Any]:
    schema = schema.get("anyOf", [schema])[0]
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    kind = schema["type"]
    if "enum" in schema:
        return {"widget": "choice", "options": schema["enum"]}
    if kind == "array":
        return {"widget": "list", "item": _widget(name, schema["items"], definitions)}
    if kind == "object" and "properties" in schema:
        return {"widget": "group", "fields": _fields(schema, definitions)}
    if kind == "object":
        return {"widget": "pairs", "item": _widget("", schema["additionalProperties"], definitions)}
    if kind in ("integer", "number"):
        bounds = {"min": schema.get("minimum"), "max": schema.get("maximum")}
        return {"widget": "number", "step": 1 if kind == "integer" else "any", **bounds}
    return {"widget": "flag" if kind == "boolean" else _COLUMN_WIDGETS.get(name, "text")}


def _fields(schema: Schema, definitions: Schema) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "help": field.get("description", ""),
            "required": name in schema.get("required", ()),
            "default": field.get("default"),
            "narrows": name in _ROW_FILTERS,
            **_widget(name, field, definitions),
        }
        for name, field in schema["properties"].items()
    ]


@cache
def forms() -> dict[str, Any]:
    return {
        name: {"kind": op.kind, "description": op.description, "fields": _fields(op.schema, op.schema.get("$defs", {}))}
        for name, op in OPERATIONS.items()
    }
