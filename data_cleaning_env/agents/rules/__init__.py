"""The rule agent. It works from observations and public actions alone."""

from data_cleaning_env.agents.base import Action, Observation
from data_cleaning_env.agents.rules.listed import resolve_listed_issue


class RuleAgent:
    def act(self, observation: Observation) -> Action:
        return resolve_listed_issue(observation)
