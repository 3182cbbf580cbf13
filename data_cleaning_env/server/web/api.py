"""The calls that the page makes. They reach only sessions that the page started."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict, Field

from data_cleaning_env.agents.base import Action
from data_cleaning_env.errors import BadRequest, Conflict, InvalidAction, clip, listing
from data_cleaning_env.recipes import as_step
from data_cleaning_env.server.calls import Call, Handler, Reply, Route
from data_cleaning_env.server.http import NO_STORE
from data_cleaning_env.server.service import LARGE, SMALL
from data_cleaning_env.server.sessions import Session
from data_cleaning_env.server.web import exports
from data_cleaning_env.server.web.assets import NO_SNIFFING
from data_cleaning_env.server.web.columns import facet
from data_cleaning_env.server.web.forms import forms
from data_cleaning_env.server.web.grid import View, position
from data_cleaning_env.server.web.offers import offers
from data_cleaning_env.server.web.play import JSON_GROWTH, Play, Player, Record, Upload
from data_cleaning_env.server.web.screen import preview, screen, task_card
from data_cleaning_env.table.reading import read_bytes
from data_cleaning_env.tasks import TASKS, Setup
from data_cleaning_env.tasks.custom import setup_for
from data_cleaning_env.trajectories import read_trajectories, replay
from data_cleaning_env.wire import ActionFields, check_json

T = TypeVar("T")
OFF_THE_LOOP = SMALL + 1


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PageQuery(Query):
    view: View = View()
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=200)


class Selection(Query):
    column: str | None = None
    row: int | None = None
    order: Literal["common", "rare"] = "common"


class Seek(Query):
    step: int = Field(ge=0)


class Address(Query):
    url: str = Field(max_length=2000)


def _json(value: object) -> Reply:
    return Reply(orjson.dumps(value), [NO_STORE])


def _session(call: Call) -> Session:
    # The header is required, since a cookie would let another site make these calls.
    if b"x-session-id" not in call.headers:
        raise BadRequest("The page's calls need an X-Session-Id header.")
    # No id on the wire can hold a space. So the grid cannot look into a graded episode, nor /step into the page's.
    key = f"web {call.session_id}"
    return call.service.store.get(key) or Session(key)


async def _use(call: Call, work: Callable[[Play], T], size: int = 0) -> T:
    session = _session(call)
    try:
        return await call.service.use(session, lambda _: work(session.extra), size)
    except InvalidAction as fault:
        raise BadRequest(str(fault)) from None


async def _show(call: Call) -> Reply:
    return await _use(call, lambda play: _json(screen(play)))


async def _begin(
    call: Call, fields: Mapping[str, Any], source: Upload | Record | None = None, setup: Setup | None = None
) -> None:
    session = _session(call)
    session.extra = await call.service.reset(session, fields, lambda episode: Play(episode, fields, source), setup)


async def _move(call: Call, action: Action, player: Player, **guards: str) -> None:
    session, action = _session(call), as_step(dict(ActionFields.parse(action)))
    await call.service.step(
        session, {"action": action, **guards}, lambda _: session.extra.note(action, player), len(call.body)
    )


async def catalog(call: Call) -> Reply:
    tasks = [task_card(task) for task in TASKS.values() if task.family != "custom"]
    return _json({"tasks": tasks, "forms": forms(), "max_file_bytes": call.service.settings.max_body_bytes})


async def state(call: Call) -> Reply:
    session = _session(call)
    return _json(None) if session.episode is None and not session.waiting else await _show(call)


async def start(call: Call) -> Reply:
    await _begin(call, await call.json())
    return await _show(call)


async def upload(call: Call) -> Reply:
    _session(call)
    name = clip(call.query.get("name", "table.csv"), 200)

    def read() -> tuple[Upload, Setup]:
        document = read_bytes(call.body, name, call.service.settings)
        if not len(document.table):
            raise BadRequest("The file has a header but no rows.")
        return Upload(name, document), setup_for(document.table)

    # A workbook is compressed, so its size says little of the work.
    size = OFF_THE_LOOP + len(call.body) * (JSON_GROWTH**2 if call.body.startswith(b"PK") else JSON_GROWTH)
    await _begin(call, {"task": "custom"}, *await call.service.offload(size, read))
    return await _show(call)


async def open_record(call: Call) -> Reply:
    """Start on the first trajectory in the body, once the whole of it is known to replay."""
    _session(call)

    def check() -> Record:
        trajectory = next(read_trajectories(call.body.splitlines()), None)
        if trajectory is None:
            raise BadRequest("The file holds no episode.")
        for _ in replay(trajectory, call.service.settings, exact=False):
            pass
        return Record(trajectory, len(call.body))

    record = await call.service.offload(LARGE + 1, check)
    await _begin(call, record.trajectory.reset, record)
    return await _show(call)


async def step(call: Call) -> Reply:
    await _move(call, await call.json(), "person")
    return await _show(call)


async def _advance(call: Call) -> bool:
    def choose(play: Play) -> tuple[Action | None, Player, dict[str, str]]:
        # Choosing and moving are two turns. These keep calls that overlap from playing one choice twice.
        guards = {"episode_id": play.episode.id, "request_id": str(play.episode.steps)}
        return play.next_action(), "record" if play.record else "rules", guards

    action, player, guards = await _use(call, choose, OFF_THE_LOOP)
    if action is not None:
        await _move(call, action, player, **guards)
    return action is not None


async def advance(call: Call) -> Reply:
    """Play the next step of the open trajectory, or else of the rule agent."""
    await _advance(call)
    return await _show(call)


async def seek(call: Call) -> Reply:
    """Go to a step of the open trajectory. Going back plays it again from the start."""
    wanted = (await call.read(Seek)).step
    record, played = await _use(call, lambda play: (play.record, len(play.moves)))
    if record is None:
        raise Conflict("No trajectory is open.")
    if wanted < played:
        await _begin(call, record.trajectory.reset, record)
        played = 0
    while played < wanted and await _advance(call):
        played += 1
    return await _show(call)


async def rows(call: Call) -> Reply:
    query = await call.read(PageQuery)
    return await _use(call, lambda play: _json(play.grid.page(query.view, query.offset, query.limit)))


async def inspect(call: Call) -> Reply:
    """The selected cell in full, its column's facet, and the operations on offer."""
    query = await call.read(Selection)

    def look(play: Play) -> Reply:
        episode, table = play.episode, play.episode.table
        column = None if query.column is None else table[query.column]
        cell = target = None
        if column and query.row is not None and position(episode.start, query.row) is not None:
            row = play.grid.row(query.row, episode.limits.max_cell_chars)
            cell = {**row["cells"][table.names.index(column.name)], "removed": row["removed"]}
            target = None if row["removed"] else (query.row, cell["text"])
        offered = [] if episode.done else offers(episode, column, target)
        return _json({"cell": cell, "facet": column and facet(column, query.order), "offers": offered})

    return await _use(call, look)


