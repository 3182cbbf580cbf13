"""The ceiling: an agent that knows the clean table and writes it in with public actions."""

from collections import defaultdict
from collections.abc import Iterator

import orjson

from data_cleaning_env.agents.base import Action, Observation, action
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.grading.repair import TruthReferee
from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.settings import DEFAULTS
from data_cleaning_env.tasks import ResetRequest, find_task

# Half the limit leaves room for a client whose JSON is less compact than ours.
_ACTION_BYTES = DEFAULTS.max_action_bytes // 2
_BYTES_PER_ID = 12


def _batches(cells: dict[str, str]) -> Iterator[dict[str, str]]:
    batch: dict[str, str] = {}
    size = 0
    for row_id, text in cells.items():
        # JSON that escapes everything beyond ASCII takes up to three times the bytes.
        cost = _BYTES_PER_ID + len(orjson.dumps(text)) * (1 if text.isascii() else 3)
        if batch and size + cost > _ACTION_BYTES:
            yield batch
            batch, size = {}, 0
        batch[row_id] = text
        size += cost
    yield batch


def _repairs(truth: Truth) -> Iterator[Action]:
    surplus: list[int] = []
    cells: dict[str, dict[str, str]] = defaultdict(dict)
    for (record, _), (row_id, column, _) in truth.at_start.items():
        if row_id is not None and column is None:
            surplus.append(row_id)
        elif row_id is not None and column is not None and record is not None:
            cells[column][str(row_id)] = truth.clean[column].values[record]
    if surplus:
        yield action("delete_rows", rows=surplus)
    for name, values in cells.items():
        for batch in _batches(values):
            yield action("set_cells", name, values=batch)


class OracleAgent:
    """Rebuilds the task from the reset fields, so it also plays over a URL. With no clean table it plays the rules."""

    def __init__(self, request: ResetRequest) -> None:
        task = find_task(request)
        if task.family == "generated" and request.seed is None and request.index is None:
            raise BadRequest("The oracle needs a seed to rebuild a generated table.")
        referee = task.start(request, DEFAULTS).referee
        self._repairs = _repairs(referee.truth) if isinstance(referee, TruthReferee) else None
        self._rules = RuleAgent()

    def act(self, observation: Observation) -> Action:
        if self._repairs is None:
            return self._rules.act(observation)
        return next(self._repairs, action("submit"))
