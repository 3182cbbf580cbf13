"""The scripted benchmark: the rule agent plays each classic task. Run it as a script or under pytest."""

from data_cleaning_env import DataCleaningEnvironment
from data_cleaning_env.agents.loop import turns
from data_cleaning_env.agents.rules import RuleAgent

EXPECTED = {"basic_cleaning": 0.9, "moderate_cleaning": 0.9, "full_pipeline": 0.9, "easy": 1, "medium": 1, "hard": 1}


def rule_agent_score(task):
    env = DataCleaningEnvironment()
    *_, (_, last) = turns(RuleAgent(), env.reset(task=task).model_dump(), lambda action: env.step(action).model_dump())
    print(f"{task}: {last['score']:.2f} in {last['step_count']} steps")
    return last["score"]


def test_rule_agent_scores():
    assert {task: rule_agent_score(task) for task in EXPECTED} == EXPECTED


if __name__ == "__main__":
    test_rule_agent_scores()
