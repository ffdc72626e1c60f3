"""Refutations, against the checker and the oracle."""

import json
import sys
from itertools import product

import pytest
from hypothesis import given, settings

import dlx
from dlx import shapes
from dlx._cover import highs
from dlx._cover.reasoning.refuting import modular
from dlx._cover.reasoning.refuting import weights as linear
from dlx._cover.solver import tuning
from dlx._dispatch import Settings, search_of
from dlx.testing import covers, naive_solutions, verify_refutation
from problems import built, dominoes, exams, langford, opaque, pigeons


def tiling(pieces, *sides, holes=()):
    if not isinstance(pieces, list):
        pieces = [shapes.Piece("piece", pieces, (0, None))]
    model = shapes.Packing(set(product(*map(range, sides))) - set(holes), pieces).model()
    return opaque(option.items for option in model.options())


def brick(*sides):
    return tuple(product(*map(range, sides)))


def tetromino(name):
    return tuple(next(p.cells for p in shapes.piece_set("tetrominoes") if p.name == name))


def roster(shifts, people, most):
    bounds = dict.fromkeys(range(shifts), 2) | {f"p{k}": (0, most) for k in range(people)}
    return built(
        list(bounds), product(range(shifts), [f"p{k}" for k in range(people)]), bounds=bounds
    )


IMPOSSIBLE = {
    "mutilated board": (lambda: tiling(brick(1, 2), 40, 40, holes=[(0, 0), (39, 39)]), 0),
    "bricks": (lambda: tiling(brick(1, 2, 4), 6, 6, 6), 2),
    "rods": (lambda: tiling(brick(1, 1, 4), 10, 10, 10), 2),
    "I": (lambda: tiling(brick(1, 4), 18, 18), 2),
    "Langford": (lambda: langford(30), 2),
    "tetrominoes": (lambda: tiling(shapes.piece_set("tetrominoes"), 4, 5), 2),
    "hexominoes": (lambda: tiling(shapes.piece_set("hexominoes"), 14, 15), 2),
    "L": (lambda: tiling(tetromino("L"), 10, 10), 4),
    "T": (lambda: tiling(tetromino("T"), 10, 10), 8),
    "roster": (lambda: roster(21, 8, 5), 0),
    "pigeons": (lambda: pigeons(40, 39), 0),
    **{f"{n} in a ring": (lambda n=n: ring(n), n) for n in (3, 5, 7, 9, 25)},
}


def ring(modulus):
    """Each option takes so many units of an item that needs a little more than a multiple."""
    need = modulus + modulus // min(k for k in range(2, modulus + 1) if modulus % k == 0)
    problem = dlx.ExactCover("a", bounds={"a": need})
    for _ in range(3):
        problem.add(weights={"a": modulus})
    return problem


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_the_classic_arguments_are_found_with_small_weights(name):
    make, modulus = IMPOSSIBLE[name]
    refutation = dlx.refute(problem := make())
    verify_refutation(problem, refutation)
    assert refutation.modulus == modulus
    assert max(map(abs, refutation.weights.values())) <= max(modulus - 1, 1)


@pytest.mark.parametrize("name", ["mutilated board", "rods", "Langford", "roster"])
@pytest.mark.parametrize("threads", [1, 2])
def test_auto_refutes_what_it_cannot_search(name, threads):
    settings = Settings(threads=threads, uses_symmetry=False)
    counting, solving = (search_of(IMPOSSIBLE[name][0](), settings, dlx.Limits(99)) for _ in "ab")
    assert (counting.count(), list(solving.solutions(1))) == (0, [])
    assert solving.engine == "refutation"
    assert solving.refutation() == dlx.refute(solving.problem)


@given(covers(max_items=5, max_options=8))
@settings(max_examples=400)
def test_no_solvable_problem_is_refuted(problem):
    if refutation := dlx.refute(problem):
        verify_refutation(problem, refutation)
        assert not naive_solutions(problem)


@given(covers(planted=False, secondary=False, max_items=3, max_options=3))
@settings(max_examples=150)
def test_elimination_misses_no_weights_that_trying_all_finds(problem):
    def is_refuted(modulus):
        for weights in product(range(modulus), repeat=len(problem.primary)):
            try:
                named = dict(zip(problem.primary, weights, strict=True))
                verify_refutation(problem, dlx.Refutation(named, modulus))
                return True
            except AssertionError:
                pass
        return False

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(modular, "_FIRST_CAPACITY", 1)
        patch.setattr(highs, "is_available", lambda: False)
        assert dlx.refute(problem) or not any(map(is_refuted, (4, 3, 5)))


