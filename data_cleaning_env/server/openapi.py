"""OpenAPI entries for the routes that bypass FastAPI's router."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

from data_cleaning_env.server.calls import Route

_REF = "#/components/schemas/{model}"
_SESSION_HEADER = {
    "name": "X-Session-Id",
    "in": "header",
    "description": "Names the session. Without it, the cookie that /reset sets is used.",
    "schema": {"type": "string", "pattern": "^[!-~]{16,128}$"},
}
_REFUSALS = {
    "409": "There is no episode, it is done, or it is not the one named.",
    "413": "The input is past a limit.",
    "422": "The input is malformed.",
    "503": "The server is full. See Retry-After.",
}


class RefusalReply(BaseModel):
    detail: str = Field(examples=["The episode is done. Call reset to start another."])
    code: str = Field(examples=["SESSION_ERROR"])


def _json(model: type[BaseModel] | None) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REF.format(model=model.__name__)} if model else {}}}


def _entry(route: Route) -> dict[str, Any]:
    responses = {"200": {"description": "Success.", "content": _json(route.reply)}}
    responses |= {status: {"description": text, "content": _json(RefusalReply)} for status, text in _REFUSALS.items()}
    entry = {
        "tags": ["Episode"],
        **route.openapi,
        "operationId": route.handler.__name__,
        "summary": route.handler.__name__.replace("_", " ").capitalize(),
        "description": route.handler.__doc__ or "",
        "parameters": [*([] if "tags" in route.openapi else [_SESSION_HEADER]), *route.openapi.get("parameters", ())],
        "responses": responses | route.openapi.get("responses", {}),
    }
    if route.request:
        required = any(field.is_required() for field in route.request.model_fields.values())
        entry["requestBody"] = {"content": _json(route.request), "required": required}
    return entry


def add_routes(document: dict[str, Any], routes: Sequence[Route]) -> dict[str, Any]:
    routes = [route for route in routes if route.documented]
    models: list[type[BaseModel]] = [
        RefusalReply,
        *(model for route in routes for model in (route.request, route.reply) if model),
    ]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_REF)
    paths: dict[str, Any] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _entry(route)
    components = {"schemas": document["components"]["schemas"] | schemas["$defs"]}
    return {**document, "paths": paths | document["paths"], "components": components}
