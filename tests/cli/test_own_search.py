"""No flag changes the answer of a puzzle whose model cannot say all its rules."""

import json
from itertools import permutations

import pytest

import dlx

CYCLES = sorted([*map(str, each)] for each in ["1230", "1302", "2031", "2310", "3012", "3201"])


class Tour(dlx.Puzzle):
    """Where each of four towns leads. The model allows all 24 permutations, and not only cycles."""

    name = "tour"
    parse = classmethod(lambda cls, spec: cls())

    def model(self):
        problem = dlx.ExactCover([(side, town) for side in "<>" for town in range(4)])
        for here in range(4):
            for there in range(4):
                cost = (here + 1) * abs(here - there)
                problem.add([("<", here), (">", there)], label=(here, there), cost=cost)
        return problem

    def search(self, limits):
        return filter(self.check, map(list, permutations("0123")))

    def answer(self, solution):
        return [str(there) for _, there in solution]

    def check(self, answer):
        return answer in CYCLES

    def draw(self, answer):
        return dlx.Picture(notes=["".join(answer)])


class Declared(Tour):
    is_relaxed = True
    search = dlx.Puzzle.search


@pytest.fixture
def run(cli, monkeypatch):
    def run_on(puzzle, command, *flags):
        monkeypatch.setattr("dlx.cli._session.Session.read", lambda *_: [puzzle])
        return cli(command, "-", *flags)

    return run_on


@pytest.mark.parametrize("kind", [Tour, Declared])
def test_every_question_heeds_the_check(kind):
    for engine in "auto", "links", "memo", "sat":
        assert sorted(dlx.solutions(kind(), engine=engine)) == CYCLES
        assert dlx.count(kind(), engine=engine) == 6
        assert dlx.estimate(kind(), engine=engine).solutions == 6
    assert dlx.count(kind(), distinct=True, symmetries=[]) == 6
    assert (dlx.count(kind(), take=[1]), dlx.count(kind(), omit=[1])) == (2, 4)
    assert dlx.frequencies(kind()) == [2 * (k % 5 > 0) for k in range(16)]
    assert {*map(tuple, dlx.sample(kind(), 99, seed=1))} == {*map(tuple, CYCLES)}
    costs = [sum((k + 1) * abs(k - int(to)) for k, to in enumerate(each)) for each in CYCLES]
    assert [each.cost for each in dlx.by_cost(kind(), 3)] == sorted(costs)[:3]


def test_the_commands_heed_it(run, tmp_path):
    assert run(Tour(), "count", "--engine", "links").out == "6\n"
    listed = json.loads(run(Tour(), "solve", "--all", "--distinct", "--json").out)["solutions"]
    assert run(Tour(), "count", "--distinct").out == f"{len(listed)}\n"
    assert set(map(tuple, listed)) <= set(map(tuple, CYCLES))
    assert "Move: (0, 3)" in run(Tour(), "hint").out
    assert "may have more solutions" in run(Tour(), "export").err
    code, _, err = run(Tour(), "count", "--checkpoint", tmp_path / "ck")
    assert (code, "is_relaxed = False" in err) == (2, True)


@pytest.mark.parametrize(("answers", "word"), [(CYCLES[:5], "more"), (CYCLES * 2, "fewer")])
def test_a_model_that_the_check_does_not_mend_is_refused(answers, word):
    puzzle = Tour()
    puzzle.search = lambda _: iter(answers)
    with pytest.raises(dlx.UsageError, match=f"{word} answers pass"):
        dlx.count(puzzle, engine="links")


def test_the_best_so_far_passes_the_check_too(monkeypatch):
    def stop(self):
        self.ranking.offer([0, 5, 10, 15])
        raise dlx.Stopped

    monkeypatch.setattr("dlx._cover.solver.questions.cheapest.Cheapest._settle", stop)
    with pytest.raises(dlx.Stopped) as caught:
        dlx.cheapest(Tour())
    assert caught.value.best is None


def test_a_model_that_is_said_to_be_exact_is_searched_alone(tmp_path):
    puzzle = Tour()
    puzzle.is_relaxed, puzzle.search = False, None
    assert dlx.count(puzzle, checkpoint=tmp_path / "ck") == 24


def test_the_paths_of_a_space_are_filtered_too():
    class Pick(Tour):
        start = ""
        model = lambda self: self  # noqa: E731
        moves = staticmethod(lambda path: [((0, t), path + t) for t in "0123" if t not in path])
        is_goal = staticmethod(lambda path: len(path) == 4)

    assert dlx.count(Pick()) == dlx.count(Pick(), engine="bfs") == 6
