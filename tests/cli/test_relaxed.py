"""Rules that a model cannot state, on the manual's Slitherlink."""

import random
import re
from itertools import product
from pathlib import Path

import pytest

import dlx
from dlx.testing import PuzzleContract

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")
SOURCE = re.search(r"(?s)```python file=slitherlink.py\n(.*?)```", PAGE)[1]
exec(SOURCE, names := {"__name__": __name__})
Slitherlink = names["Slitherlink"]


def empty(side):
    return Slitherlink(dict.fromkeys(product(range(side), repeat=2), "."))


def test_the_example_is_short():
    assert SOURCE.count("\n") < 80


@pytest.mark.parametrize("engine", ["auto", "links"])
def test_check_decides(engine):
    assert [dlx.count(empty(side), engine=engine) for side in (1, 2, 3)] == [1, 13, 213]


def test_a_faulty_part_is_never_tried_again():
    tried = []

    class Watched(Slitherlink):
        def faulty_parts(self, solution):
            assert not any(all(map(solution.count, part)) for part in tried if len(part) < 9)
            tried.extend(parts := [*super().faulty_parts(solution)])
            return parts

    clues = empty(4).clues | {(0, 0): "2", (3, 3): "2", (1, 2): "1"}
    assert dlx.count(Watched(clues)) == dlx.count(Slitherlink(clues), engine="links")
    assert tried


def test_every_question_heeds_check():
    puzzle = empty(3)
    for seed in range(5):
        assert puzzle.check(dlx.solve(puzzle, seed=seed))
        givens = dlx.givens(puzzle, seed=seed)
        assert dlx.count(puzzle, take=givens) == 1
        assert dlx.count(puzzle, 2, take=random.Random(seed).sample(givens, len(givens) - 1)) == 2
    assert dlx.rate(Slitherlink.parse(dlx.Spec("3.3\n.0.\n..."))) is None
    with pytest.raises(dlx.UsageError, match="all fail `check`"):
        dlx.conflict(Slitherlink.parse(dlx.Spec("00\n00")))
    with pytest.raises(dlx.UsageError, match="symmetries"):
        next(dlx.classes(puzzle))


def test_a_part_must_be_of_the_solution():
    class Stray(Slitherlink):
        def faulty_parts(self, solution):
            return [["stray"]]

    with pytest.raises(dlx.PluginError, match="'stray', which is not in the solution"):
        dlx.count(Stray(empty(3).clues))


class TooStrict(Slitherlink):
    """It never draws the top left corner."""

    def rules(self):
        return (rules := super().rules()) | {("corner", 0, 0): (rules["corner", 0, 0][0], [0])}


SQUARE = {"edges": [[[0, 0], [0, 1]], [[0, 0], [1, 0]], [[0, 1], [1, 1]], [[1, 0], [1, 1]]]}


@pytest.mark.parametrize(
    ("known", "complaint"),
    [
        ({"specs": ["3.\n.."]}, "0 solutions are found, and `counts` does not say so"),
        ({"counts": {"..\n..": 13}}, "6 solutions are found, and not 13"),
        ({"answers": {"..\n..": SQUARE}}, "is not found"),
        (
            {"planted": pytest.importorskip("hypothesis.strategies").just(("..\n..", SQUARE))},
            "is not found",
        ),
    ],
)
def test_the_contract_finds_a_model_that_is_too_strict(known, complaint):
    TooStrict.example = ""
    known = {"specs": ["..\n.."]} | known
    type(
        "Suite", (PuzzleContract,), {"puzzle": Slitherlink, **known}
    )().test_known_answers_are_found()
    with pytest.raises(AssertionError, match=complaint):
        type(
            "Suite", (PuzzleContract,), {"puzzle": TooStrict, **known}
        )().test_known_answers_are_found()
