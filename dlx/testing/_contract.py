"""The tests that every puzzle must pass."""

import functools
import json
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlx import api
from dlx._cover.model.problem import ExactCover
from dlx._dispatch import Settings, model_of, model_search
from dlx._dispatch.making import Maker
from dlx._plugins.hooks import check_puzzle_class
from dlx._plugins.reading import parse_with
from dlx.errors import SpecError, Stopped
from dlx.limits import Limits
from dlx.picture import FORMATS, Picture, encode
from dlx.puzzle import Puzzle, implements
from dlx.spec import Spec
from dlx.testing._corruptions import canonical, damaged, reordered, unordered
from dlx.testing._solvers import seeded

Source = str | Path

_ENGINES = ("auto", "links", "bits", "memo")  # the others are too slow for many a fair example
_MOST_ANSWERS, _MOST_CORRUPTIONS = 1000, 300
_SECONDS_FOR_ARBITRARY_TEXT = 0.05
_MARKS = [*"0123456789 \n.#:=,-|/x", "\n\n", "Я"]


class _Case(NamedTuple):
    puzzle: Puzzle
    answers: list[Any]

    @property
    def is_complete(self) -> bool:
        return len(self.answers) < _MOST_ANSWERS


class PuzzleContract:
    """Subclass this under a name that begins with `Test`, and set `puzzle`.

    It runs on the puzzle's `example` and on `specs`, which are texts or `Path`s. Keep them small:
    up to 1000 answers of each are listed, on every engine. Each must have a solution, unless its
    number in `counts` is 0. `answers` gives specs a known answer, and `planted` is a strategy that
    builds a spec around a random answer, and gives the two.

    >>> class TestSoma(dlx.testing.PuzzleContract):
    ...     puzzle, counts = type(dlx.load("specs/cube.txt")), {"111 111 111\\n" * 3: 11520}
    """

    puzzle: ClassVar[type[Puzzle]]
    specs: ClassVar[Sequence[Source]] = ()
    counts: ClassVar[Mapping[Source, int]] = {}
    answers: ClassVar[Mapping[Source, Any]] = {}
    planted: ClassVar[st.SearchStrategy[tuple[str, Any]] | None] = None

    def corruptions(self, answer: Any) -> Iterable[Any]:
        """Altered answers. `check` must refuse each one that is not a solution in its own right.

        By default one value is changed or dropped. Override this if one solution has several
        spellings, or if answers hold a field that `check` has no reason to read.
        """
        return damaged(answer)

    def test_known_answers_are_found(self) -> None:
        """A model that is too strict gives only right answers, so nothing else would show it."""

        def require(source: Source, answer: Any) -> None:
            puzzle = parse_with(self.puzzle, _spec(source))[0]
            found = [*map(unordered, api.solutions(puzzle, _MOST_ANSWERS))]
            is_missed = len(found) < _MOST_ANSWERS and unordered(answer) not in found
            if is_missed or not puzzle.check(answer):
                raise AssertionError(f"{answer} is not found, or fails check, in:\n{source}")

        for source in dict.fromkeys(self._sources()):
            known = self.counts.get(source)
            for puzzle in parse_with(self.puzzle, _spec(source)):
                count = api.count(puzzle, 1 if known is None else known + 1)
                if count != (1 if known is None else known):
                    due = "`counts` does not say so" if known is None else f"not {known:,}"
                    raise AssertionError(f"{count:,} solutions are found, and {due}, in:\n{source}")
        for source, answer in self.answers.items():
            require(source, answer)
        if self.planted is not None:
            seeded(25)(given(self.planted)(lambda pair: require(*pair)))()

    def test_answers_pass_check(self) -> None:
        for puzzle, answers in self._cases():
            for answer in answers:
                if not puzzle.check(json.loads(json.dumps(answer))):
                    raise AssertionError(f"check refuses this answer after JSON: {answer}")

    def test_corrupted_answers_fail_check(self) -> None:
        tried = 0
        for case in self._cases():
            for answer in case.answers[:3]:
                wrong = self._wrong_answers(answer, case)
                passed = [each for each in wrong if _accepts(case.puzzle, each)]
                # A longer path, or an answer that was not listed, may well obey the rules.
                is_sure = case.is_complete and isinstance(model_of(case.puzzle), ExactCover)
                if len(passed) > (0 if is_sure else len(wrong) // 2):
                    raise AssertionError(f"check accepts {passed[0]}, a corruption of {answer}")
                tried += len(wrong)
        if not tried:
            raise AssertionError("no answer could be corrupted; override `corruptions`")

    def test_no_duplicates(self) -> None:
        for _, answers in self._cases():
            if len(set(map(canonical, answers))) < len(answers):
                raise AssertionError(
                    "two solutions give the same answer, so `count` is too high; "
                    "does the model tell apart things that the puzzle does not?"
                )

    def test_count_equals_the_listing(self) -> None:
        for puzzle, answers in self._cases():
            count = api.count(puzzle, _MOST_ANSWERS + 1)
            if min(count, _MOST_ANSWERS) != len(answers):
                raise AssertionError(f"count gives {count}, but {len(answers)} answers are listed")

    def test_engines_agree(self) -> None:
        """With each other, and with the puzzle's own search, obstacle and symmetries."""
        for case in self._cases():
            puzzle, model = case.puzzle, model_of(case.puzzle)
            if not case.is_complete:
                continue
            is_cover = isinstance(model, ExactCover)
            for engine in _ENGINES if is_cover else ["auto"]:
                search = model_search(model, Settings(engine), Limits())
                found = [*map(puzzle.answer, search.solutions(_MOST_ANSWERS))]
                if puzzle.is_relaxed and len(found) == _MOST_ANSWERS:
                    continue
                found = [each for each in found if not puzzle.is_relaxed or puzzle.check(each)]
                if sorted(map(canonical, found)) != sorted(map(canonical, case.answers)):
                    raise AssertionError(f"the model on engine {engine} gives other answers")
            if is_cover and puzzle.symmetries() is not None:
                listed = sum(1 for _ in api.solutions(puzzle, distinct=True))
                if (count := api.count(puzzle, _MOST_ANSWERS + 1, distinct=True)) != listed:
                    raise AssertionError(f"{listed} distinct answers are listed, {count} counted")

    def test_json_and_drawing_work(self) -> None:
        for puzzle, answers in self._cases():
            for answer in answers[:2]:
                json.dumps(answer, allow_nan=False)
                picture = puzzle.draw(answer)
                if not isinstance(picture, Picture) or not str(picture).strip():
                    raise AssertionError(f"draw must return a Picture of something: {picture!r}")
                for suffix in FORMATS:
                    encode([picture], suffix)

    def test_hints_can_be_drawn(self) -> None:
        for puzzle, answers in self._cases():
            if answers and implements(type(puzzle), "draw_hint"):
                picture = puzzle.draw_hint(answers[0])
            elif answers and isinstance(model := model_of(puzzle), ExactCover):
                picture = puzzle.draw_partial((api.solve(model) or ())[:1])
            else:
                continue
            if not isinstance(picture, Picture):
                raise AssertionError(f"a hint must be drawn as a Picture, not {picture!r}")

    def test_made_puzzles_have_one_solution(self) -> None:
        if not implements(self.puzzle, "with_givens"):
            pytest.skip("it has no `with_givens`")
        for puzzle, answers in self._cases():
            maker = Maker(puzzle, Settings(), Limits())
            for givens, _ in [*maker.drafts(random.Random(0))][-1:] if answers else ():
                maker.verify(maker.spec(givens))

    def test_any_text_gives_a_puzzle_or_a_spec_error(self) -> None:
        texts = st.sampled_from([_spec(source).text for source in self._sources()])

        @seeded(150)
        @given(texts.flatmap(_edited) | st.text(max_size=40))
        def survives(text: str) -> None:
            with suppress(SpecError, Stopped):
                for puzzle in parse_with(self.puzzle, Spec(text))[:2]:
                    for answer in api.solutions(puzzle, 1, timeout=_SECONDS_FOR_ARBITRARY_TEXT):
                        str(puzzle.draw(answer))

        survives()

    def _cases(self) -> list[_Case]:
        return _solved(self.puzzle, self._sources())

    def _sources(self) -> tuple[Source, ...]:
        check_puzzle_class(self.puzzle)
        example = [self.puzzle.example] if self.puzzle.example else []
        if not (sources := (*example, *self.specs, *self.counts, *self.answers)):
            pytest.fail(f"give {self.puzzle.__name__} an `example`, or the test class some `specs`")
        return sources

    def _wrong_answers(self, answer: Any, case: _Case) -> list[Any]:
        same_but_for_order = set(map(unordered, case.answers))
        wrong = [c for c in self.corruptions(answer) if unordered(c) not in same_but_for_order]
        if type(self).corruptions is PuzzleContract.corruptions:
            listed = set(map(canonical, case.answers))
            wrong += [c for c in reordered(answer, case.answers) if canonical(c) not in listed]
        return random.Random(0).sample(wrong, min(len(wrong), _MOST_CORRUPTIONS))


def _spec(source: Source) -> Spec:
    return Spec(source) if isinstance(source, str) else Spec.read(source)


@functools.cache
def _solved(kind: type[Puzzle], sources: tuple[Source, ...]) -> list[_Case]:
    puzzles = [puzzle for each in sources for puzzle in parse_with(kind, _spec(each))]
    cases = [_Case(puzzle, list(api.solutions(puzzle, _MOST_ANSWERS))) for puzzle in puzzles]
    if not any(case.answers for case in cases):
        raise AssertionError("none of the specs has a solution, so they test next to nothing")
    return cases


def _accepts(puzzle: Puzzle, answer: Any) -> bool:
    """A check may count on an answer's form, so a crash is a refusal too."""
    try:
        return bool(puzzle.check(answer))
    except Exception:
        return False


@st.composite
def _edited(draw: st.DrawFn, text: str) -> str:
    """A slip or three in a sound spec reach deeper into a parser than random text does."""
    for _ in range(draw(st.integers(1, 3))):
        start = len(text) - draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([1, 0, 2, 10]))
        text = text[:start] + draw(st.sampled_from(["", *_MARKS, *sorted(set(text))])) + text[end:]
    return text
