"""Recorded episodes, and light clients that send them to a server."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, NamedTuple

import aiohttp
import orjson
from websockets.asyncio.client import connect

from data_cleaning_env.agents.base import Action
from data_cleaning_env.agents.loop import local_turns
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.episode import Episode
from data_cleaning_env.tasks import ResetRequest

# Sends a reset or a step, and gives the bytes of the reply.
Send = Callable[[str, dict[str, Any]], Awaitable[bytes]]
Transport = Callable[[str], AbstractAsyncContextManager[Send]]


class Script(NamedTuple):
    reset: dict[str, Any]
    actions: list[Action]
    observations: list[bytes]

    def calls(self) -> Iterator[tuple[str, dict[str, Any]]]:
        yield "reset", self.reset
        for action in self.actions:
            yield "step", action


def record(**reset: Any) -> Script:
    """The rule agent's play of one episode."""
    episode = Episode(ResetRequest(**reset))
    first = orjson.dumps(episode.observe())
    played = [(action, orjson.dumps(seen)) for action, seen in local_turns(RuleAgent(), episode)]
    actions = orjson.loads(orjson.dumps([action for action, _ in played], option=orjson.OPT_NON_STR_KEYS))
    return Script(reset, actions, [first, *(seen for _, seen in played)])


@asynccontextmanager
async def websocket(url: str) -> AsyncIterator[Send]:
    async with connect(f"ws{url.removeprefix('http')}/ws", max_size=None, proxy=None, ping_interval=None) as socket:

        async def send(kind: str, data: dict[str, Any]) -> bytes:
            await socket.send(orjson.dumps({"type": kind, "data": data}), text=True)
            reply = await socket.recv(decode=False)
            if b'"error"' in reply[:20]:
                raise RuntimeError(reply[:300])
            return reply

        yield send


@asynccontextmanager
async def http(url: str) -> AsyncIterator[Send]:
    headers = {"X-Session-Id": secrets.token_hex(16), "Content-Type": "application/json"}
    async with aiohttp.ClientSession(url, headers=headers, raise_for_status=True) as session:

        async def send(kind: str, data: dict[str, Any]) -> bytes:
            async with session.post(
                f"/{kind}", data=orjson.dumps({"action": data} if kind == "step" else data)
            ) as reply:
                return await reply.read()

        yield send


@asynccontextmanager
async def mcp(url: str) -> AsyncIterator[Send]:
    async with aiohttp.ClientSession(url, raise_for_status=True) as session:

        async def send(kind: str, data: dict[str, Any]) -> bytes:
            if kind == "reset":
                hello = {
                    "protocolVersion": "2025-06-18",
                    "capabilities": {},
                    "clientInfo": {"name": "b", "version": "1"},
                }
                method, params, query = "initialize", hello, data
                if "Mcp-Session-Id" in session.headers:
                    (await session.delete("/mcp")).release()
                    del session.headers["Mcp-Session-Id"]
            else:
                arguments = {**data["params"], **({"column": data["column"]} if data["column"] else {})}
                method, params, query = "tools/call", {"name": data["action_type"], "arguments": arguments}, {}
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            async with session.post("/mcp", params=query, json=request) as reply:
                if kind == "reset":
                    session.headers["Mcp-Session-Id"] = reply.headers["Mcp-Session-Id"]
                if b'"result"' not in (body := await reply.read())[:40]:
                    raise RuntimeError(body[:300])
                return body

        yield send


TRANSPORTS: dict[str, Transport] = {"WebSocket": websocket, "HTTP": http}
