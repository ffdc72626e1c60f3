import errno
import json
import math
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import reduce
from itertools import permutations
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover import engines
from dlx._cover.model.parts import Account, Accounts, Ledger, Part
from dlx._cover.model.text_writer import lines
from dlx._cover.solver import checkpoint, tuning
from dlx._cover.solver.job import Job
from dlx._cover.solver.questions.count import Count
from dlx._cover.solver.tasks.runner import Goal, Start
from dlx._cover.solver.tasks.search import Search
from dlx._dispatch import Settings, search_of
from driving import engine_for
from problems import dominoes, every_feature, mirrors, queens, strip

FIXTURES = Path(__file__).parent


def interrupted(problem, path, **settings):
    """Leave a checkpoint with some of the work done, however fast this machine is."""

    def stop(progress):
        if progress.count or b'"method"' in path.read_bytes():
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(tuning, "ROUND_SECONDS", 0.001)
        patch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
        for name in ("SAVE_SECONDS", "_SAVING"):
            patch.setattr(f"dlx._cover.solver.questions.count.{name}", 0)
        dlx.count(problem, checkpoint=path, progress=stop, **settings)
    return json.loads(path.read_bytes().partition(b"\n")[0])


@pytest.mark.parametrize("first", ["auto", "links", "memo", "sparse", "components"])
@pytest.mark.parametrize("second", ["auto", "links", "memo"])
def test_any_engine_resumes_any_other(tmp_path, first, second):
    path = tmp_path / "queens.json"
    assert interrupted(queens(12), path, engine=first, threads=3)["parts"]
    assert dlx.count(queens(12), checkpoint=path, engine=second, threads=1) == 14200
    assert json.loads(path.read_text())["parts"] == []
    assert dlx.count(queens(12), checkpoint=path, timeout=0) == 14200


@pytest.mark.parametrize(("distinct", "expected"), [(False, 12988816), (True, 1629189)])
def test_a_count_with_symmetries_resumes(tmp_path, distinct, expected):
    path, settings = tmp_path / "board.json", {"distinct": distinct, "symmetries": mirrors(8, 8)}
    assert interrupted(dominoes(8, 8), path, engine="links", **settings)["parts"]
    assert dlx.count(dominoes(8, 8), checkpoint=path, **settings) == expected


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("checkpoint-1.json", [], "9356\n"),
        ("checkpoint-1-distinct.json", ["--distinct"], "2339\n"),
        ("checkpoint-2.json", [], "9356\n"),
        ("checkpoint-2-distinct.json", ["--distinct"], "2339\n"),
    ],
)
def test_stored_files_resume(cli, specs, tmp_path, name, flags, expected):
    """Never regenerate these. They also pin the order of a packing's items and options."""
    path = shutil.copy(FIXTURES / name, tmp_path)
    saved = json.loads(Path(path).read_text())
    assert saved["parts"]
    assert int(saved["total"], 16)
    assert cli("count", specs / "pentomino_6x10.txt", "--checkpoint", path, *flags).out == expected


KILLABLE = """
from dlx._cover.solver import tuning
from dlx._cover.solver.questions import count
from dlx.__main__ import run
count.SAVE_SECONDS, tuning.ROUND_SECONDS = 0, 0.005
run()
"""


def test_a_running_count_is_saved_again_and_again(tmp_path, monkeypatch):
    monkeypatch.setattr("dlx._cover.solver.questions.count.SAVE_SECONDS", 0)
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    monkeypatch.setattr(tuning, "ROUND_SECONDS", 0.001)
    path, states = tmp_path / "state", set()
    dlx.count(queens(13), checkpoint=path, progress=lambda _: states.add(path.read_bytes()))
    assert len(states) > 2


