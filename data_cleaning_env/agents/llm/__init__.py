"""The language-model agent. It sees only observations."""

from typing import TYPE_CHECKING

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.agents.llm.manual import reply_schema
from data_cleaning_env.agents.llm.parsing import read_action
from data_cleaning_env.agents.llm.prompt import Conversation
from data_cleaning_env.agents.llm.settings import ModelSettings, ProviderError

if TYPE_CHECKING:
    from data_cleaning_env.agents.llm.provider import Provider

__all__ = ["LlmAgent", "ModelSettings", "ProviderError"]


class LlmAgent:
    """Plays one episode. `act` raises ProviderError when no answer comes: it never moves in the model's place."""

    def __init__(self, provider: "Provider") -> None:
        self.provider = provider
        self._conversation = Conversation()
        self.reply = ""
        self.prompt_tokens = self.completion_tokens = 0

    def act(self, observation: Observation) -> Action:
        columns = [column["name"] for column in observation["columns"]]
        schema = reply_schema(observation["metadata"]["valid_operations"], columns)
        completion = self.provider.complete(self._conversation.messages(observation), schema)
        self.reply = completion.text
        self.prompt_tokens += completion.prompt_tokens
        self.completion_tokens += completion.completion_tokens
        action = read_action(completion.text)
        self._conversation.chose(action)
        return action
