"""The files that deployment reads."""

import subprocess
import sys

import pytest

from support import ROOT


def test_both_dockerfiles_are_the_same():
    # OpenEnv's validator refuses a symbolic link, so server/Dockerfile has to be a copy.
    assert (ROOT / "server/Dockerfile").read_text() == (ROOT / "Dockerfile").read_text()


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("server.launch", {"openenv", "openai", "mcp", "gradio"}),
        ("cli", {"pydantic", "fastapi", "openenv"}),
    ],
)
def test_entry_points_leave_slow_imports_for_later(module, unwanted):
    code = f"import sys, data_cleaning_env.{module}; print(*sys.modules)"
    assert unwanted.isdisjoint(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())
