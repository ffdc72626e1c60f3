import math
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx_plugins.nonogram import _model, _search
from dlx_plugins.nonogram._kernels import state
from dlx_plugins.nonogram._native import Native
from plugins.nonogram import nonogram_naive as naive


def found(puzzle, **options):
    return sorted(answer["rows"] for answer in dlx.solutions(puzzle, **options))


def found_with(puzzle, module, **constants):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in constants.items():
            patch.setattr(module, name, value)
        return found(puzzle)


def found_natively(puzzle):
    return found_with(puzzle, _search, MAX_SAT_PLACES=-1)


def found_by_sat(puzzle):
    return found_with(puzzle, _search._Probing, share=1e-300, entry_work=1)


def left_by_line_logic(puzzle):
    native = Native(puzzle._clues)
    while not native.settle(50):
        pass
    if native.finished:
        return None
    letters = puzzle._clues.letters
    return [
        {letter for color, letter in enumerate(letters) if allowed >> color & 1}
        for allowed in native.allowed_at_root()
    ]


@settings(max_examples=150)
@given(naive.shuffled_clues(6))
def test_every_path_agrees_with_brute_force(clues):
    puzzle, expected = naive.puzzle(*clues), naive.solutions(*clues)
    assert found_natively(puzzle) == expected
    assert found_by_sat(puzzle) == expected
    assert found(puzzle, engine="links") == expected


@settings(max_examples=150)
@given(naive.clues_and_givens(6))
def test_every_path_keeps_the_given_cells(case):
    *clues, givens = case
    puzzle, pictures = naive.puzzle_with_givens(*case), naive.solutions(*clues)
    expected = [picture for picture in pictures if naive.keeps(picture, givens)]
    assert left_by_line_logic(puzzle) == naive.line_logic(*case)
    assert found_natively(puzzle) == expected
    assert found_by_sat(puzzle) == expected
    assert found(puzzle, engine="links") == expected
    assert [picture for picture in pictures if puzzle.check({"rows": picture})] == expected


def test_a_given_cell_leaves_the_other_permutations_on_every_path():
    lines = [[(1, "#")]] * 5
    puzzle = naive.puzzle_with_givens(lines, lines, {7: "#", 0: "."})
    assert len(found_natively(puzzle)) == math.factorial(4) - math.factorial(3)
    assert found_natively(puzzle) == found_by_sat(puzzle) == found(puzzle, engine="links")


@given(naive.pictures(7))
def test_a_picture_is_among_the_solutions_of_its_clues(picture):
    assert {"rows": picture} in dlx.solutions(naive.puzzle(*naive.clues(picture)))


@given(naive.shuffled_clues(10))
def test_line_logic_finds_all_that_listing_arrangements_does(clues):
    puzzle = naive.puzzle(*clues)
    if not puzzle.obstacle():
        assert left_by_line_logic(puzzle) == naive.line_logic(*clues)


@pytest.mark.parametrize("width", [63, 64, 65, 127, 128, 129])
@pytest.mark.parametrize("seed", range(3))
def test_line_logic_across_word_boundaries(width, seed):
    picture = [
        ("." * (seed + y) + "#" * (width // 2 - 9 * y) + "..#.." + "#" * width)[: width - y].ljust(
            width, "."
        )
        for y in range(3)
    ]
    for clues in naive.clues(picture), naive.clues(picture)[::-1]:
        assert left_by_line_logic(naive.puzzle(*clues)) == naive.line_logic(*clues)


def test_a_search_along_lines_longer_than_a_word():
    picture = [("." * at + "#").ljust(70, ".") for at in (0, 62, 63, 64, 69)]
    puzzle = naive.puzzle(*naive.clues(picture))
    pictures = found_natively(puzzle)
    assert picture in pictures
    assert len(pictures) == math.factorial(5)
    assert pictures == found_by_sat(puzzle)


@settings(max_examples=40)
@given(st.integers(), st.sampled_from(["..#", "....#", "......#r"]), st.integers(1, 300))
def test_turns_of_any_length_neither_lose_nor_repeat_a_solution(seed, letters, work):
    puzzle = naive.puzzle(*naive.clues(naive.noise(seed, 6, 7, letters)))
    in_turns = found_with(puzzle, _search, HEAD_START=0, SLICE=work, SOLUTION_CREDIT=work / 100)
    assert in_turns == found_natively(puzzle)


@settings(max_examples=40)
@given(naive.shuffled_clues(7))
def test_probing_without_room_to_remember(clues):
    assert found_with(naive.puzzle(*clues), state, PROBE_BYTES=0) == naive.solutions(*clues)


def test_a_search_that_restarts_still_finds_its_one_solution(specs):
    puzzle = dlx.load(specs / "nonogram_hard.non")
    native, pictures = Native(puzzle._clues), []
    assert native.settle(10**9)
    while not native.finished:
        pictures += filter(None, [native.advance(10**9)])
    assert native.state.restarts > 0
    assert [puzzle._answer(picture)["rows"] for picture in pictures] == found_by_sat(puzzle)
    assert len(pictures) == 1


def test_one_cell_in_each_line_gives_the_permutations():
    lines = [[(1, "#")]] * 6
    assert dlx.count(naive.puzzle(lines, lines)) == math.factorial(6)


def test_solutions_come_lazily():
    lines = [[(1, "#")]] * 30
    first = list(islice(dlx.solutions(naive.puzzle(lines, lines)), 3))
    assert len({tuple(answer["rows"]) for answer in first}) == 3


@pytest.mark.parametrize("checks", [0, 5, 400])
def test_the_search_stops_whenever_its_limits_say_so(checks, monkeypatch):
    class Countdown(dlx.Limits):
        left = checks

        def check(self):
            self.left -= 1
            if self.left < 0:
                raise dlx.Stopped

    monkeypatch.setattr(_search, "HEAD_START", 1)
    puzzle = naive.puzzle(*naive.clues(naive.noise(0, 40, 40, "..#")))
    with pytest.raises(dlx.Stopped):
        list(puzzle.search(Countdown()))


def test_the_largest_stated_grid_is_solved():
    picture = naive.noise(0, 500, 500, "." + "#" * 30)
    assert dlx.solve(naive.puzzle(*naive.clues(picture))) == {"rows": picture}


def test_the_model_grows_with_block_positions_not_patterns():
    picture = ["#.." * 11 + "#"] * 34
    assert math.comb(11 + 12, 12) > 10**6  # patterns of one row
    assert len(naive.puzzle(*naive.clues(picture)).model()) < 12_000


def test_too_large_a_model_is_refused(monkeypatch):
    monkeypatch.setattr(_model, "MAX_ENTRIES", 100)
    with pytest.raises(dlx.SpecError, match=r"limit of 100 .* without --engine"):
        naive.puzzle(*naive.clues(naive.noise(0, 6, 6, ".#"))).model()


@pytest.mark.parametrize(
    "answer",
    [None, {}, {"rows": "##"}, {"rows": ["##"]}, {"rows": ["##", ".#"]}, {"rows": ["##", "#?"]}],
)
def test_check_rejects_what_is_not_the_picture(answer):
    puzzle = naive.puzzle(*naive.clues(["##", "#."]))
    assert puzzle.check({"rows": ["##", "#."]})
    assert not puzzle.check(answer)
