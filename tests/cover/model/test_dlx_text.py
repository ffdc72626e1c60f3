"""Reading and writing Knuth's DLX text."""

import json

import pytest
from hypothesis import given

import dlx
from dlx._cover.model.text_writer import beyond_knuth, lines
from dlx.testing import covers, naive_solutions
from problems import built


@given(covers())
def test_written_text_reads_back_with_the_same_solutions(problem):
    text = "".join(lines(problem))
    assert naive_solutions(dlx.ExactCover.from_dlx(text)) == naive_solutions(problem)


@pytest.mark.parametrize(
    "problem",
    [
        built([], []),
        built([], ["x"], secondary="x"),
        built("a", ["", "a"]),
        built(["a b", "|", "x:y", "a*2", "much too long", 7, "7", "Я", "a\nb"], [["|", 7], ["Я"]]),
    ],
)
def test_export_stays_within_knuths_limits(problem):
    text = "".join(lines(problem))
    again = dlx.ExactCover.from_dlx(text)
    assert (len(again), naive_solutions(again)) == (len(problem), naive_solutions(problem))
    assert all(len(name) <= 8 and name.isascii() for name in again.primary + again.secondary)
    assert not beyond_knuth(problem)


def test_comments_colours_bounds_and_option_numbers(cli):
    text = "| hi\n\na 1:2|lengthier | x\n|\nx:red\n\na x:red\nlengthier x:red\nlengthier x\n"
    code, out, err = cli("solve", "-", "--all", "--json", stdin=text)
    assert (code, json.loads(out)["solutions"]) == (0, [{"options": [1, 2]}])
    assert "<stdin>:5: this option has no primary item" in err


def test_the_ending_decides_even_where_the_text_looks_like_a_figure(cli, tmp_path):
    (tmp_path / "bits.DLX").write_text("0 1\n0 1\n1 0\n")
    assert cli("count", tmp_path / "bits.DLX").out == "2\n"


def test_an_options_costs_add_up():
    problem = dlx.ExactCover.from_dlx("a b\na |3 |4\nb |1\na |2 b |0.5")
    assert list(problem.costs) == [7, 1, 2.5]
    assert dlx.cheapest(problem).cost == 2.5


def test_the_bar_needs_no_space_after_it():
    problem = dlx.ExactCover.from_dlx("a 2|b\t|x y\na x\nb y")
    assert (problem.primary, problem.secondary) == (("a", "b"), ("x", "y"))


def test_an_item_in_no_option_is_named(cli):
    code, out, _ = cli("solve", "-", "--puzzle", "cover", stdin="a b\na\n")
    assert (code, out) == (1, "No solution: no option covers the item 'b'.\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a a\n", "line 1: item 'a' is declared twice"),
        ("a | x | y\n", "line 1: there is more than one lone |"),
        ("a |x |y\n", "line 1: there is more than one lone |"),
        ("a\na |9e299 |9e299\n", "line 2: these costs add up past the limit"),
        ("3:2|a\n", "line 1: the bounds in '3:2|a' are impossible"),
        ("a | 2|x\n", "line 1: the secondary item 'x' cannot have bounds"),
        ("a\n\n| note\nb\n", "line 4: unknown item 'b'"),
        ("a\na\na a\n", "line 3: this option uses item 'a' twice"),
        ("a\na:red\n", "line 2: the primary item 'a' cannot have a colour"),
        ("a | x\na x:\n", "line 2: the colour is missing"),
        ("a | x\na x*2\n", "line 2: the secondary item 'x' cannot have a weight"),
        ("| nothing\n", "there is no line of items"),
        ("a\n" + "a\n" * 400_000 + "b\n", "line 400002: unknown item 'b'"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(dlx.SpecError) as error:
        dlx.ExactCover.from_dlx(text)
    assert str(error.value).startswith(message)


def test_export_keeps_the_count_and_warns_of_weights(cli, specs):
    code, text, err = cli("export", specs / "aircraft_carrier.txt")
    assert (code, err) == (0, "")
    assert cli("count", "-", "--puzzle", "cover", stdin=text).out == "2\n"
    assert "beyond Knuth's own programs: it has weights" in cli("export", specs / "igra.txt").err


@pytest.mark.parametrize(
    ("problem", "excesses"),
    [
        (built(range(499), [[n] for n in range(499)], bounds={0: (0, 1)}), []),
        (
            built(range(501), [[n] for n in range(501)], bounds={0: (0, 1)}),
            ["at least 500 levels, one for each option; the limit is 499 in DLX3"],
        ),
        (
            built(range(5000), [range(5000), *([n] for n in range(5000))]),
            ["up to 5,000 levels, one for each option; the limit is 4,999 in DLX2"],
        ),
        (
            built([f"{n:08}" for n in range(10_001)], [], bounds={"00000000": 2}),
            ["10,001 items; the limit is 10,000", "90,010 characters; the limit is 90,001"],
        ),
        (built("a", [], bounds={"a": 10**7}), ["more than 7 digits"]),
    ],
)
def test_every_limit_of_knuths_programs_is_named(problem, excesses):
    for found, wanted in zip(beyond_knuth(problem), excesses, strict=True):
        assert wanted in found


def test_an_option_that_looks_like_a_header_drops_nothing():
    for line in ("puzzle:cover a", "puzzle:cover"):
        assert len(dlx.ExactCover.from_dlx(f"a | puzzle\na\na puzzle:x\n{line}\na\na\n")) == 5
