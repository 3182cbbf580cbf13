"""Calls per server CPU-second, as a multiple of OpenEnv's stock server doing no work at the same reply size.

32 clients replay the rule agent's actions. Every seed is new to the server, and is played 8 times.
"""

import asyncio
import secrets
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import orjson

from benchmarks.harness import Figure, Server, serve, stock
from benchmarks.players import TRANSPORTS, Script, Transport, record

CLIENTS, GROUP, ROUNDS = 32, 8, 5
# Each task with the seeds in a round, and its targets.
CASES: dict[str, tuple[int, dict[str, float | None]]] = {
    "full_pipeline": (100, {"WebSocket": 2.0, "HTTP": 1.5}),
    "repair_medium": (24, {"WebSocket": 1.0, "HTTP": None}),
}


def rate(server: Server, transport: Transport, scripts: list[Script]) -> float:
    queue = (script for script in scripts for _ in range(GROUP))

    async def client() -> None:
        async with transport(server.url) as send:
            for script in queue:
                for kind, data in script.calls():
                    await send(kind, data)

    async def crowd() -> None:
        await asyncio.gather(*(client() for _ in range(CLIENTS)))

    before = server.cpu_seconds
    asyncio.run(crowd())
    return GROUP * sum(len(script.observations) for script in scripts) / (server.cpu_seconds - before)


def typical(scripts: list[Script]) -> bytes:
    """The observation nearest to the mean size, as the stock server would store it."""
    seen = [observation for script in scripts for observation in script.observations]
    size = mean(map(len, seen))
    fields = orjson.loads(min(seen, key=lambda observation: abs(len(observation) - size)))
    # openenv-core's server leaves metadata out of its replies, so it goes under another name.
    fields["details"] = fields.pop("metadata")
    return orjson.dumps(fields)


def measure() -> Iterator[Figure]:
    for task, (seeds, targets) in CASES.items():

        def fresh(task: str = task, seeds: int = seeds) -> list[Script]:
            return [record(task=task, seed=secrets.randbits(48)) for _ in range(seeds)]

        with TemporaryDirectory() as folder:
            warm_up = fresh()
            size = (stored := Path(folder, "observation.json")).write_bytes(typical(warm_up))
            with serve() as ours, serve(stock(), STORED_OBSERVATION=str(stored)) as theirs:
                for name, transport in TRANSPORTS.items():
                    batches = [warm_up, *(fresh() for _ in range(ROUNDS))]
                    rounds = [[rate(server, transport, batch) for server in (ours, theirs)] for batch in batches][1:]
                    rates = " against ".join(f"{median(side):,.0f}" for side in zip(*rounds, strict=True))
                    detail = f"{rates} calls; {size / 1000:.1f} KB replies"
                    yield Figure(f"{task}, {name}", median(a / b for a, b in rounds), "x", targets[name], None, detail)
