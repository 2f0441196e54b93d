import json
from functools import cache
from pathlib import Path

import pytest
from cssi_model import check_path

from pqiso import Engine, cssi
from pqiso.cssi import _checkpoint


@cache
def instance(seed=1):
    return cssi.Instance.random(e=20, seed=seed)


def solve(method, path=None, subject=None, **options):
    return cssi.solve(
        subject or instance(), method, checkpoint=path, engine=Engine(threads=1), **options
    )


def interrupt(method, path):
    """Ctrl-C as soon as the search has something to save."""

    def listener(progress):
        if progress.stage == "search":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(method, path, progress=listener)


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    monkeypatch.setattr("pqiso._util.tuning.PRODUCTS_A_SLICE", 2**12)


@pytest.fixture
def saved(tmp_path):
    interrupt("vow", path := tmp_path / "state.json")
    return path


@pytest.mark.parametrize("method", cssi.METHODS)
def test_a_resumed_search_repeats_nothing_but_the_table(tmp_path, method):
    path, whole = tmp_path / "state.json", solve(method)
    interrupt(method, path)
    assert json.loads(path.read_text())["position"] > 0
    resumed = solve(method, path)
    check_path(instance(), resumed.path)
    table = 0 if method == "vow" else whole.statistics.w
    assert resumed.statistics.steps == whole.statistics.steps + table
    assert resumed.statistics.collisions == whole.statistics.collisions

    heard = []
    assert solve(method, path, progress=heard.append).path == whole.path
    assert not heard
    assert [file.name for file in tmp_path.iterdir()] == ["state.json"]


def test_more_effort_carries_on_where_the_last_stopped(tmp_path):
    path, whole = tmp_path / "state.json", solve("vow", w=8, seed=7)
    with pytest.raises(cssi.NotFound):
        solve("vow", path, w=8, seed=7, effort=0.01)
    assert solve("vow", path).statistics.steps == whole.statistics.steps


def test_a_file_of_the_first_format_still_opens(tmp_path):
    path = tmp_path / "state.json"
    path.write_bytes(Path(__file__).with_name("checkpoint-1.json").read_bytes())
    check_path(instance(), solve("mitm-dfs", path).path)
    assert json.loads(path.read_text())["found"] == [1239, 824]  # the leaves keep their numbers


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved(saved, encoding):
    saved.write_bytes(saved.read_text().replace("\n", "\r\n").encode(encoding))
    check_path(instance(), solve("vow", saved).path)


def resealed(text, **changes):
    body = {**json.loads(text), **changes}
    del body["sha256"]
    return json.dumps({**body, "sha256": _checkpoint._checksum(body)})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[:200], "damaged"),
        (lambda text: "[" * 50000, "damaged"),
        (lambda text: '{"notes": 1}', "other kind of file"),
        (lambda text: text.replace('"position": ', '"position": 1'), "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "has version 2"),
        (lambda text: resealed(text, position=-1), "malformed"),
        (lambda text: resealed(text, settings={"w": "x"}), "malformed"),
        (lambda text: resealed(text, settings={}), "malformed"),
        (lambda text: resealed(text, found=[1, 2]), "does not verify"),
    ],
)
def test_a_damaged_file_is_refused_and_kept(saved, damage, message):
    saved.write_text(text := damage(saved.read_text()))
    with pytest.raises(cssi.InvalidCheckpoint, match=message):
        solve("vow", saved)
    assert saved.read_text() == text


def test_another_search_is_refused_and_the_file_kept(saved):
    before = saved.read_bytes()
    with pytest.raises(cssi.InvalidCheckpoint, match="another instance"):
        solve("vow", saved, instance(2))
    with pytest.raises(cssi.InvalidCheckpoint, match="method vow"):
        solve("mitm", saved)
    with pytest.raises(cssi.InvalidCheckpoint, match="w = 48, not 5"):
        solve("vow", saved, w=5)
    assert saved.read_bytes() == before


def test_a_bad_path_shows_before_any_work(tmp_path):
    heard = []
    with pytest.raises(FileNotFoundError):
        solve("vow", tmp_path / "missing" / "state.json", progress=heard.append)
    with pytest.raises(cssi.InvalidCheckpoint, match="not a regular file"):
        solve("vow", tmp_path, progress=heard.append)
    assert not heard
