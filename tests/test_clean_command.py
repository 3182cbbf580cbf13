import os
import re
import subprocess
import sys

import pytest
from fake_provider import FakeProvider, script

from data_cleaning_env.cli import main

from support import ROOT, action

SAMPLE = ROOT / "examples" / "dirty_orders.csv"
FRAGILE = 'id,code,surname,note\n00123,1E5,Null,=1+1\n12345678901234567890,3-4,Meier,+1 555 0100\n7,x,Meyer,"a\nb"\n'
REPEATS = "name,age\nAnn,30\nBo,\nAnn,30\n"


@pytest.fixture
def clean(tmp_path, capsys, monkeypatch):
    """Runs the command on a text, in a folder of its own. Gives the status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "in.csv").write_bytes(text.encode())
        return main(["clean", "in.csv", *options]), *capsys.readouterr()

    return run


def test_untouched_cells_come_back_as_the_same_text(clean):
    status, out, err = clean(FRAGILE)
    assert (status, out) == (0, FRAGILE.replace("=", "'="))
    assert "1 cell that a spreadsheet would run" in err
    assert clean(out)[1] == out


@pytest.mark.parametrize("name", ["out.xlsx", "out.jsonl", "new/out.tsv"])
def test_each_output_format_reads_back(clean, tmp_path, name):
    expected = clean(FRAGILE)[1]
    assert clean(FRAGILE, "-o", name)[:2] == (0, "")
    assert main(["clean", name, "-o", "back.csv"]) == 0
    assert (tmp_path / "back.csv").read_text() == expected


def test_rows_go_only_when_asked_and_the_recipe_remembers(clean, capsys, tmp_path):
    assert clean(REPEATS)[1] == REPEATS
    _, out, err = clean(REPEATS, "--drop-duplicates")
    assert (out, "Removed 1 row" in err) == ("name,age\nAnn,30\nBo,\n", True)
    clean("name,age\nCy,1\n", "--drop-duplicates", "--recipe", "r.json")
    (tmp_path / "next.csv").write_text(REPEATS)
    assert (main(["replay", "r.json", "next.csv"]), capsys.readouterr().out) == (0, out)


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "in.csv"],
        ["-o", "link.csv"],
        ["--recipe", "in.csv"],
        ["-o", "x", "--recipe", "x"],
        ["-o", "."],
        ["-o", "x.xls"],
    ],
)
def test_a_bad_destination_is_refused_and_nothing_is_written(clean, tmp_path, options):
    (tmp_path / "link.csv").symlink_to("in.csv")
    assert clean(FRAGILE, *options)[:2] == (2, "")
    assert (tmp_path / "in.csv").read_text() == FRAGILE
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "link.csv"]


def test_limits_are_generous_unless_the_environment_sets_them(clean, monkeypatch):
    text = f"a,b\n1,{'x' * 200_000}\n2,y\n"
    assert clean(text)[:2] == (0, text)
    monkeypatch.setenv("DATA_CLEANING_MAX_ROWS", "1")
    status, _, err = clean(text)
    assert (status, "max_rows" in err) == (2, True)


def test_a_model_sees_data_only_when_asked_and_cannot_drop_rows_or_average(clean, monkeypatch):
    moves = [
        action("delete_rows", rows=[1]),
        action("drop_missing_rows"),
        action("remove_duplicates"),
        action("fill_missing", "age", strategy="mean"),
        action("impute_mean"),
        action("map_values", "name", mapping={"Bo": "\x1b[2JBob"}),
        action("submit"),
    ]
    with FakeProvider(script(*moves)) as provider:
        provider.patch(monkeypatch)
        assert clean(REPEATS)[0] == 0
        assert provider.requests == []
        status, out, err = clean(REPEATS, "--agent", "llm", "--brief", "Spell names in full.")
    assert (status, out) == (0, REPEATS.replace("Bo", "\x1b[2JBob"))
    assert "sent to fake-model" in err and "5 steps" in err and "\x1b" not in err
    assert "Spell names in full." in str(provider.requests[0])


def test_the_command_works_in_a_pipe_without_the_server_or_a_utf8_locale():
    code = "import sys; from data_cleaning_env.cli import main; main()\n"
    code += "assert not {'openenv', 'fastapi', 'openai'} & {*sys.modules}"
    done = subprocess.run(
        [sys.executable, "-c", code, "clean", "-"],
        input="name;n\r\nZoë;1,5\r\n".encode("utf-16"),
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert (done.returncode, done.stdout.decode()) == (0, "name,n\nZoë,1.5\n"), done.stderr


def test_the_sample_is_cleaned_and_its_recipe_gives_the_same_table(clean, capsys):
    _, out, err = clean(SAMPLE.read_text("utf-8"), "--recipe", "r.json")
    assert "00103,Ivy Null,Boston,02108,2026-03-05,1250.00,shipped\n" in out
    assert "04/03/2026" in out and "ambiguous date" in err
    assert "Bostno -> Boston" in err
    assert (main(["replay", "r.json", "in.csv"]), capsys.readouterr().out) == (0, out)


def test_dropping_duplicates_keeps_a_total_row(clean):
    text = SAMPLE.read_text("utf-8")
    _, out, err = clean(f"{text}{text.splitlines()[1]}\nTotal,,,,,2326.19,\n", "--drop-duplicates")
    assert (out.count("Ana Meier"), out.splitlines()[-1]) == (1, "Total,,,,,2326.19,")
    assert "not a record" in err and "Refused" not in err


def test_a_file_saved_in_another_country_is_cleaned_to_the_same_values(clean):
    text = SAMPLE.read_text("utf-8")
    abroad = text.replace('"$1,250.00"', "$1.250@00").replace(",", ";").replace("@", ",")
    abroad = "Orders;;\r\n\r\n" + re.sub(r"\.(\d\d;)", r",\1", abroad).replace("\n", "\r\n")
    assert clean(abroad)[1] == clean(text)[1]


def test_a_recipe_replaces_only_a_recipe(clean, tmp_path):
    (tmp_path / "data.csv").write_text(REPEATS)
    assert clean(REPEATS, "--recipe", "data.csv")[0] == 2
    assert (tmp_path / "data.csv").read_text() == REPEATS
    assert [clean(REPEATS, "--recipe", "r.json")[0] for _ in range(2)] == [0, 0]


def test_replay_refuses_dates_in_the_other_order(clean, tmp_path, capsys):
    clean("day\n2026-01-05\n2026-01-06\n2026-01-07\n25/01/2026\n", "--recipe", "r.json")
    (tmp_path / "same.csv").write_text("day\n04/03/2026\n25/04/2026\n")
    (tmp_path / "other.csv").write_text("day\n04/03/2026\n04/25/2026\n")
    assert (main(["replay", "r.json", "same.csv"]), capsys.readouterr().out) == (0, "day\n2026-03-04\n2026-04-25\n")
    status, (out, err) = main(["replay", "r.json", "other.csv"]), capsys.readouterr()
    assert (status, out) == (2, "")
    assert "'04/25/2026' has the other" in err
