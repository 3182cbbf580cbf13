"""What OpenEnv's tool client sends, which is not MCP.

Up to openenv-core 0.3.0 it wraps tool calls in step frames on /ws. Later it makes a session with a JSON-RPC method of
its own, resets that session over /ws?session_id=, and names it in the parameters of each call to /mcp.
"""

from typing import Any

import orjson

from data_cleaning_env.errors import BadRequest, Conflict, clip
from data_cleaning_env.server.mcp.toolbox import call_tool, list_tools, task_of
from data_cleaning_env.server.service import Service
from data_cleaning_env.server.sessions import GONE, Session

CREATE, CLOSE = "openenv/session/create", "openenv/session/close"
METHODS = (CLOSE, "tools/list", "tools/call")
STEP_TYPES = ("list_tools", "call_tool")


def named_session(service: Service, session_id: str) -> Session:
    """The session with this id, which has no episode if the store does not know it."""
    # No X-Session-Id or Mcp-Session-Id can spell this key.
    key = f"openenv {session_id[:128]}"
    return service.store.get(key) or Session(key)


async def answer_method(service: Service, method: str, params: dict[str, Any], size: int) -> dict[str, Any]:
    """The result of one of METHODS."""
    if not isinstance(session_id := params.get("session_id"), str):
        raise BadRequest(f"`session_id` must be the text that {CREATE} gave.")
    session = named_session(service, session_id)
    if method == CLOSE:
        service.store.remove(session)
        return {"closed": True}
    if method == "tools/list":
        if session.episode is None:
            raise Conflict(GONE)
        return {"tools": list_tools(task_of(session))}
    answer = await call_tool(service, session, params.get("name"), params.get("arguments"), size)
    # The client hands its caller `data`.
    return {**answer.result, "data": answer.report}


async def answer_step(service: Service, session: Session, action: dict[str, Any], size: int) -> bytes:
    """The frame that answers a step of one of STEP_TYPES."""
    observation: dict[str, Any]
    if action["type"] == "list_tools":
        tools = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["inputSchema"]}
            for tool in list_tools(task_of(session))
        ]
        observation, reward, done = {"tools": tools}, None, session.episode is not None and session.episode.done
    else:
        name = action.get("tool_name")
        report, reward = await call_tool(service, session, name, action.get("arguments"), size)
        observation, done = {"tool_name": clip(str(name)), "result": {"data": report}}, report["done"]
    return orjson.dumps({"type": "observation", "data": {"observation": observation, "reward": reward, "done": done}})
