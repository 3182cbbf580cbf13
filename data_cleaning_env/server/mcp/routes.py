"""/mcp: MCP's streamable HTTP transport. A session is one episode, and the URL's query chooses it."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

import orjson
from pydantic import ValidationError

from data_cleaning_env.errors import BadJson, BadRequest, Refusal, ServerFull, explain
from data_cleaning_env.server.calls import RETRY_SECONDS, Call, Reply, Route
from data_cleaning_env.server.mcp import openenv_client
from data_cleaning_env.server.mcp.toolbox import call_tool, list_tools, task_of
from data_cleaning_env.server.sessions import Session
from data_cleaning_env.tasks import ResetRequest, find_task
from data_cleaning_env.wire import check_json

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, SERVER_ERROR = -32700, -32600, -32601, -32602, -32000
_LIBRARY = f"{__package__}.library"
_METHODS = ("ping", "tools/list", "tools/call")
_ENVELOPE_BYTES, _ENVELOPE_DEPTH = 64_000, 32
_NAME_CHARS = 255
_NO_SESSION = "Send initialize first, and then its Mcp-Session-Id header with each request. A session is one episode."
_GONE = "The session is gone: it was closed, it expired, or the server restarted. Send initialize to start another."


def _reply(request_id: object, status: int = 200, **outcome: object) -> Reply:
    wait = [(b"retry-after", b"%d" % RETRY_SECONDS)] if status == ServerFull.status else []
    return Reply(orjson.dumps({"jsonrpc": "2.0", "id": request_id, **outcome}), wait, status)


def _error(request_id: object, code: int, message: str, status: int = 200) -> Reply:
    return _reply(request_id, status, error={"code": code, "message": message})


def _chosen(call: Call) -> ResetRequest:
    try:
        return ResetRequest.model_validate(dict(call.query), strict=False)
    except ValidationError as error:
        raise BadRequest(f"The URL's query: {explain(error, ResetRequest)}") from None


async def _start(call: Call, session: Session) -> str:
    fields = _chosen(call).model_dump(exclude_unset=True)
    return await call.service.reset(session, fields, lambda episode: str(episode.observe()["current_text"]))


def _key(session_id: str) -> str:
    # X-Session-Id cannot hold a space, so the id opens neither /export nor /reset to an agent that learns it.
    return f"mcp {session_id}"


def _session(call: Call) -> Session | None:
    return call.service.store.get(_key(call.headers.get(b"mcp-session-id", b"").decode("latin-1")))


def _envelope(message: dict[str, Any]) -> bytes:
    check_json(message, _ENVELOPE_DEPTH)
    if len(body := orjson.dumps(message)) > _ENVELOPE_BYTES:
        raise BadRequest(f"Apart from a tool's arguments, a message may hold {_ENVELOPE_BYTES} bytes.")
    return body


async def _exchange(call: Call, message: dict[str, Any], session: Session, instructions: str | None = None) -> Reply:
    # The arguments are parsed already, and large ones would hold up the event loop if the library parsed them again.
    params = message.get("params") or {}
    arguments = params.pop("arguments", None)
    body = await call.service.offload(8 * len(call.body), lambda: _envelope(message))

    async def on_call() -> dict[str, Any]:
        try:
            return (await call_tool(call.service, session, params.get("name"), arguments, len(call.body))).result
        except Refusal as refusal:
            return {"content": [{"type": "text", "text": str(refusal)}], "isError": True}

    if not hasattr(sys.modules.get(_LIBRARY), "exchange"):
        await asyncio.to_thread(import_module, _LIBRARY)
    exchange: Callable[..., Awaitable[Reply]] = sys.modules[_LIBRARY].exchange
    return await exchange(call.scope, body, instructions, lambda: list_tools(task_of(session)), on_call)


async def _initialize(call: Call, message: dict[str, Any]) -> Reply:
    session, accepted = Session(_key(session_id := call.fresh_id())), False
    try:
        reply = await _exchange(call, message, session, await _start(call, session))
        accepted = reply.status == 200 and "result" in orjson.loads(reply.body)
    finally:
        if not accepted:
            call.service.store.remove(session)
    return reply._replace(headers=[(b"mcp-session-id", session_id.encode())]) if accepted else reply


async def _answer(call: Call, message: dict[str, Any]) -> Reply:
    service, method, request_id, params = (
        call.service,
        message["method"],
        message.get("id"),
        message.get("params") or {},
    )
    if method == "initialize":
        return await _initialize(call, message)
    if b"mcp-session-id" in call.headers:
        if (session := _session(call)) is None:
            return _error(request_id, INVALID_REQUEST, _GONE, 404)
        service.store.update(session)
        # No notification asks anything of this server, and mcp 1 would log pages for each message it does not know.
        if "id" not in message:
            return Reply(b"", status=202)
        if method not in _METHODS:
            return _error(request_id, NO_METHOD, f"Method not found. Valid methods: {', '.join(_METHODS)}.")
        return await _exchange(call, message, session)
    if method == openenv_client.CREATE:
        await _start(call, openenv_client.named_session(service, session_id := call.fresh_id()))
        return _reply(request_id, result={"session_id": session_id})
    if method in openenv_client.METHODS and "session_id" in params:
        return _reply(request_id, result=await openenv_client.answer_method(service, method, params, len(call.body)))
    if method == "tools/list":
        return _reply(request_id, result={"tools": list_tools(find_task(_chosen(call)))})
    # This also turns down the protocol revisions that have no sessions, and their clients fall back on initialize.
    return _error(request_id, INVALID_REQUEST, _NO_SESSION, 400)


def _is_request(message: dict[str, Any]) -> bool:
    method, request_id = message.get("method"), message.get("id")
    return (
        message.get("jsonrpc") == "2.0"
        and isinstance(method, str)
        and type(request_id) in (str, int, type(None))
        and max(len(method), len(str(request_id))) <= _NAME_CHARS
        and isinstance(message.get("params"), dict | None)
    )


def _is_foreign(call: Call) -> bool:
    """Whether a page of another site sent the request, which MCP requires a server to refuse."""
    origin = call.headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2] != call.headers.get(b"host")


async def mcp(call: Call) -> Reply:
    """MCP, with a tool for each operation. `initialize` starts an episode; the query takes the fields of /reset."""
    if _is_foreign(call):
        return _error(None, INVALID_REQUEST, "Pages of other sites may not use this server.", 403)
    try:
        message = await call.json()
    except BadRequest as refusal:
        return _error(None, PARSE_ERROR if isinstance(refusal, BadJson) else INVALID_REQUEST, str(refusal), 400)
    if not _is_request(message):
        # OpenEnv's validator sends {} and wants a 200.
        return _error(
            None, INVALID_REQUEST, "A request has jsonrpc 2.0, a method, a short id, and params as an object."
        )
    try:
        return await _answer(call, message)
    except Refusal as refusal:
        code = INVALID_PARAMS if isinstance(refusal, BadRequest) else SERVER_ERROR
        return _error(message.get("id"), code, str(refusal), refusal.status if isinstance(refusal, ServerFull) else 200)


async def end_mcp_session(call: Call) -> Reply:
    """Drop the episode that the Mcp-Session-Id header names."""
    if (session := _session(call)) is None:
        return _error(None, INVALID_REQUEST, _GONE, 404)
    call.service.store.remove(session)
    return Reply(b"{}")


_STATUSES = {
    "202": "A notification was taken.",
    "400": "The message cannot be read, or names no session.",
    "403": "A page of another site sent the request.",
    "404": "The session is gone.",
    "503": "The server is full. See Retry-After.",
}
_DOCS = {"tags": ["MCP"], "responses": {status: {"description": text} for status, text in _STATUSES.items()}}
ROUTES = (Route("POST", "/mcp", mcp, openapi=_DOCS), Route("DELETE", "/mcp", end_mcp_session, openapi=_DOCS))
