"""JSON-RPC at /mcp."""

import orjson

from data_cleaning_env.server.calls import Call, Reply, Route


async def mcp(call: Call) -> Reply:
    """JSON-RPC 2.0. It has no methods, so every request gets the matching error."""
    request = await call.json()
    code, message = (-32601, "Method not found") if "method" in request else (-32600, "Invalid Request")
    return Reply(orjson.dumps({"jsonrpc": "2.0", "id": request.get("id"), "error": {"code": code, "message": message}}))


ROUTES = (Route("POST", "/mcp", mcp),)
