"""The one episode loop."""

from collections.abc import Callable, Iterator

from data_cleaning_env.agents.base import Action, Agent, Observation
from data_cleaning_env.episode import Episode
from data_cleaning_env.wire import ActionFields

Move = Callable[[Action], Observation]


def turns(agent: Agent, observation: Observation, move: Move) -> Iterator[tuple[Action, Observation]]:
    """Each action the agent takes from `observation` until the episode is done, with what it then sees."""
    while not observation["done"]:
        action = agent.act(observation)
        observation = move(action)
        yield action, observation


def local_turns(agent: Agent, episode: Episode) -> Iterator[tuple[Action, Observation]]:
    def move(action: Action) -> Observation:
        episode.step(ActionFields.parse(action))
        return episode.observe()

    return turns(agent, episode.observe(), move)


def play(agent: Agent, episode: Episode) -> float:
    """Play the episode to its end in process and return the score."""
    for _ in local_turns(agent, episode):
        pass
    return episode.grade().score
