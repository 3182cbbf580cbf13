"""Run OpenEnv's runtime graders on a running server, without Docker: `python validation/runtime.py URL [TASK...]`.

It needs `openenv` 0.10 or later, in an environment of its own, and nothing of this project.
"""

import sys
from pathlib import Path

from openenv.validation.graders import Subject
from openenv.validation.graders.runtime import ObservationSchemaGrader, RewardWellFormedGrader, StateContractGrader
from openenv.validation.parsers.openenv_yaml import OpenEnvYamlParser
from openenv.validation.runtime.collector import collect_runtime_evidence
from openenv.validation.runtime.contracts import RuntimePlan, RuntimeReset
from openenv.validation.types import CheckStatus

ROOT = Path(__file__).parent.parent
TASKS = ("basic_cleaning", "hard", "repair_easy", "repair_medium", "repair_hard")
# A look, a repair, an invalid move, an undo, and a harmful edit that is then handed in.
ACTIONS = [
    {"action_type": "view_rows"},
    {"action_type": "remove_duplicates"},
    {"action_type": "no_such_operation"},
    {"action_type": "undo"},
    {"action_type": "delete_rows", "params": {"rows": list(range(1, 21))}},
    {"action_type": "submit"},
]


def main(url: str, *tasks: str) -> int:
    manifest, failed = OpenEnvYamlParser().parse(ROOT), False
    for task in tasks or TASKS:
        reset = RuntimeReset(episode_id=f"validation-{task}", seed=1, options={"task": task})
        plan = RuntimePlan(plan_schema_version="1", reset=reset, actions=ACTIONS)
        evidence = collect_runtime_evidence(url, plan, episode_timeout_s=manifest.resources.episode_timeout_s)
        subject = Subject(ROOT, manifest, None, None, ROOT / "outputs", evidence)
        for grader in (RewardWellFormedGrader(), ObservationSchemaGrader(), StateContractGrader()):
            result = grader.run(subject)
            failed |= result.status is not CheckStatus.PASS
            print(task, result.check_id, result.status.value, evidence.failure_reason or "; ".join(result.evidence))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
