"""The calls that every transport offers: run in turn for each session, and off the event loop when they are large."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import Any, TypeVar

import orjson

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadJson, BadRequest, Conflict, ServerFull, clip
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.operations.selection import MAX_CONDITIONS
from data_cleaning_env.server.metrics import Metrics
from data_cleaning_env.server.sessions import GONE, Session, SessionStore
from data_cleaning_env.settings import Settings
from data_cleaning_env.table.regex import heft
from data_cleaning_env.table.table import check_limit
from data_cleaning_env.tasks import ResetRequest, Setup, find_task
from data_cleaning_env.wire import ObservationFields, StepRequest, check_json

T = TypeVar("T")
Render = Callable[[Episode], T]

# Work is sized by the bytes it touches. Small work runs on the event loop. The rest has two lanes,
# so that a middling table never queues behind a huge one.
SMALL, LARGE = 250_000, 3_000_000
_BYTES_PER_ROW, _BYTES_PER_INPUT_BYTE = 800, 6
_SEARCHES, _SEARCHED_PER_BYTE = ("matches", "not_matches"), 20
_NO_STATE = ObservationFields(error=GONE).model_dump()


def _parse(raw: bytes | str) -> dict[str, Any]:
    try:
        value = orjson.loads(raw)
    except orjson.JSONDecodeError as error:
        raise BadJson(f"The input is not valid JSON: {clip(str(error), 160)}") from None
    if not isinstance(value, dict):
        raise BadRequest("The input must be a JSON object.")
    return value


def _parse_large(raw: bytes | str, settings: Settings) -> dict[str, Any]:
    # Parsed, many tiny values take thirty times their size. Only long strings (tables) may make input this large.
    if len(raw) > settings.max_action_bytes:
        unescaped = (raw.encode() if isinstance(raw, str) else raw).replace(b"\\\\", b"").replace(b'\\"', b"")
        *pieces, rest = unescaped.split(b'"', settings.max_action_bytes // 8)
        structure = sum(map(len, pieces[::2])) + len(rest)
        check_limit("The size of the input, apart from its longest texts,", structure, settings, "max_action_bytes")
        del unescaped, pieces, rest
    return _parse(raw)


def _digest(request: StepRequest, settings: Settings) -> bytes:
    step = (request.request_id, request.action.action_type, request.action.column, request.action.params)
    check_json(step, settings.max_nesting + 1)
    return sha256(orjson.dumps(step, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)).digest()


def _searching(session: Session, params: dict[str, Any] | None) -> int:
    """The most work that an action's patterns can add. It is next to none for short patterns on short cells."""
    if not (params and session.episode and ("pattern" in params or "where" in params)):
        return 0
    where, table = params.get("where"), session.episode.table
    tests = where[:MAX_CONDITIONS] if isinstance(where, list) else [where]
    values = [test.get("value") for test in tests if isinstance(test, dict) and test.get("test") in _SEARCHES]
    program = sum([heft(text) for text in (params.get("pattern"), *values) if isinstance(text, str)])
    return program and program * table.chars * (1 + table.longest // 100) // _SEARCHED_PER_BYTE


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = SessionStore(settings)
        self.metrics = Metrics(self.store)
        self._lanes = ThreadPoolExecutor(1, "middling"), ThreadPoolExecutor(1, "large")

    async def offload(self, size: int, work: Callable[[], T]) -> T:
        if size <= SMALL:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._lanes[size > LARGE], work)

    async def drain(self) -> None:
        """Wait until the work that is queued now has been done and answered."""
        # A large call goes through its lane twice, to be parsed and then to be run.
        for _ in range(2):
            await asyncio.gather(*(self.offload(size + 1, int) for size in (SMALL, LARGE)))
            await asyncio.sleep(0.05)

    async def parse(self, raw: bytes | str) -> dict[str, Any]:
        if len(raw) > self.settings.max_body_bytes:
            check_limit("The size of the input", len(raw), self.settings, "max_body_bytes")
        if len(raw) * _BYTES_PER_INPUT_BYTE <= SMALL:
            return _parse(raw)
        return await self.offload(len(raw) * _BYTES_PER_INPUT_BYTE, lambda: _parse_large(raw, self.settings))

    async def in_turn(self, session: Session, size: int, work: Callable[[], T], settle: Callable[[T], None]) -> T:
        """Run `work` after the session's earlier calls, and then `settle`, on the event loop, before any later one."""
        if not session.waiting and size + session.table_weight <= SMALL:
            settle(result := work())
            return result
        session.waiting += 1
        try:
            async with session.lock:
                settle(result := await self.offload(size + session.table_weight, work))
                return result
        finally:
            session.waiting -= 1

    async def reset(
        self, session: Session, fields: Mapping[str, Any], render: Render[T], setup: Setup | None = None
    ) -> T:
        """`setup` gives a table that has been read already."""
        request = ResetRequest.parse(fields)
        size = _BYTES_PER_ROW * (request.rows or 0) + (SMALL + 1) * find_task(request).slow_start
        size += _BYTES_PER_INPUT_BYTE * (len(request.csv or "") + len(request.clean_csv or ""))
        size += setup.referee.table.weight if setup else 0

        def work() -> tuple[Episode, int, T]:
            episode = Episode(request, self.settings, setup)
            return episode, episode.weight, render(episode)

        self.store.admit(session)
        try:
            return (await self.in_turn(session, size, work, lambda made: self.store.begin(session, *made[:2])))[2]
        finally:
            if session.episode is None and not session.waiting:
                self.store.remove(session)

    def step(self, session: Session, body: Mapping[str, Any], render: Render[T], size: int = 0) -> Awaitable[T]:
        """`size` is the length of the request in bytes."""
        if size > self.settings.max_action_bytes:
            check_limit("The size of the action", size, self.settings, "max_action_bytes")
        request = StepRequest.parse(body)
        operation = OPERATIONS.get(request.action.action_type)
        if operation and operation.kind == "repair" and not self.store.has_room_to_grow(session):
            raise ServerFull("The server is short of memory (max_memory_bytes). The episode is intact; try again.")

        def move(episode: Episode) -> T:
            if request.episode_id not in (None, episode.id):
                raise Conflict("episode_id does not match the episode that this session is playing.")
            digest = None if request.request_id is None else _digest(request, self.settings)
            if request.request_id not in session.request_ids:
                episode.step(request.action)
                session.last_step = digest
                if request.request_id is not None:
                    session.request_ids.add(request.request_id)
            elif digest != session.last_step:
                raise Conflict("This request_id was already applied. Only the latest step can be retried, unchanged.")
            return render(episode)

        return self.use(session, move, size * _BYTES_PER_INPUT_BYTE + _searching(session, request.action.params))

    async def use(self, session: Session, work: Render[T], size: int = 0) -> T:
        """Run `work` on the session's episode."""

        def weighed() -> tuple[T, int]:
            episode = session.playing()
            return work(episode), episode.weight + getattr(session.extra, "weight", 0)

        return (await self.in_turn(session, size, weighed, lambda done: self.store.update(session, done[1])))[0]

    async def state(self, session: Session) -> bytes:
        if session.episode is None and not session.waiting:
            return orjson.dumps(_NO_STATE)
        return await self.use(session, lambda episode: orjson.dumps(episode.observe()))

    async def expire_forever(self) -> None:
        while True:
            await asyncio.sleep(min(5, self.settings.idle_seconds / 4))
            self.store.expire()

    def close(self) -> None:
        for lane in self._lanes:
            lane.shutdown()
