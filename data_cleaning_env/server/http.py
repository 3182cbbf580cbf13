"""The HTTP routes that play an episode."""

import re
from typing import Any

import orjson
from pydantic import BaseModel, Field

from data_cleaning_env.agents.loop import play
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest, Conflict
from data_cleaning_env.server.calls import COOKIE, Call, Reply, Route
from data_cleaning_env.server.service import SMALL
from data_cleaning_env.server.sessions import GONE, Session
from data_cleaning_env.table.writing import to_csv
from data_cleaning_env.tasks import CLASSIC, ResetRequest
from data_cleaning_env.wire import ObservationFields, StepReply, StepRequest, step_reply

_COOKIE_SAFE = re.compile(r"[\w.:~-]+").fullmatch
NO_STORE = (b"cache-control", b"no-store")


class GradeReply(BaseModel):
    score: float = Field(ge=0, le=1, examples=[0.9])
    breakdown: dict[str, Any] = Field(examples=[{"correctness": 1.0, "efficiency": 0.5, "penalty": 0.0}])
    task: str
    episode_id: str | None = Field(description="Null when there was no episode and the default task was graded.")


class BaselineReply(BaseModel):
    scores: dict[str, float] = Field(examples=[{"basic_cleaning": 0.9, "easy": 1.0}])


def render_reply(episode: Episode) -> bytes:
    return orjson.dumps(step_reply(episode.observe()))


async def reset(call: Call) -> Reply:
    """Start an episode. The reply names its session in the X-Session-Id header and in a cookie."""
    fields, name = await call.json(), call.session_id
    session = call.session if name else Session(call.fresh_id())
    body = await call.service.reset(session, fields, render_reply)
    if name is None:
        call.service.store.link_address(session, call.address)
    headers = [(b"x-session-id", session.id.encode())]
    if _COOKIE_SAFE(session.id):
        headers.append((b"set-cookie", f"{COOKIE}={session.id}; Path=/; HttpOnly; SameSite=Lax".encode()))
    return Reply(body, headers)


async def step(call: Call) -> Reply:
    """Take one action. A wrong action is a move and answers 200; a malformed one spends nothing."""
    body = await call.json()
    return Reply(await call.service.step(call.session, body, render_reply, len(call.body)))


async def state(call: Call) -> Reply:
    """The latest observation. With no episode, `episode_id` is null and `error` says so."""
    return Reply(await call.service.state(call.session), [NO_STORE])


def _render_grade(episode: Episode, episode_id: str | None) -> bytes:
    return orjson.dumps({**episode.grade()._asdict(), "task": episode.task.id, "episode_id": episode_id})


async def grader(call: Call) -> Reply:
    """Score the episode, which ends it if it has a hidden clean table. With none, score an untouched default task."""
    service, session = call.service, call.session
    if service.store.was_lost(session.id):
        raise Conflict(GONE)
    if session.episode is None and not session.waiting:
        return Reply(_render_grade(Episode(ResetRequest(), service.settings), None))
    return Reply(await service.use(session, lambda episode: _render_grade(episode, episode.id)))


async def baseline(call: Call) -> Reply:
    """Play the rule agent on the six classic tasks, in episodes of its own."""

    def scores() -> dict[str, float]:
        return {task: play(RuleAgent(), Episode(ResetRequest(task=task), call.service.settings)) for task in CLASSIC}

    return Reply(orjson.dumps({"scores": await call.service.offload(SMALL + 1, scores)}))


async def export(call: Call) -> Reply:
    """The table as it stands."""
    if call.query.get("format", "csv") != "csv":
        raise BadRequest("Valid formats: csv.")
    body = await call.service.use(call.session, lambda episode: to_csv(episode.table).encode())
    download = (b"content-disposition", b'attachment; filename="table.csv"')
    return Reply(body, [download, NO_STORE, (b"x-content-type-options", b"nosniff")], 200, b"text/csv; charset=utf-8")


async def end_session(call: Call) -> Reply:
    """Drop the episode and free its slot."""
    service, session = call.service, call.session
    await service.in_turn(session, 0, lambda: None, lambda _: service.store.remove(session))
    return Reply(b"{}")


_EXPORT_DOCS = {
    "parameters": [{"name": "format", "in": "query", "schema": {"type": "string", "enum": ["csv"], "default": "csv"}}],
    "responses": {"200": {"description": "The table.", "content": {"text/csv": {"schema": {"type": "string"}}}}},
}
ROUTES = (
    Route("POST", "/reset", reset, ResetRequest, StepReply, limit="max_body_bytes"),
    Route("POST", "/step", step, StepRequest, StepReply),
    Route("GET", "/state", state, reply=ObservationFields),
    Route("POST", "/grader", grader, reply=GradeReply),
    Route("POST", "/baseline", baseline, reply=BaselineReply),
    Route("GET", "/export", export, openapi=_EXPORT_DOCS),
    Route("DELETE", "/session", end_session),
)