def test_a_count_survives_kills_at_random_moments(tmp_path):
    spec, path, rng = tmp_path / "queens.dlx", tmp_path / "state.json", random.Random(1)
    spec.write_text("".join(lines(queens(15))))
    command = [sys.executable, "-c", KILLABLE, "count", spec, "--checkpoint", path, "--no-symmetry"]
    totals = []
    for _ in range(10):
        before = path.read_text() if path.exists() else '"total":"0x0"'
        arguments = ["--engine", "links", "--threads", str(rng.randint(1, 3))]
        with subprocess.Popen([*command, *arguments], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and (not path.exists() or before in path.read_text()):
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.1))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        totals.append(int(json.loads(path.read_text())["total"], 16))
    assert totals == sorted(totals)
    assert 0 < totals[-1] < 2279184
    assert subprocess.run(command, capture_output=True, text=True).stdout == "2279184\n"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"total":"0x', '"total":"0x1'), "damaged"),
        (lambda text: text.replace('"version":2', '"version":4'), "from a later dlx"),
        (lambda text: "my notes\n", "not a dlx checkpoint"),
        (lambda text: "", "not a dlx checkpoint"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(tmp_path, spoil, message):
    path = tmp_path / "state.json"
    dlx.count(queens(6), checkpoint=path)
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.raises(dlx.SpecError, match=message):
        dlx.count(queens(6), checkpoint=path)
    assert path.read_text() == spoilt


def test_another_counts_file_is_refused(tmp_path):
    path = tmp_path / "state.json"
    dlx.count(dominoes(4, 4), checkpoint=path)
    with pytest.raises(dlx.SpecError, match="another problem"):
        dlx.count(dominoes(4, 6), checkpoint=path)
    dlx.count(dominoes(4, 4), checkpoint=tmp_path / "turned", distinct=True, symmetries=[])
    with pytest.raises(dlx.SpecError, match="under other symmetries"):
        dlx.count(
            dominoes(4, 4), checkpoint=tmp_path / "turned", distinct=True, symmetries=mirrors(4, 4)
        )
    with pytest.raises(dlx.SpecError, match="counts all solutions"):
        dlx.count(dominoes(4, 4), checkpoint=path, distinct=True, symmetries=mirrors(4, 4))


def triangle(*costs):
    return dlx.ExactCover.from_sets(["a", "b", "c", "ab", "bc", "ac"], costs=[*costs, 1, 1, 1])


def classes(problem, path):
    return dlx.count(problem, distinct=True, symmetries="auto", checkpoint=path)


def forget_costs(path):
    """As in the files of dlx 1.1."""
    content = json.loads(path.read_text())
    del content["checksum"], content["costs"]
    path.write_text(json.dumps(content | {"checksum": checkpoint._checksum(content)}))


@pytest.mark.parametrize(("first", "second"), [*permutations([(1, 1, 1), (2, 3, 1), (2, 1, 1)], 2)])
def test_classes_under_other_costs_are_refused(tmp_path, first, second):
    expected, saved = classes(triangle(*first), path := tmp_path / "ck"), path.read_text()
    with pytest.raises(dlx.SpecError, match="under other costs"):
        classes(triangle(*second), path)
    assert (path.read_text(), classes(triangle(*first), path)) == (saved, expected)


def test_costs_that_define_no_class_may_change(tmp_path):
    assert classes(triangle(2, 3, 1), tmp_path / "a") == classes(triangle(5, 9, 1), tmp_path / "a")
    assert dlx.count(triangle(1, 1, 1), checkpoint=tmp_path / "b") == 4
    assert dlx.count(triangle(2, 3, 1), checkpoint=tmp_path / "b", timeout=0) == 4


def test_a_finished_file_that_records_no_costs_is_not_taken_at_its_word(tmp_path):
    path = tmp_path / "ck"
    assert classes(triangle(1, 1, 1), path) == 2
    forget_costs(path)
    assert (classes(triangle(1, 1, 1), path), classes(triangle(2, 3, 1), path)) == (2, 4)
    forget_costs(path)
    with pytest.raises(dlx.SpecError, match="under other costs"):
        classes(triangle(1, 1, 1), path)


def test_a_file_that_records_no_costs_keeps_its_count_of_all_solutions(tmp_path):
    plain = queens(12)
    priced = dlx.ExactCover(plain.primary, plain.secondary)
    for option in plain.options():
        priced.add(option.items, cost=option.label == 1)
    count = Count(Job(plain, None, Goal("links", 1, dlx.Limits())), True, path := tmp_path / "ck")
    count.run(500, None, None)
    forget_costs(path)
    resumed = Count(Job(priced, None, Goal("links", 1, dlx.Limits())), True, path)
    assert resumed.accounts.total == count.accounts.open[()].ledger.total > 0
    assert classes(priced, path) == classes(priced, None) == 14200


def no_space(_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_loses_no_earlier_state(tmp_path, monkeypatch):
    path = tmp_path / "state.json"
    interrupted(queens(12), path)
    earlier = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_space)
        with pytest.raises(dlx.SpecError, match="no space left"):
            dlx.count(queens(12), checkpoint=path)
    assert (path.read_bytes(), os.listdir(tmp_path)) == (earlier, ["state.json"])


def test_a_disk_that_fills_later_is_only_a_warning(tmp_path, monkeypatch, caplog):
    def fill_the_disk(_):
        monkeypatch.setattr(os, "fsync", no_space)

    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    assert dlx.count(queens(12), checkpoint=tmp_path / "state", progress=fill_the_disk) == 14200
    assert caplog.text.count("the count goes on") == 1


def test_what_is_no_file_or_cannot_be_read_is_refused(tmp_path):
    (tmp_path / "file").write_text('{"format": "not a dlx checkpoint"}')
    causes = {".": "not a file", "file/below": "cannot read it", "file": "not a dlx checkpoint"}
    for name, cause in causes.items():
        with pytest.raises(dlx.SpecError, match=cause):
            dlx.count(queens(6), checkpoint=tmp_path / name)


def test_format_1_keeps_its_work_when_it_is_saved_again(specs, tmp_path):
    puzzle = dlx.load(specs / "pentomino_6x10.txt")
    for name, distinct, expected in [("1", False, 9356), ("1-distinct", True, 2339)]:
        path = Path(shutil.copy(FIXTURES / f"checkpoint-{name}.json", tmp_path))
        before = int(json.loads(path.read_text())["total"], 16)
        after = interrupted(puzzle, path, distinct=distinct, engine="links")
        assert (after["version"], int(after["total"], 16) >= before) == (2, True)
        assert dlx.count(puzzle, checkpoint=path, distinct=distinct) == expected


def test_the_file_grows_only_in_step_with_the_depth(tmp_path):
    paths = {cells: tmp_path / str(cells) for cells in (1000, 8000)}
    for cells, path in paths.items():
        dlx.count(strip(cells), 2000, engine="links", threads=1, checkpoint=path)
        assert len(json.loads(path.read_text())["parts"]) > cells // 2
    assert paths[8000].stat().st_size < 10 * paths[1000].stat().st_size


@pytest.mark.parametrize(("first", "second"), [("links", "auto"), ("bits", "memo")])
def test_resuming_is_never_much_slower_than_starting_again(tmp_path, first, second):
    def work(**settings):
        search = search_of(dominoes(14, 14), Settings(second, 1, **settings), dlx.Limits(300))
        assert search.count() == 112202208776036178000000
        return search._race.work

    path = tmp_path / "board.json"
    dlx.count(dominoes(14, 14), 10**5, engine=first, threads=1, checkpoint=path)
    assert work(checkpoint=path) < 3 * work()


def fields_of(content, path=()):
    inside = content.items() if isinstance(content, dict) else ()
    for key, value in enumerate(content[:3]) if isinstance(content, list) else inside:
        yield (*path, key)
        yield from fields_of(value, (*path, key))


@given(st.data())
@settings(max_examples=150)
def test_any_field_may_be_wrong_under_a_right_checksum(specs, tmp_path, data):
    """It is refused, or else it is a ledger that can be searched."""
    name = data.draw(st.sampled_from(["1", "1-distinct", "2", "2-distinct"]))
    content = json.loads((FIXTURES / f"checkpoint-{name}.json").read_text())
    del content["checksum"]
    *way, last = data.draw(st.sampled_from(list(fields_of(content))))
    junk = [None, True, -1, 0, 1, 10**400, -(10**9), 0.5, math.nan, "", "0x-1", [], [0], [[]], {}]
    reduce(getitem, way, content)[last] = data.draw(st.sampled_from(junk))
    path = tmp_path / "state.json"
    path.write_text(json.dumps(content | {"checksum": checkpoint._checksum(content)}))
    puzzle = dlx.load(specs / "pentomino_6x10.txt")
    try:
        assert dlx.count(puzzle, 1, distinct="distinct" in name, checkpoint=path) in (0, 1)
    except dlx.SpecError as error:
        assert error.file == str(path)  # noqa: PT017


def test_a_fresh_start_is_not_saved_before_it_has_caught_up():
    count = Count(Job(queens(8), None, Goal("links", 1, dlx.Limits())), distinct=False)
    saved = Account(Ledger(50, [Part(own=(0,))]), work=1)
    count.accounts = Accounts(0, {(): saved})
    race = count.begin(())
    race.field.runners = [
        Search(engines.load("links"), race.field.matrix, Start(work=9), race.goal)
    ]
    count.record((), race)
    assert count.accounts.total == 50


@pytest.mark.parametrize("name", ["frontier", "live"])
def test_stored_sweeps_resume(tmp_path, name):
    """Never regenerate these. They pin the layout of a state."""
    path = shutil.copy(FIXTURES / f"checkpoint-3-{name}.bin", tmp_path)
    search = search_of(every_feature(), Settings(checkpoint=path), dlx.Limits())
    assert search.count() == dlx.count(every_feature(), engine="components")
    assert "resumed" in search.method


def test_a_resumed_sweep_is_not_ousted_by_a_fresh_one():
    count = Count(Job(board := dominoes(20, 20), None, Goal("auto", 1, dlx.Limits())), False)
    sweep = engine_for(board, "sweep.frontier").walk(Part())
    while sweep.share_done < 0.4:
        sweep.advance(10**6)
    count.accounts = Accounts(0, {(): Account(sweep.ledger(), tuning.SETTLED + 1)})
    race = count.begin(())
    while not race.winner:
        race.advance()
    assert "resumed" in race.name


def test_a_sweep_keeps_its_layer(tmp_path):
    saved = interrupted(dominoes(20, 20), path := tmp_path / "state", engine="memo", threads=2)
    assert (saved["version"], saved["parts"][0][-1]["stage"] > 0) == (3, True)
    data = path.read_bytes()
    assert dlx.count(dominoes(20, 20), checkpoint=path) == dlx.count(dominoes(20, 20))
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    with pytest.raises(dlx.SpecError, match="damaged"):
        dlx.count(dominoes(20, 20), checkpoint=path)
