"""Prometheus metrics. Labels come from fixed sets, never from what a client sent."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric

from data_cleaning_env.server.sessions import SessionStore

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0)


class Metrics:
    """Only the event loop counts, so this needs none of the locks that make the library's own histogram slow."""

    def __init__(self, store: SessionStore) -> None:
        self._store = store
        # For each set of labels: the calls in each bucket, those past the last, and then their total time.
        self._calls: dict[tuple[str, str, int], list[float]] = defaultdict(lambda: [0] * (len(_BUCKETS) + 2))
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def count(self, transport: str, call: str, status: int, seconds: float) -> None:
        tally = self._calls[transport, call, status]
        tally[bisect_left(_BUCKETS, seconds)] += 1
        tally[-1] += seconds

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("data_cleaning_sessions", "Open sessions.", len(self._store))
        yield GaugeMetricFamily("data_cleaning_session_bytes", "Estimated memory held by sessions.", self._store.weight)
        calls = HistogramMetricFamily(
            "data_cleaning_call_seconds", "Calls answered.", labels=("transport", "call", "status")
        )
        for labels, (*counts, total) in list(self._calls.items()):
            buckets = list(zip([*map(str, _BUCKETS), "+Inf"], accumulate(counts), strict=True))
            calls.add_metric(list(map(str, labels)), buckets, total)
        yield calls

    def render(self) -> bytes:
        return generate_latest(self._registry)
