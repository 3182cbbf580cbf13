"""The yardstick: OpenEnv's stock server, whose environment returns one stored observation for every call."""

import json
import os
from pathlib import Path
from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State, create_app

_PATH = os.environ.get("STORED_OBSERVATION")
STORED: dict[str, Any] = json.loads(Path(_PATH).read_bytes()) if _PATH else {}


class OpenAction(Action, extra="allow"):
    pass


class OpenObservation(Observation, extra="allow"):
    pass


class DoesNothing(Environment[OpenAction, OpenObservation, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, seed: int | None = None, episode_id: str | None = None, **kwargs: Any) -> OpenObservation:
        return OpenObservation(**STORED)

    def step(self, action: OpenAction, timeout_s: float | None = None, **kwargs: Any) -> OpenObservation:
        return OpenObservation(**STORED)

    @property
    def state(self) -> State:
        return State()


app = create_app(DoesNothing, OpenAction, OpenObservation, max_concurrent_envs=1000)