async def try_out(call: Call) -> Reply:
    action = ActionFields.parse(await call.json())
    check_json(action.params, call.service.settings.max_nesting)
    return await _use(call, lambda play: _json(preview(play, action)), JSON_GROWTH * len(call.body))


async def download(call: Call) -> Reply:
    if (write := exports.DOWNLOADS.get(call.query.get("what", ""))) is None:
        raise BadRequest(f"`what` is one of: {listing(exports.DOWNLOADS)}.")
    return Reply(await _use(call, write, OFF_THE_LOOP), [NO_STORE, NO_SNIFFING], 200, b"application/octet-stream")


async def code(call: Call) -> Reply:
    url = (await call.read(Address)).url

    def write(play: Play) -> Reply:
        return _json({"python": exports.as_python(play, url), "curl": exports.as_curl(play, url)})

    return await _use(call, write, OFF_THE_LOOP)


def _route(method: str, handler: Handler, limit: str = "max_action_bytes") -> Route:
    return Route(method, f"/web/api/{handler.__name__}", handler, limit=limit, documented=False)


ROUTES = (
    *(_route("GET", handler) for handler in (catalog, state, download)),
    *(_route("POST", handler) for handler in (start, open_record, step, advance, seek, rows, inspect, try_out, code)),
    _route("POST", upload, "max_body_bytes"),
)
