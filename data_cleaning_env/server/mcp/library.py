"""One exchange through the official MCP library. Importing it takes most of a second, so routes.py waits for a client.

The library runs stateless, with a server made for each request: sessions belong to our one store.
"""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Scope

from data_cleaning_env import ENV_NAME, __version__
from data_cleaning_env.server.calls import Reply

CallTool = Callable[[], Awaitable[dict[str, Any]]]
# openenv-core 0.3.0 brings mcp 2 and openenv 0.10.0 brings mcp 1, and the two take their handlers differently.
_MCP_1 = version("mcp").startswith("1.")
_JSON = [(b"content-type", b"application/json"), (b"accept", b"application/json, text/event-stream")]


def _server(instructions: str | None, tools: Callable[[], list[dict[str, Any]]], call_tool: CallTool) -> Any:
    async def on_list(*request: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": tools()})

    async def on_call(*request: object) -> types.CallToolResult:
        return types.CallToolResult.model_validate(await call_tool())

    make: Callable[..., Any] = Server
    if not _MCP_1:
        return make(
            ENV_NAME, version=__version__, instructions=instructions, on_list_tools=on_list, on_call_tool=on_call
        )
    server = make(ENV_NAME, version=__version__, instructions=instructions)
    server.request_handlers |= {types.ListToolsRequest: on_list, types.CallToolRequest: on_call}
    return server


async def exchange(
    scope: Scope,
    body: bytes,
    instructions: str | None,
    tools: Callable[[], list[dict[str, Any]]],
    call_tool: CallTool,
) -> Reply:
    """The library's reply to the JSON-RPC message in `body`."""
    manager = StreamableHTTPSessionManager(_server(instructions, tools, call_tool), json_response=True, stateless=True)
    headers = [*_JSON, *[(name, value[:40]) for name, value in scope["headers"] if name == b"mcp-protocol-version"]]
    sent: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async def send(message: Message) -> None:
        sent.append(message)

    async with manager.run():
        await manager.handle_request({**scope, "headers": headers}, receive, send)
    return Reply(b"".join([message["body"] for message in sent[1:]]), status=sent[0]["status"])
