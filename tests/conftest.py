import secrets

import httpx
import pytest
from hypothesis import HealthCheck, settings

from support import serving

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def url():
    """The `server` command, running in a process of its own."""
    with serving() as (address, _):
        yield address


@pytest.fixture
def http(url):
    """A plain HTTP client with a session of its own."""
    with httpx.Client(base_url=url, headers={"X-Session-Id": secrets.token_hex(16)}, timeout=60) as client:
        yield client
