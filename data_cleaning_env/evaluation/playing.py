"""Playing and recording one episode, in process or at a URL."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.agents.llm import LlmAgent
from data_cleaning_env.agents.llm.settings import ModelSettings, OutOfTime, ProviderError, public_url
from data_cleaning_env.agents.loop import Move, turns
from data_cleaning_env.agents.registry import make_agent
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest, Refusal, clip
from data_cleaning_env.http_session import HttpSession
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.trajectories import Failure, Step, Trajectory, digest
from data_cleaning_env.wire import ActionFields

log = logging.getLogger(__name__)
# How long a server may take over one call. It bounds how far a run can overshoot its deadline.
_HURRIED_SECONDS, _PATIENT_SECONDS = 30, 300
Watcher = Callable[[Action, Observation], None]
# The first observation, the way to move, and the way to read the state.
Game = tuple[Observation, Move, Callable[[], Observation]]


@contextmanager
def _game(fields: Mapping[str, Any], url: str | None, timeout_s: float) -> Iterator[Game]:
    if url is not None:
        with HttpSession(url, timeout_s=timeout_s) as session:
            first = session.start(fields)["observation"]
            yield (
                first,
                lambda action: session.move(action)["observation"],
                lambda: session.call("GET", "/state").json(),
            )
        return
    episode = Episode(ResetRequest.parse(fields))

    def move(action: Action) -> Observation:
        episode.step(ActionFields.parse(action))
        return episode.observe()

    yield episode.observe(), move, episode.observe


@dataclass(frozen=True)
class Player:
    """An agent and where it plays. It can be sent to another process."""

    agent: str
    model: ModelSettings | None = None
    url: str | None = None

    def play(self, fields: Mapping[str, Any], watch: Watcher | None = None) -> Trajectory:
        """The episode that the reset `fields` start. If it cannot be finished it has a failure and no score."""
        record = Trajectory(agent=self.agent, model=self.model.model if self.model else None, reset=dict(fields))
        deadline = self.model.deadline if self.model else None
        try:
            if deadline and time.monotonic() > deadline:
                raise OutOfTime("The deadline passed before the episode began.", lasting=True)
            with _game(fields, self.url, _HURRIED_SECONDS if deadline else _PATIENT_SECONDS) as (first, move, state):
                record.digest = digest(first)
                agent = make_agent(self.agent, ResetRequest.parse(fields), self.model)
                llm = agent if isinstance(agent, LlmAgent) else None
                for action, seen in turns(agent, first, move):
                    record.steps.append(Step.of(action, seen, llm.reply if llm else None))
                    if llm:
                        record.prompt_tokens, record.completion_tokens = llm.prompt_tokens, llm.completion_tokens
                        record.rejected_options = sorted(llm.provider.unsupported)
                    if watch:
                        watch(action, seen)
                last = state()
                record.score, record.breakdown = last["score"], last["metadata"]["breakdown"]
        except Exception as error:
            record.failure = self._failure(error, started=record.digest is not None)
        return record

    def _failure(self, error: Exception, started: bool) -> Failure:
        if isinstance(error, ProviderError):
            late = isinstance(error, OutOfTime)
            return Failure(source="deadline" if late else "provider", message=str(error), lasting=error.lasting)
        if isinstance(error, Refusal):
            lasting = isinstance(error, BadRequest) and not started
            return Failure(source="environment", message=str(error), lasting=lasting)
        if self.url and (isinstance(error, httpx.HTTPError) or not started):
            status = f"HTTP {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else None
            message = f"No environment answered at {public_url(self.url)} ({status or type(error).__name__})."
            return Failure(source="environment", message=message)
        log.error("The %s agent's episode broke.", self.agent, exc_info=error)
        return Failure(source="agent", message=clip(repr(error), 300))
