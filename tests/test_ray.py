"""`data-cleaning eval --ray` on a cluster of its own."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from fake_provider import FakeProvider

from data_cleaning_env.cli import main

pytestmark = pytest.mark.slow
COMMAND = [Path(sys.executable).with_name("data-cleaning"), "eval"]


def lines(folder):
    path = folder / "episodes.jsonl"
    return sorted(path.read_bytes().splitlines()) if path.exists() else []


def kill_a_busy_worker(driver):
    for process in psutil.Process(driver.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "ray::_play_on_ray" in " ".join(process.cmdline()):
                process.kill()
                return True
    return False


@pytest.mark.parametrize(
    ("words", "total"),
    [
        (["--agent", "rules", "--task", "classic", "generated", "--episodes", "12"], 108),
        (["--agent", "llm", "--task", "full_pipeline", "--episodes", "40"], 40),
    ],
)
def test_ray_gives_the_in_process_episodes_though_a_worker_is_killed(tmp_path, monkeypatch, words, total):
    pytest.importorskip("ray")
    here, there, killed = tmp_path / "here", tmp_path / "there", False
    with FakeProvider() as provider:
        provider.patch(monkeypatch)
        assert main(["eval", *words, "--workers", "1", "--out", str(here)]) == 0
        with subprocess.Popen([*COMMAND, *words, "--ray", "--out", there]) as driver:
            while driver.poll() is None and not killed:
                killed = len(lines(there)) >= 4 and kill_a_busy_worker(driver)
                time.sleep(0.01)
    assert (killed, driver.returncode, len(lines(here))) == (True, 0, total)
    assert lines(there) == lines(here)


def test_a_cluster_of_our_own_runs_no_usage_reporter_and_stays_on_loopback(tmp_path):
    pytest.importorskip("ray")
    commands = set()
    with subprocess.Popen([*COMMAND, "--agent", "rules", "--task", "easy", "--ray", "--out", tmp_path]) as driver:
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess):
                commands |= {" ".join(child.cmdline()) for child in psutil.Process(driver.pid).children(recursive=True)}
            time.sleep(0.1)
    assert driver.returncode == 0
    assert any("--node_ip_address=127.0.0.1" in command for command in commands)
    assert not any("dashboard/dashboard.py" in command for command in commands)


def test_an_address_with_no_cluster_is_refused(tmp_path, capsys):
    pytest.importorskip("ray")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert main(["eval", "--agent", "rules", "--task", "easy", "--ray", address, "--out", str(tmp_path)]) == 2
    assert "No Ray cluster answers" in capsys.readouterr().err
