"""The application."""

import argparse
import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from multiprocessing import parent_process
from typing import Any

from fastapi import FastAPI
from fastapi.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from data_cleaning_env import __version__
from data_cleaning_env.catalog import METADATA
from data_cleaning_env.server import http, info, mcp, task_api, web
from data_cleaning_env.server.calls import Dispatcher
from data_cleaning_env.server.openapi import add_routes
from data_cleaning_env.server.service import Service
from data_cleaning_env.server.ws import serve_socket
from data_cleaning_env.settings import Settings

ROUTES = (*http.ROUTES, *mcp.ROUTES, *task_api.ROUTES, *web.ROUTES)


def _refuse_sibling_workers() -> None:
    """Sessions live in one process, so workers that share a port would each see a part of every episode."""
    if parent_process() is None and "gunicorn" not in sys.modules:
        return
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-w", "--workers", default=os.environ.get("WEB_CONCURRENCY", "1"))
    if parser.parse_known_args()[0].workers != "1":
        raise RuntimeError("Run one worker for each port. To use more cores, put replicas behind deploy/nginx.conf.")


@asynccontextmanager
async def _lifespan(app: "App") -> AsyncIterator[None]:
    _refuse_sibling_workers()
    expiry = asyncio.create_task(app.service.expire_forever())
    try:
        yield
    finally:
        expiry.cancel()
        app.service.close()


class App(FastAPI):
    """Episode routes and /ws are answered at once; everything else goes through FastAPI."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            title="Data Cleaning Environment",
            description=METADATA["description"],
            version=__version__,
            lifespan=_lifespan,
            redoc_url=None,
        )
        self.service = Service(settings)
        self._dispatch = Dispatcher(self.service)
        self._direct = {(route.method, route.path): route for route in ROUTES}
        self.include_router(info.router)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if route := self._direct.get((scope.get("method", ""), path)):
            await self._dispatch(route, scope, receive, send)
        elif scope["type"] == "websocket" and path == "/ws":
            await serve_socket(self.service, receive, send, scope["query_string"])
        elif scope["type"] == "http" and (allowed := [route.method for route in ROUTES if route.path == path]):
            refusal = JSONResponse({"detail": "Method Not Allowed"}, 405, {"Allow": ", ".join(allowed)})
            await refusal(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        return add_routes(super().openapi(), ROUTES)


def build_app(settings: Settings | None = None) -> App:
    return App(settings or Settings.from_env())
