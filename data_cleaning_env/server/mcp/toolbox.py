"""The tools of one session. None of them starts an episode, and none shows more than an observation does."""

from typing import Any, NamedTuple

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.server.service import Service
from data_cleaning_env.server.sessions import Session
from data_cleaning_env.tasks import DEFAULT_TASK, TASKS, Task
from data_cleaning_env.tools import describe_tool, tool_action, tool_text

# Not every host shows its model the instructions that come with the handshake.
_READ_TASK = {
    "name": "read_task",
    "description": "Read the task, the steps left and the table's first rows. Call it first. It spends no step.",
    "inputSchema": {"type": "object", "properties": {}},
    "annotations": {"readOnlyHint": True, "openWorldHint": False},
}


class Answer(NamedTuple):
    """`report` is for the model. `reward` is only for whoever runs the episode."""

    report: dict[str, Any]
    reward: float | None

    @property
    def result(self) -> dict[str, Any]:
        """MCP's result of a tool call."""
        content = [{"type": "text", "text": self.report["text"]}]
        return {"content": content, "structuredContent": self.report, "isError": self.report["invalid"]}


def list_tools(task: Task) -> list[dict[str, Any]]:
    return [_READ_TASK, *map(describe_tool, task.operations)]


def task_of(session: Session) -> Task:
    return session.episode.task if session.episode else TASKS[DEFAULT_TASK]


def _report(seen: dict[str, Any], text: str, invalid: bool) -> dict[str, Any]:
    return {"text": text, "invalid": invalid, **{field: seen[field] for field in ("steps_remaining", "done", "score")}}


def _after_step(episode: Episode) -> Answer:
    seen = episode.observe()
    return Answer(_report(seen, tool_text(seen), episode.error is not None), episode.reward)


def _read_task(episode: Episode) -> Answer:
    seen = episode.observe()
    return Answer(_report(seen, seen["current_text"], False), None)


async def call_tool(service: Service, session: Session, name: object, arguments: object, size: int) -> Answer:
    """`size` is the length of the request in bytes."""
    if not isinstance(name, str) or not isinstance(arguments, dict | None):
        raise BadRequest("A tool call has the tool's name and, as an object, its `arguments`.")
    if name == _READ_TASK["name"]:
        return await service.use(session, _read_task)
    return await service.step(session, {"action": tool_action(name, arguments or {})}, _after_step, size)
