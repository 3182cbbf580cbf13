"""The ways a call can go wrong, and messages that never echo large input."""

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import BaseModel, ValidationError


class InvalidAction(Exception):
    """A well-formed action that cannot be applied. It is a move: it spends a step and changes nothing."""


class Refusal(Exception):
    """A call that is turned away. It spends no step and changes nothing."""

    status = 400
    code = "EXECUTION_ERROR"


class BadRequest(Refusal, ValueError):
    """Input of the wrong shape, or a file that cannot be read."""

    status = 422
    code = "VALIDATION_ERROR"


class BadJson(BadRequest):
    """Bytes that are not JSON."""

    code = "INVALID_JSON"


class TooLarge(BadRequest):
    """Input, or the result of an action, past a limit in `Settings`."""

    status = 413


class Conflict(Refusal, RuntimeError):
    """A call that does not fit the episode's stage: before reset, after done, or after expiry."""

    status = 409
    code = "SESSION_ERROR"


class ServerFull(Refusal, RuntimeError):
    """No room for another episode until one ends."""

    status = 503
    code = "CAPACITY_REACHED"


def clip(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    """Someone's text, made safe to stand inside a one-line message."""
    return repr(clip(text))


def listing(names: Collection[str], most: int = 40) -> str:
    shown = ", ".join(clip(name) if name.isprintable() else quoted(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def explain(error: "ValidationError", model: "type[BaseModel]") -> str:
    """The first few faults of a validation error, and the fields that would be valid."""
    faults = []
    for fault in error.errors(include_url=False, include_input=False, include_context=False)[:3]:
        place = quoted(".".join(map(str, fault["loc"])))
        reason = "unknown field" if fault["type"] == "extra_forbidden" else clip(fault["msg"], 300)
        faults.append(f"{place}: {reason}" if fault["loc"] else reason)
    return f"{'; '.join(faults)}. Valid fields: {listing(model.model_fields) or 'none'}."
