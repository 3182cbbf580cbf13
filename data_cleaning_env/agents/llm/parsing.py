"""From a model's reply to an action that the environment accepts as a move."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from data_cleaning_env.agents.base import Action, action
from data_cleaning_env.errors import Refusal
from data_cleaning_env.settings import DEFAULTS
from data_cleaning_env.wire import ActionFields, check_json

# No task has this operation, so a reply without an action costs what any invalid action does.
UNREADABLE = "unreadable_reply"
_NAME_KEYS = ("action_type", "operation", "action", "name")
_PARAM_KEYS = ("params", "parameters", "arguments")
_THOUGHT_END = re.compile(r"</think(?:ing)?>")
_THOUGHT_START = re.compile(r"<think(?:ing)?>")
_OBJECT_START = re.compile(r'\{\s*"')
_MAX_TRIES = 200


def _objects(text: str) -> Iterator[dict[str, Any]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for start in islice(_OBJECT_START.finditer(text), _MAX_TRIES):
        if start.start() >= end:
            try:
                found, end = decoder.raw_decode(text, start.start())
            except (ValueError, RecursionError):
                continue
            yield found


def _as_action(found: dict[str, Any]) -> Action | None:
    if isinstance(found.get("action"), dict):
        found = found["action"]
    name_key = next((key for key in _NAME_KEYS if isinstance(found.get(key), str)), None)
    params_key = next((key for key in _PARAM_KEYS if key in found), None)
    if name_key is None or (name_key == "name" and params_key is None):
        return None
    # Without `params`, the parameters stand beside the name. With it, anything else there is commentary.
    params = found[params_key] or {} if params_key else {key: found[key] for key in found if key != name_key}
    if not isinstance(params, dict):
        return None
    params = dict(params)
    inner = params.pop("column", None)
    chosen = {"action_type": found[name_key], "column": found.get("column") or inner, "params": params}
    try:
        ActionFields.parse(chosen)
        check_json(chosen, DEFAULTS.max_nesting + 1)
    except Refusal:
        return None
    return chosen


def read_action(reply: str) -> Action:
    """The first action outside the model's thinking, whatever fences or prose surround it."""
    answer = _THOUGHT_START.split(_THOUGHT_END.split(reply)[-1])[0][: DEFAULTS.max_action_bytes // 16]
    return next(filter(None, map(_as_action, _objects(answer))), None) or action(UNREADABLE)


def write_action(chosen: Action) -> str:
    """An action as the one line of JSON that a model should answer with."""
    return json.dumps({key: value for key, value in chosen.items() if value}, ensure_ascii=False)
