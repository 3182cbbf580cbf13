"""Episode routes on bare ASGI. A framework's routing and dependency layers cost more than a cleaning step does."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import orjson
from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams
from starlette.requests import cookie_parser
from starlette.types import Receive, Scope, Send

from data_cleaning_env.errors import BadRequest, Refusal, ServerFull, explain
from data_cleaning_env.server.service import Service
from data_cleaning_env.server.sessions import Session, new_id
from data_cleaning_env.table.table import check_limit

COOKIE = "data_cleaning_session"
RETRY_SECONDS = 5
M = TypeVar("M", bound=BaseModel)
Headers = Sequence[tuple[bytes, bytes]]
_SESSION_ID = re.compile(r"[!-~]{16,128}").fullmatch
_UPLOADS_AT_ONCE = 4


class Reply(NamedTuple):
    body: bytes
    headers: Headers = ()
    status: int = 200
    media_type: bytes = b"application/json"


def refusal_body(refusal: Refusal) -> dict[str, str]:
    return {"detail": str(refusal), "code": refusal.code}


class Call:
    __slots__ = ("body", "headers", "scope", "service")

    def __init__(self, service: Service, scope: Scope) -> None:
        self.service, self.scope = service, scope
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.body = b""

    @property
    def query(self) -> QueryParams:
        return QueryParams(self.scope["query_string"])

    @property
    def address(self) -> str:
        return (self.scope.get("client") or ("",))[0]

    @property
    def session_id(self) -> str | None:
        """The session that the header names, or else the cookie."""
        if (header := self.headers.get(b"x-session-id")) is not None:
            if not _SESSION_ID(name := header.decode("latin-1")):
                raise BadRequest("X-Session-Id must be 16 to 128 visible ASCII characters.")
            return name
        cookie = cookie_parser(self.headers.get(b"cookie", b"").decode("latin-1")).get(COOKIE, "")
        return cookie if _SESSION_ID(cookie) else None

    @property
    def session(self) -> Session:
        """The caller's session, which has no episode if the store does not know it."""
        store, name = self.service.store, self.session_id
        if name is None:
            return store.at_address(self.address) or Session()
        return store.get(name) or Session(name)

    def fresh_id(self) -> str:
        # A load balancer names the key it routed by, and finds it again at the front of the id.
        route = self.headers.get(b"x-session-route", b"").decode("latin-1")
        return f"{quote(route, safe=':')[:64]}~{new_id()}" if route else new_id()

    async def json(self) -> dict[str, Any]:
        return await self.service.parse(self.body) if self.body else {}

    async def read(self, model: type[M]) -> M:
        try:
            return model.model_validate(await self.json())
        except ValidationError as error:
            raise BadRequest(explain(error, model)) from None


Handler = Callable[[Call], Awaitable[Reply]]


@dataclass(frozen=True)
class Route:
    """A handler, with what the OpenAPI document says of it. Its docstring is the description."""

    method: str
    path: str
    handler: Handler
    request: type[BaseModel] | None = None
    reply: type[BaseModel] | None = None
    # The setting that bounds the body.
    limit: str = "max_action_bytes"
    openapi: Mapping[str, Any] = field(default_factory=dict)
    documented: bool = True


class Dispatcher:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._uploading = 0

    async def __call__(self, route: Route, scope: Scope, receive: Receive, send: Send) -> None:
        began, call, held = perf_counter(), Call(self._service, scope), 0
        settings = self._service.settings
        most: int = getattr(settings, route.limit)
        try:
            # The declared length gives a refusal before any of the body is read.
            size, chunks, more = int(call.headers.get(b"content-length", 0)), [], True
            while more and size <= most:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                chunks.append(chunk := message["body"])
                held += len(chunk)
                self._uploading += len(chunk)
                size, more = max(size, held), message.get("more_body", False)
                if more and held > settings.max_action_bytes // 4 and self._busy():
                    raise ServerFull("Too many large uploads are under way. Try again shortly.")
            if size > most:
                check_limit("The size of the body", size, settings, route.limit)
            call.body = b"".join(chunks)
            del chunks
            reply = await route.handler(call)
        except Refusal as refusal:
            wait = [(b"retry-after", b"%d" % RETRY_SECONDS)] if isinstance(refusal, ServerFull) else []
            reply = Reply(orjson.dumps(refusal_body(refusal)), wait, refusal.status)
        finally:
            self._uploading -= held
        # Yielding lets the loop do all the waiting steps and then all the writes, which keeps the CPU's caches warm.
        await asyncio.sleep(0)
        headers = [(b"content-type", reply.media_type), (b"content-length", b"%d" % len(reply.body)), *reply.headers]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        await send({"type": "http.response.body", "body": reply.body})
        self._service.metrics.count("http", route.path, reply.status, perf_counter() - began)

    def _busy(self) -> bool:
        return self._uploading > _UPLOADS_AT_ONCE * self._service.settings.max_body_bytes
