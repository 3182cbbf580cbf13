"""The figures of a run. An episode that failed is counted apart and is in no mean."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from data_cleaning_env.trajectories import Failure, Trajectory

VERDICTS = ("fixed", "missed", "damaged")
_MEANS = ("precision", "recall", "f1", "net_repair")
_MAX_FREEDOM = 2000  # Past this the quantile moves by less than 0.1%.


class Result(NamedTuple):
    """What is kept in memory of an episode."""

    task: str
    seed: int
    score: float | None
    reward: float
    steps: int
    invalid: int
    breakdown: dict[str, Any]
    prompt_tokens: int
    completion_tokens: int
    rejected_options: list[str]
    failure: Failure | None

    @classmethod
    def of(cls, episode: Trajectory) -> "Result":
        return cls(
            episode.reset.get("task", ""),
            episode.reset.get("seed", 0),
            episode.score,
            math.fsum(step.reward for step in episode.steps),
            len(episode.steps),
            sum(step.invalid for step in episode.steps),
            episode.breakdown,
            episode.prompt_tokens,
            episode.completion_tokens,
            episode.rejected_options,
            episode.failure,
        )


def _t_coverage(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)), by the finite series for whole degrees of freedom."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, total = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return 2 / math.pi * (angle + math.sin(angle) * total) if odd else math.sin(angle) * total


def t_quantile(freedom: int) -> float:
    """How many standard errors a two-sided 95% interval reaches."""
    freedom, low, high = min(freedom, _MAX_FREEDOM), 0.0, math.pi / 2
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _t_coverage(middle, freedom) < 0.95 else (low, middle)
    return math.sqrt(freedom) * math.tan(low)


def interval(values: Sequence[float], lowest: float = 0.0) -> list[float] | None:
    """Student's 95% interval for the mean, cut to the possible range. One value gives none."""
    if len(values) < 2:
        return None
    mean, reach = fmean(values), t_quantile(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return [round(max(lowest, mean - reach), 6), round(min(1.0, mean + reach), 6)]


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 6) if values else None


def _kinds(results: Sequence[Result]) -> dict[str, dict[str, int]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        for kind, counts in result.breakdown.get("kinds", {}).items():
            totals[kind].update(counts)
    return {kind: {verdict: totals[kind][verdict] for verdict in VERDICTS} for kind in sorted(totals)}


def _task(results: Sequence[Result]) -> dict[str, Any]:
    scored = [result for result in results if result.score is not None]
    scores = {result.seed: result.score for result in scored if result.score is not None}
    # A failure stops counting once its episode has been played again and scored.
    failures = {result.seed: result.failure for result in results if result.failure and result.seed not in scores}
    steps = sum(result.steps for result in scored)
    return {
        "mean_score": _mean(list(scores.values())),
        "episodes": len(scored),
        "ci95": interval(list(scores.values())),
        "mean_reward": _mean([result.reward for result in scored]),
        "mean_steps": _mean([result.steps for result in scored]),
        "invalid_share": round(sum(result.invalid for result in scored) / steps, 6) if steps else None,
        **{name: _mean([r.breakdown[name] for r in scored if name in r.breakdown]) for name in _MEANS},
        "kinds": _kinds(scored),
        "prompt_tokens": sum(result.prompt_tokens for result in results),
        "completion_tokens": sum(result.completion_tokens for result in results),
        "rejected_options": sorted({name for result in scored for name in result.rejected_options}),
        "provider_failures": sum(failure.source in ("provider", "deadline") for failure in failures.values()),
        "failures": [{"seed": seed, **failures[seed].model_dump(exclude={"lasting"})} for seed in sorted(failures)],
        "scores": {str(seed): scores[seed] for seed in sorted(scores)},
    }


def summarize(tasks: Iterable[str], results: Iterable[Result]) -> dict[str, dict[str, Any]]:
    by_task: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_task[result.task].append(result)
    return {task: _task(by_task[task]) for task in tasks}
