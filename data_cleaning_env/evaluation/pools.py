"""Where episodes are played: on threads, on processes or on Ray. Each yields them as they finish."""

import multiprocessing
import os
import signal
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from importlib.util import find_spec
from itertools import islice
from multiprocessing.pool import ThreadPool
from threading import Event, Thread
from typing import Any
from unittest.mock import patch

from data_cleaning_env import __version__
from data_cleaning_env.errors import Refusal, clip, quoted
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.trajectories import Trajectory

Fields = Mapping[str, Any]
# A worker takes about this long to start, so a run that is over by then does without.
_START_SECONDS = 1.0
_RAY_RETRIES = 5
LOCAL_RAY = "local"


def on_threads(player: Player, resets: Sequence[Fields], workers: int, stop: Event) -> Iterator[Trajectory]:
    """For episodes that mostly wait. These threads are daemons, so Ctrl-C does not wait for a provider."""

    def play(fields: Fields) -> Trajectory | None:
        return None if stop.is_set() else player.play(fields)

    with ThreadPool(workers) as pool:
        yield from filter(None, pool.imap_unordered(play, resets))


def _start_worker() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=leave_with_parent, daemon=True).start()


def on_processes(player: Player, resets: Sequence[Fields], workers: int, stop: Event) -> Iterator[Trajectory]:
    """For episodes that mostly compute."""
    left, began = iter(resets), time.monotonic()
    for fields in left:
        yield player.play(fields)
        if stop.is_set():
            return
        if workers > 1 and time.monotonic() - began > _START_SECONDS:
            break
    else:
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        running: set[Future[Trajectory]] = set()
        try:
            while True:
                if not stop.is_set():
                    running |= {pool.submit(player.play, fields) for fields in islice(left, 2 * workers - len(running))}
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except BrokenProcessPool:
            raise Refusal("A worker process died, perhaps for want of memory. Try fewer --workers.") from None


def _play_on_ray(player: Player, fields: Fields, release: str) -> Trajectory:
    if release != __version__:
        raise RuntimeError(f"A Ray worker has release {__version__} of the package, and the driver has {release}.")
    return player.play(fields)


def _knock(address: str) -> None:
    # Ray itself retries a wrong address for many minutes, in silence.
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, ValueError, OverflowError):
        raise Refusal(f"No Ray cluster answers at {quoted(address)}. Give its head as HOST:PORT, or auto.") from None


def _connect(address: str) -> Any:
    if not find_spec("ray"):
        raise Refusal("--ray needs Ray. Install this package with its extra: pip install '.[ray]'")
    if address == LOCAL_RAY:
        # Whoever reaches a cluster can run code on it. Despite its name, this keeps Ray on loopback on Linux too.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    elif address != "auto" and "://" not in address:
        _knock(address)
    import ray

    # Even with the dashboard and usage statistics off, a new cluster's API server calls the cloud metadata
    # addresses. Ray has no switch for that, and tasks do not need the server.
    with patch("ray._private.node.Node.start_api_server"):
        try:
            ray.init(address, log_to_driver=False, include_dashboard=False if address == LOCAL_RAY else None)
        except ValueError as error:
            raise Refusal(f"Ray could not start: {error}") from None
    return ray


def on_ray(
    player: Player, resets: Sequence[Fields], workers: int | None, stop: Event, address: str
) -> Iterator[Trajectory]:
    """One Ray task for each episode. Ray places them, and plays one again if its worker dies."""
    ray = _connect(address)
    try:
        # An episode that waits for a model needs only a sliver of a core.
        task = ray.remote(num_cpus=0.1 if player.model else 1, max_retries=_RAY_RETRIES)(_play_on_ray)
        left = iter(resets)
        running: list[Any] = []
        while True:
            # Twice the cores keeps every node busy, and shows an autoscaler that there is demand.
            room = (workers or 2 * int(ray.cluster_resources().get("CPU", 1))) - len(running)
            if not stop.is_set():
                running += [task.remote(player, fields, __version__) for fields in islice(left, max(0, room))]
            if not running:
                return
            done, running = ray.wait(running)
            yield from ray.get(done)
    except ray.exceptions.RayError as error:
        raise Refusal(f"Ray could not play an episode: {clip(str(error).strip().splitlines()[-1], 300)}") from None
    finally:
        ray.shutdown()
