"""What a model is shown at each step. Its length is bounded however long the episode runs."""

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.agents.llm.manual import system_prompt
from data_cleaning_env.agents.llm.parsing import UNREADABLE, write_action
from data_cleaning_env.errors import clip
from data_cleaning_env.table.display import fit

DETAIL_CHARS, HISTORY_CHARS = 3200, 5000
_ACTION_CHARS, _GIST_CHARS = 200, 80


def outcome(observation: Observation) -> str:
    """What the last step did, in words."""
    if observation["error"]:
        return f"Invalid. {observation['error']}"
    return str(observation["metadata"].get("result", {}).get("text", ""))


class Conversation:
    """Call `messages` with each observation and `chose` with each action."""

    def __init__(self) -> None:
        self._actions: list[str] = []
        self._outcomes: list[str] = []

    def chose(self, action: Action) -> None:
        unreadable = action.get("action_type") == UNREADABLE
        self._actions.append(
            "(a reply with no JSON action)" if unreadable else clip(write_action(action), _ACTION_CHARS)
        )

    def messages(self, observation: Observation) -> list[dict[str, str]]:
        if len(self._outcomes) < len(self._actions):
            self._outcomes.append(outcome(observation))
        parts = [*self._history(), observation["current_text"], *_order(observation), "Your next action, as JSON:"]
        return [
            {"role": "system", "content": system_prompt(tuple(observation["metadata"]["valid_operations"]))},
            {"role": "user", "content": "\n".join(parts)},
        ]

    def _history(self) -> list[str]:
        """The latest steps with their results, earlier ones in a line each, and the earliest not at all."""
        lines, room = [], DETAIL_CHARS
        for at in reversed(range(len(self._actions))):
            result = self._outcomes[at]
            # The last result is in `current_text` already.
            is_last = at == len(self._actions) - 1
            room -= 0 if is_last else len(result)
            if is_last or room < 0 or result.startswith("Invalid"):
                result = clip(result.partition("\n")[0], _GIST_CHARS)
            lines.append(f"{at + 1}. {self._actions[at]} -> {result}")
        return ["Your steps so far:", *reversed(fit(lines, HISTORY_CHARS)), ""] if lines else []


def _order(observation: Observation) -> list[str]:
    issues = observation["pending_issues"]
    waits = [f"{i['issue_id']} after {', '.join(i['depends_on'])}" for i in issues if i["depends_on"]]
    return [clip(f"Order: {'; '.join(waits)}.", 400)] if waits else []