def test_a_local_cause_gets_local_weights():
    board = dominoes(6, 6)
    options = [*(option.items for option in board.options()), ["a", "x"], ["b", "x"]]
    problem = built([*board.primary, "a", "b"], options, secondary="x")
    assert dlx.refute(problem) == dlx.Refutation({"a": -1, "b": -1, "x": 1}, 0)


def test_awkward_fractions_are_rounded_up(monkeypatch):
    problem = dlx.ExactCover("ab", bounds={"a": (100_004, 10**6), "b": (0, 99_991)})
    problem.add(weights={"a": 100_003, "b": 99_991})
    problem.add(weights={"a": 3, "b": 7})
    verify_refutation(problem, dlx.refute(problem))
    monkeypatch.setattr(linear, "_roundings", lambda prices: [abs(prices).astype(int) + 1])
    assert dlx.refute(problem) is None


def test_take_and_omit_speak_of_what_is_left():
    board = dominoes(2, 3)
    lying = [k for k, o in enumerate(board.options()) if o.items[0][0] == o.items[1][0]]
    assert dlx.refute(board) is None
    assert dlx.refute(board, take=[lying[0], lying[-1]])
    assert dlx.refute(board, omit=set(range(len(board))) - set(lying))


@pytest.mark.parametrize(
    ("problem", "weights", "modulus"),
    [
        (built("ab", ["ab"]), {"a": 1, "b": -1}, 0),
        (built("ab", ["ab"]), {"a": -1}, 0),
        (built("ab", ["ab"]), {"a": 1}, 2),
        (built("ab", ["ab"]), {"a": 1, "b": 1}, 2),
        (built("ab", ["a"]), {"b": -0.5}, 0),
        (built("a", ["a"], secondary="x"), {"x": 1}, 2),
        (built("a", ["a"], secondary="x"), {"x": -1}, 0),
        (dlx.ExactCover.from_dlx("a b | x\na x:r\nb x:r"), {"a": 0, "x": 1}, 0),
    ],
)
def test_the_checker_refuses_false_ones(problem, weights, modulus):
    with pytest.raises(AssertionError):
        verify_refutation(problem, dlx.Refutation(weights, modulus))


def test_a_search_goes_on_without_highs(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "highspy", None)
    monkeypatch.setattr(highs, "is_available", highs.is_available.__wrapped__)
    assert dlx.refute(pigeons(5, 4)) is None
    assert "HiGHS cannot be loaded" in caplog.text


def test_a_refutation_that_finds_nothing_withdraws(monkeypatch):
    monkeypatch.setattr(tuning, "REFUTATION", 999)
    search = search_of(exams(11), Settings(threads=1, uses_symmetry=False), dlx.Limits())
    assert search.count() == 0
    fates = {task["name"].split()[0]: task["fate"] for task in search.facts()["tasks"]}
    assert "no longer" in fates["refutation"]


def test_the_command_draws_the_weights_and_says_why(cli, specs, tmp_path):
    result = cli("solve", specs / "mutilated_chessboard.txt", "-o", tmp_path / "why.svg")
    assert result.code == 1
    assert "each piece covers a total of 0 or more, and the board's is at most -2" in result.out
    assert result.out.count("-1") == 32
    assert "at most -2" in (tmp_path / "why.svg").read_text()
    five = "puzzle: polyform\npieces: tetrominoes\nbox: 4x5"
    assert "an even total" in (out := cli("solve", "-", stdin=five).out)
    assert "weight 1: T" in out
    assert "refute" in cli("count", "-", stdin=five).err


def test_json_carries_weights_that_check(cli):
    text = "| \n" + " ".join(f"s{k}" for k in range(5)) + "\ns0 s1\ns1 s2\ns2 s3\ns3 s4\ns4 s0\n"
    fields = json.loads(cli("count", "-", "--json", stdin=text).out)["refutation"]
    verify_refutation(dlx.ExactCover.from_dlx(text), dlx.Refutation(**fields))
    assert "weight 1: s0 s1 s2 s3 s4" in cli("solve", "-", stdin=text).out


def test_stats_say_where_only_search_has_settled_it(cli):
    text = "| \na b | x\na x:r\nb x:g\n"
    result = cli("solve", "-", "--stats", "--json", stdin=text)
    assert "only search has settled it" in result.err
    assert "refutation" not in json.loads(result.out)
