"""A million calls, each reply compared with the same play in process, while memory is watched."""

import asyncio
import secrets
from collections.abc import Iterator
from itertools import cycle

from benchmarks.harness import Figure, Server, serve
from benchmarks.players import Script, http, record, websocket
from data_cleaning_env.tasks import CLASSIC

CALLS, CLIENTS, READINGS = 1_000_000, 32, 10
# More seeds than the server's caches hold, so that those keep turning over.
SEEDS = {**dict.fromkeys(CLASSIC, 300), "repair_easy": 300, "repair_medium": 300, "repair_hard": 10}


async def _soak(server: Server, scripts: list[Script]) -> tuple[int, list[float]]:
    queue, calls, wrong, memory = cycle(scripts), 0, 0, []

    async def client(number: int, until: int) -> None:
        nonlocal calls, wrong
        while calls < until:
            # Sessions come and go, and the HTTP ones are abandoned.
            async with (http if number % 4 == 0 else websocket)(server.url) as send:
                for _ in range(10):
                    script = next(queue)
                    for (kind, data), expected in zip(script.calls(), script.observations, strict=True):
                        reply = await send(kind, data)
                        calls, wrong = calls + 1, wrong + (expected not in reply)

    for reading in range(1, READINGS + 1):
        await asyncio.gather(*(client(number, reading * CALLS // READINGS) for number in range(CLIENTS)))
        memory.append(server.megabytes)
    return wrong, memory


def measure() -> Iterator[Figure]:
    scripts = [
        record(task=task, seed=secrets.randbits(48), episode_id="soak") for task in SEEDS for _ in range(SEEDS[task])
    ]
    secrets.SystemRandom().shuffle(scripts)
    with serve(DATA_CLEANING_IDLE_SECONDS="10") as server:
        wrong, memory = asyncio.run(_soak(server, scripts))
    yield Figure(f"wrong replies in {CALLS:,} calls", wrong, at_most=0)
    detail = "MB at each tenth: " + " ".join(f"{reading:.0f}" for reading in memory)
    yield Figure("memory at the end, against a fifth of the way in", memory[-1] / memory[1], "x", None, 1.1, detail)
