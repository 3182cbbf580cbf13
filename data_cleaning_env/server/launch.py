"""The `server` command."""

import argparse
import gc
import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Thread
from time import sleep

import uvicorn

from data_cleaning_env.server.app import App, build_app
from data_cleaning_env.settings import Settings

DEFAULT_PORT = 7860
_PING_SECONDS = 20


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, app: App) -> None:
        super().__init__(config)
        self._service = app.service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for HTTP calls in flight, but closes WebSockets at once.
        await self._service.drain()
        await super().shutdown(sockets)


def _server(app: App, log_level: str) -> uvicorn.Server:
    settings = app.service.settings
    config = uvicorn.Config(
        app,
        workers=1,
        log_level=log_level,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        # Compressing a reply takes longer than making it.
        ws_per_message_deflate=False,
        # A frame a little past the limit gets an error frame; one far past it is never buffered.
        ws_max_size=2 * settings.max_body_bytes,
        # Pings keep proxies from closing the socket, but a client that is busy generating cannot answer them.
        ws_ping_interval=_PING_SECONDS,
        ws_ping_timeout=None,
    )
    return _Server(config, app)


def _listen(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048)


@contextmanager
def running(settings: Settings | None = None) -> Iterator[str]:
    """Serve on a free loopback port in a background thread, and give the URL."""
    server = _server(build_app(settings), "warning")
    with _listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            if not thread.is_alive():
                raise RuntimeError("The server did not start.")
            sleep(0.01)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="server", description="Serve the Data Cleaning environment.")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument(
        "--port", type=int, action="append", help=f"repeat it to listen on several; default: $PORT, else {DEFAULT_PORT}"
    )
    args = parser.parse_args(argv)
    try:
        ports = dict.fromkeys(args.port or [int(os.environ.get("PORT") or DEFAULT_PORT)])
        app, listeners = build_app(), [_listen(args.host, port) for port in ports]
    except (OSError, OverflowError, ValueError) as error:
        parser.exit(2, f"server: {error}\n")
    for listener in listeners:
        print(f"Serving on http://{args.host}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    # A worker thread gives the event loop its turn after this long; the default 5 ms adds up over one request.
    sys.setswitchinterval(0.0005)
    # A collection stops every session. What start-up made lives for ever, and tables hold no cycles to find.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    with suppress(KeyboardInterrupt):
        _server(app, "info").run(listeners)
