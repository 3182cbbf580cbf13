"""Prometheus metrics. Labels come from fixed sets, never from what a client sent."""

from collections.abc import Callable
from functools import cache

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from data_cleaning_env.server.sessions import SessionStore

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)


class Metrics:
    def __init__(self, store: SessionStore) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Gauge("data_cleaning_sessions", "Open sessions.", registry=registry).set_function(lambda: len(store))
        memory = Gauge("data_cleaning_session_bytes", "Estimated memory held by sessions.", registry=registry)
        memory.set_function(lambda: store.weight)
        labels = ("transport", "call", "status")
        calls = Histogram("data_cleaning_call_seconds", "Calls answered.", labels, registry=registry, buckets=_BUCKETS)

        @cache
        def timer(transport: str, call: str, status: int) -> Callable[[float], None]:
            return calls.labels(transport, call, status).observe

        self.timer = timer

    def render(self) -> bytes:
        return generate_latest(self._registry)
