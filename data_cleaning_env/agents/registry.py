"""Agents by name. The large ones are imported only when they are asked for."""

from functools import lru_cache
from typing import TYPE_CHECKING

from data_cleaning_env.agents.base import Agent
from data_cleaning_env.agents.llm import LlmAgent, ModelSettings
from data_cleaning_env.agents.reference import NoopAgent, RandomAgent
from data_cleaning_env.errors import BadRequest, listing, quoted
from data_cleaning_env.tasks import ResetRequest

if TYPE_CHECKING:
    from data_cleaning_env.agents.llm.provider import Provider

AGENTS = ("rules", "llm", "oracle", "random", "noop")


@lru_cache(maxsize=8)
def _provider(model: ModelSettings) -> "Provider":
    # Episodes share the connections, and what was learned of the options that the provider takes.
    from data_cleaning_env.agents.llm.provider import Provider

    return Provider(model)


def make_agent(name: str, request: ResetRequest | None = None, model: ModelSettings | None = None) -> Agent:
    """An agent for the one episode that `request` starts. `model` is read from the environment by default."""
    request = request or ResetRequest()
    if name == "rules":
        from data_cleaning_env.agents.rules import RuleAgent

        return RuleAgent()
    if name == "llm":
        return LlmAgent(_provider(model or ModelSettings.from_env()))
    if name == "oracle":
        from data_cleaning_env.agents.oracle import OracleAgent

        return OracleAgent(request)
    if name == "random":
        return RandomAgent(request.seed or request.index or 0)
    if name == "noop":
        return NoopAgent()
    raise BadRequest(f"Unknown agent {quoted(name)}. Valid agents: {listing(AGENTS)}.")
