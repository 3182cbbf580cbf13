"""Issue detection, the quality score, rewards and graders."""

from data_cleaning_env.grading.referee import Grade, Referee

__all__ = ["Grade", "Referee"]
