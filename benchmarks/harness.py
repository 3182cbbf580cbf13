"""Servers under measurement, and the figures that come out."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
OURS = (BIN / "server",)
MB = 1e6


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def __str__(self) -> str:
        bounds = [
            f"{sign} {bound:g}" for sign, bound in ((">=", self.at_least), ("<=", self.at_most)) if bound is not None
        ]
        target = f"{'ok' if self.met else 'MISSED'} ({bounds[0]})" if bounds else ""
        return f"{self.name:<52}{self.value:>10,.2f} {self.unit:<4}{target:<18}{self.detail}".rstrip()


class Server(NamedTuple):
    url: str
    process: psutil.Process
    seconds_to_health: float

    @property
    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / MB


def stock(python: Path | str = sys.executable) -> list[Path | str]:
    return [python, "-m", "uvicorn", "benchmarks.stock:app", "--no-access-log"]


def _healthy(port: int) -> bool:
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(b"GET /health HTTP/1.0\r\n\r\n")
            return connection.recv(12).endswith(b"200")
    except ConnectionError:
        return False


@contextmanager
def serve(command: Sequence[Path | str] = OURS, **env: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.perf_counter()
    environment = {**os.environ, "GRADIO_ANALYTICS_ENABLED": "False", **env}
    with subprocess.Popen(
        [*command, "--port", str(port)], cwd=ROOT, env=environment, stderr=subprocess.DEVNULL
    ) as child:
        try:
            while not _healthy(port):
                if child.poll() is not None:
                    raise RuntimeError(f"{command} did not start")
                time.sleep(0.01)
            yield Server(f"http://127.0.0.1:{port}", psutil.Process(child.pid), time.perf_counter() - began)
        finally:
            child.terminate()


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: Path | str) -> Usage:
    """Run a command to its end. Gives the time on the clock and the peak memory."""
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.005)
    if child.returncode:
        raise RuntimeError(f"{command} failed")
    return Usage(time.perf_counter() - began, peak / MB)
