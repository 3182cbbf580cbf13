"""Operations as methods. TRL makes a tool's schema from a method's signature and its Google-style docstring."""

from collections.abc import Callable, Sequence
from functools import reduce
from inspect import Parameter, Signature
from operator import or_
from typing import Any, Literal

import orjson

from data_cleaning_env.agents.llm.manual import Schema, note, parameters
from data_cleaning_env.operations import OPERATIONS

_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool}


def _hint(schema: Schema) -> Any:
    """TRL takes no classes in a hint, so an object with named fields is a plain dict."""
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if "anyOf" in schema:
        return reduce(or_, map(_hint, schema["anyOf"]))
    if "items" in schema:
        return list.__class_getitem__(_hint(schema["items"]))
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return dict.__class_getitem__((str, _hint(values) if isinstance(values, dict) else Any))
    return _SCALARS[schema["type"]]


def glossary(operations: Sequence[str]) -> str:
    """The fields of the objects that parameters hold. Many tools share them, so they are explained once."""
    parts = [(key, part) for name in operations for key, part in parameters(name)["properties"].items()]
    notes = dict.fromkeys(note(key, part) for key, part in parts if "properties" in part.get("items", {}))
    return "".join(f"Tool parameter {text}\n" for text in notes)


def tool_method(name: str) -> Callable[..., str]:
    """A method that hands its arguments to `self._call`, unchecked, so that wrong ones cost a step as anywhere else."""

    def method(self: Any, /, **arguments: Any) -> str:
        return str(self._call(name, arguments))

    operation, schema = OPERATIONS[name], parameters(name)
    signature, lines = [Parameter("self", Parameter.POSITIONAL_ONLY)], []
    for key, part in schema["properties"].items():
        default = (
            Parameter.empty if key in schema.get("required", ()) else operation.schema["properties"][key].get("default")
        )
        signature.append(Parameter(key, Parameter.KEYWORD_ONLY, default=default, annotation=_hint(part)))
        stated = f" Default: {orjson.dumps(default).decode()}." if default and default is not Parameter.empty else ""
        lines.append(f"    {key}: {part['description']}{stated}")
    method.__name__ = method.__qualname__ = name
    method.__doc__ = "\n".join([operation.description, "", "Args:", *lines]) if lines else operation.description
    method.__annotations__ = {parameter.name: parameter.annotation for parameter in signature[1:]}
    vars(method)["__signature__"] = Signature(signature)
    return method
