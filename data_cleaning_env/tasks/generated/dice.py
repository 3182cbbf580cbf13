"""Random draws that give the same results on every Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Python promises a stable stream only for `Random.random`, so every draw is made from it."""

    def __init__(self, name: str) -> None:
        # A text seed is hashed with SHA-512, so neighbouring seeds share nothing.
        self.random = Random(name).random

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        random, size = self.random, float(len(options))
        return [options[(random() * size).__trunc__()] for _ in range(count)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        random = self.random
        return sorted(options, key=lambda _: random())

    def uneven(self, options: Sequence[T], count: int) -> list[T]:
        """Draws in which some options are up to twice as common as others."""
        return self.picks([option for option in options for _ in range(self.between(2, 4))], count)
