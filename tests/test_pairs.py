from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from data_cleaning_env.cli import main
from data_cleaning_env.commands import fetch
from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import BadRequest
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.tasks.pairs import DATA_DIR, FILES, PAIRS, data_dir
from data_cleaning_env.wire import ActionFields

from support import action

WRONG_CELLS = {
    "hospital": 509,
    "beers": 4362,
    "flights": 4920,
    "sat_results": 493,
    "ev_stations": 809,
    "zip_lookup": 381,
    "grocery_stores": 643,
    "alcohol_survey": 397,
    "mrsa_hospitals": 646,
}
CONTENTS = (b"n,town\n1,Osllo\n2,Romee\n3,A &amp; B\n4,Bern\n", b"N,Town\n1,Oslo\n2,Rome\n3,A  & B\n4,Bern\n")


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server with a tiny pair in the place of beers. Gives the folder of its two files."""
    folder = tmp_path / "mirror" / PAIRS["beers"].upstream
    folder.mkdir(parents=True)
    for name, content in zip(FILES, CONTENTS, strict=True):
        (folder / name).write_bytes(content)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(fetch.BASE_URL, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv(DATA_DIR, str(tmp_path / "cache"))
        monkeypatch.setitem(fetch.CHECKSUMS, "beers", tuple(sha256(content).hexdigest() for content in CONTENTS))
        yield folder
        server.shutdown()


def test_a_missing_pair_names_the_command_that_brings_it(mirror, tmp_path):
    with pytest.raises(BadRequest, match="`data-cleaning fetch beers`") as refusal:
        Episode(ResetRequest(task="beers"))
    assert str(tmp_path) not in str(refusal.value)
    assert main(["fetch", "beers"]) == 0

    episode = Episode(ResetRequest(task="beers"))
    episode.step(ActionFields.parse(action("map_values", "town", mapping={"Osllo": "Oslo", "Bern": "Born"})))
    breakdown = episode.grade().breakdown
    assert [breakdown[name] for name in ("errors_at_reset", "precision", "recall", "f1")] == [2, 0.5, 0.5, 0.5]


def test_fetch_keeps_good_files_and_replaces_damaged_ones(mirror):
    assert main(["fetch", "beers"]) == 0
    (mirror / "clean.csv").unlink()
    (data_dir() / "beers" / "dirty.csv").write_text("damaged")
    assert main(["fetch", "beers"]) == 0
    assert tuple((data_dir() / "beers" / name).read_bytes() for name in FILES) == CONTENTS


@pytest.mark.parametrize(("name", "cause"), [("beers", "does not match"), ("flights", "404"), ("ale", "Valid names")])
def test_a_failed_fetch_says_why_and_keeps_nothing(mirror, capsys, name, cause):
    (mirror / "dirty.csv").write_text("tampered")
    assert main(["fetch", name]) == 2
    assert cause in capsys.readouterr().err
    assert not [path for path in data_dir().rglob("*") if path.is_file()]


@pytest.mark.parametrize("name", PAIRS)
def test_each_pair_has_its_published_number_of_wrong_cells(name):
    if not (data_dir() / name).is_dir():
        pytest.skip(f"run `data-cleaning fetch {name}`, or set {DATA_DIR}")
    assert tuple(sha256((data_dir() / name / f).read_bytes()).hexdigest() for f in FILES) == fetch.CHECKSUMS[name]
    grade = Episode(ResetRequest(task=name)).grade()
    assert (grade.score, grade.breakdown["errors_at_reset"]) == (0, WRONG_CELLS[name])
