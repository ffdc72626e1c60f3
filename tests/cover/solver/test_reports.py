"""Progress and estimates."""

import json
from unittest.mock import Mock

import pytest

import dlx
from dlx._cover.model.parts import Part
from dlx._cover.model.text_writer import lines
from dlx._cover.solver.questions import estimate
from driving import engine_for, matrix_of
from problems import dominoes, exams, mirrors, queens


def test_progress_only_goes_forward_and_ends_at_the_total(monkeypatch):
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    monkeypatch.setattr("dlx._cover.solver.tuning.ROUND_SECONDS", 0.002)
    reports = []
    dlx.count(queens(12), engine="links", progress=reports.append)
    shares, counts = [each.share for each in reports], [each.count for each in reports]
    assert (shares, counts) == (sorted(shares), sorted(counts))
    assert 0 < shares[len(shares) // 2] < 1
    assert (shares[-1], counts[-1], reports[-1].seconds_left) == (1, 14200, 0)


def test_a_quick_count_is_made_and_not_guessed():
    found = dlx.estimate(queens(6))
    assert (found.solutions, found.exact) == (4, True)


def test_an_estimate_is_near_the_published_count():
    found = dlx.estimate(queens(20))
    assert not found.exact
    assert found.solutions == pytest.approx(39029188884, rel=0.5)
    assert found.solutions_range[0] < found.solutions < found.solutions_range[1]
    assert found.seconds_range[0] < found.seconds < found.seconds_range[1]


def test_rare_solutions_are_estimated_too(specs, monkeypatch):
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 6)
    found = dlx.estimate(dlx.load(specs / "one_sided_9x10.txt"), distinct=True)
    assert 10_440_433 / 30 < found.solutions < 10_440_433 * 30


def test_no_probe_reaching_a_solution_is_not_zero(cli, monkeypatch):
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 0.3)
    text = "".join(lines(exams(20)))
    assert "no probe reached one" in cli("estimate", "-", "--no-symmetry", stdin=text).out
    assert (
        json.loads(cli("estimate", "-", "--no-symmetry", "--json", stdin=text).out)["solutions"]
        is None
    )


def test_a_part_that_presolve_has_emptied_is_probed_as_nothing():
    engine = engine_for(matrix_of(queens(6)).residual(Part(own=(1,))), "links")
    samples = estimate._probe(engine, [Part(own=(0,))], 0, dlx.Limits())
    assert {sample.nodes for sample in samples} == {0}


def test_a_listing_reports_progress_too(monkeypatch):
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    reports = []
    assert sum(1 for _ in dlx.solutions(queens(11), progress=reports.append)) == 2680
    assert 0 < reports[-1].count <= 2680


def test_a_quick_distinct_count_is_exact():
    found = dlx.estimate(dominoes(6, 6), distinct=True, symmetries=mirrors(6, 6))
    assert (found.solutions, found.exact) == (930, True)


def test_an_engine_that_cannot_be_probed_is_estimated_from_its_progress(monkeypatch):
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 1)
    found = dlx.estimate(queens(18), engine="sparse")
    assert found.solutions_range[0] < 666090624 < found.solutions_range[1]
    assert 1 < found.seconds_range[0] < found.seconds < found.seconds_range[1]


def test_a_puzzles_own_search_is_run_and_not_predicted_from_its_model(cli, specs, monkeypatch):
    found = dlx.estimate(dlx.load(specs / "nonogram_hard.non"))
    assert (found.solutions, found.exact) == (1, True)
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 0.2)
    permutations = "puzzle: nonogram\nrows\n" + "1\n" * 20 + "columns\n" + "1\n" * 20
    code, _, err = cli("estimate", "-", stdin=permutations)
    assert (code, "search of its own" in err) == (2, True)


def test_a_count_past_the_range_of_floats_is_not_understated(monkeypatch):
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 0.5)
    problem = dlx.ExactCover.from_sets([[option // 10] for option in range(5800)])
    with pytest.raises(dlx.UsageError, match="too many to estimate"):
        dlx.estimate(problem, engine="links", symmetries=[])


def test_a_time_that_nothing_foretells_is_not_made_up(monkeypatch):
    monkeypatch.setattr("dlx._dispatch.base.ESTIMATE_SECONDS", 0.2)
    with pytest.raises(dlx.UsageError, match="sat shows no progress"):
        dlx.estimate(queens(20), engine="sat", symmetries=[])


def test_a_share_that_is_only_a_rounding_error_foretells_nothing():
    assert estimate._from_progress(1e22, Mock(share_left=1 - 2**-53)).spread > 1e200
