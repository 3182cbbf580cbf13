"""Episodes as chat messages for supervised training."""

from typing import Any

from data_cleaning_env.agents.llm.parsing import write_action
from data_cleaning_env.agents.llm.prompt import Conversation
from data_cleaning_env.trajectories import Trajectory, replay

FORMAT, VERSION = "data-cleaning-chat", 1


def chat_examples(trajectory: Trajectory) -> list[dict[str, Any]]:
    """For each valid step: the very prompt that the llm agent is shown there, and the action as its answer."""
    conversation, examples = Conversation(), []
    for at, episode in enumerate(replay(trajectory, exact=False)):
        if at < len(trajectory.steps):
            step, prompt = trajectory.steps[at], conversation.messages(episode.observe())
            conversation.chose(step.action)
            if not step.invalid:
                messages = [*prompt, {"role": "assistant", "content": write_action(step.action)}]
                about = {"task": episode.task.id, "agent": trajectory.agent, "step": at + 1, "score": trajectory.score}
                examples.append({"messages": messages, **about, "format": FORMAT, "version": VERSION})
    return examples
