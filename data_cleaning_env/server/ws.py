"""OpenEnv's WebSocket protocol. One connection is one session, and every frame but close gets one reply."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from time import perf_counter
from typing import Any

import orjson
from starlette.datastructures import QueryParams
from starlette.types import Receive, Send

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest, Refusal, ServerFull
from data_cleaning_env.server.calls import RETRY_SECONDS
from data_cleaning_env.server.mcp.openenv_client import STEP_TYPES, answer_step, named_session
from data_cleaning_env.server.service import Service
from data_cleaning_env.server.sessions import Session
from data_cleaning_env.wire import step_reply

_TYPES = ("reset", "step", "state", "close")


class UnknownType(BadRequest):
    code = "UNKNOWN_TYPE"


def _render(episode: Episode) -> bytes:
    return orjson.dumps({"type": "observation", "data": step_reply(episode.observe())})


def _error(refusal: Refusal) -> bytes:
    wait = {"retry_after": RETRY_SECONDS} if isinstance(refusal, ServerFull) else {}
    return orjson.dumps({"type": "error", "data": {"message": str(refusal), "code": refusal.code, **wait}})


async def _state(service: Service, session: Session) -> bytes:
    return b'{"type":"state","data":%b}' % await service.state(session)


def _answer(service: Service, session: Session, frame: dict[str, Any], size: int) -> Awaitable[bytes]:
    kind, data = frame["type"], frame.get("data")
    if len(frame) > 1 + ("data" in frame) or not (data is None or isinstance(data, dict)):
        raise BadRequest("A frame has a `type` and, as an object, its `data`.")
    if kind == "step":
        if data and "type" in data and data["type"] in STEP_TYPES:
            return answer_step(service, session, data, size)
        return service.step(session, data or {}, _render, size)
    if kind == "reset":
        return service.reset(session, data or {}, _render)
    return _state(service, session)


async def serve_socket(service: Service, receive: Receive, send: Send, query: bytes = b"") -> None:
    session = Session(connected=True)
    shared = QueryParams(query).get("session_id") if query else None
    await receive()
    # ASGI servers report a send to a peer that has left as OSError.
    with suppress(OSError):
        try:
            await send({"type": "websocket.accept"})
            while (message := await receive())["type"] == "websocket.receive":
                raw = message.get("text") or message.get("bytes") or ""
                began, kind, status = perf_counter(), "other", 200
                try:
                    frame = await service.parse(raw)
                    if frame.get("type") not in _TYPES:
                        raise UnknownType(f"Unknown frame type. Valid types: {', '.join(_TYPES)}.")
                    if (kind := frame["type"]) == "close":
                        await send({"type": "websocket.close"})
                        return
                    if shared:
                        session = named_session(service, shared)
                    reply = await _answer(service, session, frame, len(raw))
                except Refusal as refusal:
                    reply, status = _error(refusal), refusal.status
                # Yielding lets the loop do all the waiting steps, then all the writes, which is a fifth faster (warmer
                # CPU caches). It also stops a client that sends frames without waiting from holding up the rest.
                await asyncio.sleep(0)
                await send({"type": "websocket.send", "text": reply.decode()})
                service.metrics.count("ws", kind, status, perf_counter() - began)
        finally:
            service.store.remove(named_session(service, shared) if shared else session)
