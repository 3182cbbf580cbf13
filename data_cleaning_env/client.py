"""The two typed clients: OpenEnv's WebSocket client, and one over plain HTTP."""

from collections.abc import Mapping
from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient

from data_cleaning_env.http_session import HttpSession
from data_cleaning_env.models import DataCleaningAction, DataCleaningObservation, DataCleaningState

__all__ = ["DataCleaningAction", "DataCleaningEnv", "DataCleaningHttpClient", "DataCleaningObservation"]

AnyAction = DataCleaningAction | Mapping[str, Any]


def _payload(action: AnyAction) -> dict[str, Any]:
    return dict(action) if isinstance(action, Mapping) else action.model_dump(exclude_defaults=True)


def _result(reply: Mapping[str, Any]) -> StepResult[DataCleaningObservation]:
    # OpenEnv's stock server sends reward and done only beside the observation.
    outcome = {"reward": reply["reward"], "done": reply["done"]}
    return StepResult(DataCleaningObservation.model_validate({**reply["observation"], **outcome}), **outcome)


class DataCleaningEnv(EnvClient[AnyAction, DataCleaningObservation, DataCleaningState]):
    """One WebSocket connection, which is one private session. It is async; `.sync()` gives a blocking one."""

    _owed: tuple[object, int] = (None, 0)  # a socket, and the replies that it has yet to deliver

    async def _send(self, message: dict[str, Any]) -> None:
        await super()._send(message)
        socket, count = self._owed
        self._owed = self._ws, count + 1 if socket is self._ws else 1

    async def _receive(self) -> dict[str, Any]:
        # The reply to a call that timed out still comes, and must not be taken for the next call's.
        while True:
            reply = await super()._receive()
            self._owed = self._owed[0], self._owed[1] - 1
            if self._owed[1] <= 0:
                return reply

    def _step_payload(self, action: AnyAction) -> dict[str, Any]:
        return _payload(action)

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[DataCleaningObservation]:
        return _result(payload)

    def _parse_state(self, payload: dict[str, Any]) -> DataCleaningState:
        return DataCleaningState.model_validate(payload)


class DataCleaningHttpClient(HttpSession):
    """A blocking client over /reset, /step and /state, with a private session."""

    def reset(self, **fields: Any) -> StepResult[DataCleaningObservation]:
        return _result(self.start(fields))

    def step(self, action: AnyAction) -> StepResult[DataCleaningObservation]:
        return _result(self.move(_payload(action)))

    def state(self) -> DataCleaningState:
        return DataCleaningState.model_validate_json(self.call("GET", "/state").content)
