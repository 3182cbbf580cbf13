"""Helpers shared by the tests."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.loop import turns
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.table import Column, Table

ROOT = Path(__file__).parent.parent
__all__ = ["ROOT", "action", "apply", "rule_agent_sees", "serving", "table", "visitor"]


@contextmanager
def serving(*arguments, **env):
    """Start a server on a free port. Gives its URL and its process."""
    command = [sys.executable, "-m", "server.app", "--port", "0", *arguments]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as errors:
        process = subprocess.Popen(command, cwd=ROOT, env={**os.environ, **env}, stderr=errors, stdout=errors)
        try:
            while "startup complete" not in (text := log.read_text()):
                assert process.poll() is None, text
                time.sleep(0.05)
            yield text.split("Serving on ")[1].split()[0], process
        finally:
            process.terminate()
            process.wait()
        assert "Traceback" not in log.read_text(), log.read_text()


def table(**columns):
    return Table(Column(name, tuple(values)) for name, values in columns.items())


def apply(source, name, column=None, **params):
    operation = OPERATIONS[name]
    return operation.run(source, operation.parse(column, params))


def visitor(url, address):
    """A client that seems to come from `address` and, like curl, keeps no cookies."""
    client = httpx.Client(base_url=url, headers={"X-Forwarded-For": address})
    client.event_hooks["response"] = [lambda _: client.cookies.clear()]
    return client


def rule_agent_sees(client, fields, after_reset=lambda: None):
    """The observations of an episode that the rule agent plays through a typed client."""
    first = client.reset(**fields).observation.model_dump()
    after_reset()
    return [seen for _, seen in turns(RuleAgent(), first, lambda move: client.step(move).observation.model_dump())]
