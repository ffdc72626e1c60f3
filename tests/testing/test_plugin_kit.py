"""The contract suite passes a sound plugin, and catches each wrong one."""

from dataclasses import dataclass
from itertools import product

import pytest

import dlx
from dlx.testing import PuzzleContract


@dataclass
class Latin(dlx.Puzzle):
    name = "latin"
    example = "size: 3"
    size: int

    @classmethod
    def parse(cls, spec):
        return cls(spec.integer("size", low=1, high=9))

    def model(self):
        lines = range(self.size)
        problem = dlx.ExactCover(product(["cell", "row", "column"], lines, lines))
        for r, c, v in product(lines, repeat=3):
            problem.add([("cell", r, c), ("row", r, v), ("column", c, v)], label=v)
        return problem

    def answer(self, solution):
        return [list(solution[at : at + self.size]) for at in range(0, self.size**2, self.size)]

    def check(self, answer):
        lines = [*answer, *zip(*answer, strict=True)]
        return len(answer) == self.size and all(sorted(x) == [*range(self.size)] for x in lines)

    def draw(self, answer):
        return dlx.Picture.from_rows(answer)


class AcceptsAnything(Latin):
    def check(self, answer):
        return True


class ForgetsColumns(Latin):
    def check(self, answer):
        return [sorted(row) for row in answer] == [[*range(self.size)]] * self.size


class RepeatsAnOption(Latin):
    def model(self):
        problem = super().model()
        problem.add(**problem.options()[-1]._asdict())
        return problem


class SearchMissesOne(Latin):
    def search(self, limits):
        return map(self.answer, list(dlx.solutions(self.model()))[1:])


class AnswersInSets(Latin):
    def answer(self, solution):
        return [{"row": set(row)} for row in super().answer(solution)]

    def check(self, answer):
        return True


class DrawsText(Latin):
    def draw(self, answer):
        return str(answer)


class TrustsItsInput(Latin):
    @classmethod
    def parse(cls, spec):
        return cls(min(int(spec.get("size")), 9))


class TestSoundPlugin(PuzzleContract):
    puzzle = Latin
    specs = ("size: 4", "size: 5")


@pytest.mark.parametrize(
    ("plugin", "test", "message"),
    [
        (AcceptsAnything, "test_corrupted_answers_fail_check", "check accepts"),
        (ForgetsColumns, "test_corrupted_answers_fail_check", "check accepts"),
        (RepeatsAnOption, "test_no_duplicates", "the same answer"),
        (SearchMissesOne, "test_engines_agree", "gives other answers"),
        (AnswersInSets, "test_json_and_drawing_work", "not JSON serializable"),
        (DrawsText, "test_json_and_drawing_work", "must return a Picture"),
        (TrustsItsInput, "test_any_text_gives_a_puzzle_or_a_spec_error", "failed in"),
    ],
)
def test_a_wrong_plugin_is_caught(plugin, test, message):
    suite = type("Suite", (PuzzleContract,), {"puzzle": plugin})()
    with pytest.raises(Exception, match=message):
        getattr(suite, test)()
