"""The one definition of an operation: a parameter model, a function and a docstring."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from data_cleaning_env.errors import InvalidAction, explain
from data_cleaning_env.lazy import lazy
from data_cleaning_env.table import Table

Kind = Literal["look", "repair", "control"]
WHOLE_TABLE = (None, "", "__all__")


class Params(BaseModel):
    """An operation's parameters. The action's `column` arrives as the field of that name."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    def names_rows(self) -> bool:
        """Whether the step is tied to row ids, and so means nothing on another table."""
        return False


class Finding(NamedTuple):
    """What a step reports: text for a model, and the same in full for a program."""

    text: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Operation:
    name: str
    kind: Kind
    family: str
    description: str
    params: type[Params]
    run: Callable[[Table, Any], Table | Finding]

    def parse(self, column: str | None, params: Mapping[str, Any]) -> Params:
        try:
            fields = params if column in WHOLE_TABLE else {**params, "column": column}
            parsed: Params = self.params.__pydantic_validator__.validate_python(fields)
        except ValidationError as error:
            raise InvalidAction(f"{self.name}: {explain(error, self.params)}") from None
        return parsed

    @lazy
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the parameters, `column` among them."""
        return {**self.params.model_json_schema(), "title": self.name, "description": self.description}


OPERATIONS: dict[str, Operation] = {}
F = TypeVar("F", bound=Callable[[Table, Any], Table | Finding])


def operation(kind: Kind) -> Callable[[F], F]:
    """Register `function(table, params)` under its own name."""

    def register(function: F) -> F:
        params = function.__annotations__["params"]
        description = " ".join((inspect.getdoc(function) or "").split())
        name = function.__name__
        OPERATIONS[name] = Operation(name, kind, function.__module__, description, params, function)
        return function

    return register
