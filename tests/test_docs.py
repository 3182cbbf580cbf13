"""The manual stays true."""

import re
import subprocess
import sys
from dataclasses import fields

import pytest

from data_cleaning_env.cli import main
from data_cleaning_env.settings import Settings

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_operations_page_matches_the_registry():
    made = subprocess.check_output([sys.executable, "-m", "scripts.operations_page"], cwd=ROOT, text=True)
    assert (ROOT / "docs/operations.md").read_text() == made


def test_every_limit_is_documented():
    documented = re.findall(r"^\| `(\w+)` \| \d", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)
    assert documented == [field.name for field in fields(Settings)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_example_runs(url, capsys):
    example = (ROOT / "docs/protocol.md").read_text().split("```python")[1].split("```")[0]
    exec(example.replace("http://127.0.0.1:7860", url), {})
    # 3 of 100 cells are filled: +.012 + .05 - .01. The grade is .8 / 2 + .2 * (1 - 1/4).
    assert capsys.readouterr().out.split() == ["0.052", "0.988", "0.55", "0.988"]


def test_the_readmes_before_and_after_is_real(capsys):
    before, after = re.findall(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    sample = ROOT / "examples/dirty_orders.csv"
    assert main(["clean", str(sample)]) == 0
    assert set(before.splitlines()) < set(sample.read_text().splitlines())
    assert set(after.splitlines()) < set(capsys.readouterr().out.splitlines())
