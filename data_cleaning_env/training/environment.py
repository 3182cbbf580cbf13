"""Classes for TRL's `environment_factory`. It turns every public method but `reset` and `get_reward` into a tool."""

import weakref
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.episode import NO_EPISODE, Episode
from data_cleaning_env.errors import BadRequest, Conflict, listing
from data_cleaning_env.http_session import HttpSession
from data_cleaning_env.settings import Settings
from data_cleaning_env.tasks import ResetRequest, Task, find_task
from data_cleaning_env.tools import tool_action, tool_text
from data_cleaning_env.training.methods import glossary, tool_method
from data_cleaning_env.wire import ActionFields

_OVER = "The episode is over. Call no more tools."
_RESET_COLUMNS = frozenset(("task_name", "task_id", *ResetRequest.model_fields))


class _InProcess:
    """The part of `HttpSession` that a rollout uses."""

    def start(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        self._episode = Episode(ResetRequest.parse(fields), Settings.from_env())
        return {"observation": self._episode.observe()}

    def move(self, action: Action) -> dict[str, Any]:
        self._episode.step(ActionFields.parse(action))
        return {"observation": self._episode.observe()}

    def grade(self) -> dict[str, Any]:
        return self._episode.grade()._asdict()


class Rollout:
    """Plays one episode after another. `environment_factory` adds the tools."""

    _operations: ClassVar[tuple[str, ...]]
    _tools: ClassVar[tuple[str, ...]]
    _defaults: ClassVar[dict[str, Any]]
    _connection: ClassVar[dict[str, Any] | None]

    def __init__(self) -> None:
        self._session: _InProcess | HttpSession = _InProcess()
        if self._connection is not None:
            self._session = HttpSession(**self._connection)
            # TRL never closes an environment.
            weakref.finalize(self, self._session.close)
        self._started = False
        self._grade: Mapping[str, Any] | None = None
        self._outage: Exception | None = None

    def reset(self, **row: Any) -> str:
        """Start on the table that a row of the data set names. Columns that are not fields of a reset are ignored."""
        self._started, self._grade, self._outage = False, None, None
        chosen = ResetRequest.parse({key: row[key] for key in _RESET_COLUMNS.intersection(row) if row[key] is not None})
        fields, task = _with_task({**self._defaults, **chosen.model_dump(exclude_unset=True)})
        if task.operations != self._operations:
            raise BadRequest(f"Task {task.id!r} has other tools than this class. Use environment_factory({task.id!r}).")
        if task.family == "generated" and fields.keys().isdisjoint(("seed", "index")):
            raise BadRequest("The row needs an index or a seed, so that a group shares a table. See make_dataset.")
        seen: Observation = self._session.start(fields)["observation"]
        self._started = True
        return f"{glossary(self._tools)}{seen['current_text']}"

    def get_reward(self) -> float:
        """The grade of the table as it stands, submitted or not. Against a hidden truth, damage takes it below 0."""
        grade = self._final()
        return float(grade["breakdown"].get("net_repair", grade["score"]))

    @property
    def breakdown(self) -> dict[str, Any]:
        """The parts of the grade, for reward functions of your own. Reading it ends the episode."""
        return dict(self._final()["breakdown"])

    def _final(self) -> Mapping[str, Any]:
        if not self._started:
            raise Conflict(NO_EPISODE)
        if self._outage is not None:
            raise RuntimeError("The environment failed during this rollout, so it has no reward.") from self._outage
        if self._grade is None:
            self._grade = self._session.grade()
        return self._grade

    def _call(self, name: str, arguments: Mapping[str, Any]) -> str:
        if not self._started:
            raise Conflict(NO_EPISODE)
        if self._grade is not None:
            return _OVER
        try:
            seen: Observation = self._session.move(tool_action(name, arguments))["observation"]
        except BadRequest:
            raise
        except Exception as error:
            # TRL shows a tool's exception to the model and goes on, which would score our failure as the model's.
            self._outage = error
            raise
        if seen["done"]:
            self._grade = {"score": seen["score"], "breakdown": seen["metadata"]["breakdown"]}
        return tool_text(seen)


def _with_task(fields: dict[str, Any]) -> tuple[dict[str, Any], Task]:
    """Fields that name no task get a split, which makes the task a generated one."""
    fields = fields if "task" in fields else {"split": "train", **fields}
    return fields, find_task(ResetRequest.parse(fields))


def environment_factory(
    task: str | None = None,
    *,
    tools: Sequence[str] | None = None,
    url: str | None = None,
    headers: Mapping[str, str] | None = None,
    **fields: Any,
) -> type[Rollout]:
    """A class whose tools are the task's operations; by default, those of the generated tasks.

    It plays in process, or on the server at `url`. `task` and `fields` are the defaults of each reset.
    `tools` keeps only some of the operations, which shortens the prompt.
    """
    defaults = {"task": task, **fields} if task else fields
    operations = _with_task(defaults)[1].operations
    kept = operations if tools is None else tuple(tools)
    if not kept or not set(kept) <= set(operations):
        raise BadRequest(f"`tools` must be a list of the task's operations: {listing(operations)}.")
    members = {
        "__module__": __name__,
        "_operations": operations,
        "_tools": kept,
        "_defaults": defaults,
        "_connection": None if url is None else {"base_url": url, "headers": headers},
        **{name: tool_method(name) for name in kept},
    }
    # TRL logs the reward under the class's name.
    return type(f"{(task or 'repair').title().replace('_', '')}Tools", (Rollout,), members)


RepairTools = environment_factory()
