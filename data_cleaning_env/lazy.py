"""Results that are computed on first use, and kept."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from typing_extensions import Self

T = TypeVar("T")


class lazy(Generic[T]):
    """`functools.cached_property` without its class-wide lock, through which (before Python 3.12)
    one thread's large table would hold up every other session."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        value = instance.__dict__[self._name] = self._compute(instance)
        return value


class Memo:
    """An immutable object on which higher layers can keep results of their own."""

    def memo(self, compute: Callable[[Self], T]) -> T:
        """`compute(self)`, worked out once."""
        kept = self.__dict__.setdefault("_memo", {})
        if compute not in kept:
            kept[compute] = compute(self)
        result: T = kept[compute]
        return result
