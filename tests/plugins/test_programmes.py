"""OR-Library's files, MPS and LP."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx.testing import covers, naive_solutions

PARTITIONING = " 3 4\n5 2 1 2\n3 1 3\n4 1 1\n2 2\n 2 3\n"
COVERING = " 3 4\n 5 3 4\n 2\n 2\n 1 3\n 2\n 1 4\n 2 2 4\n"


@pytest.mark.parametrize(
    ("text", "name", "count", "cost"),
    [
        (PARTITIONING, "sppnw41.txt", 2, 6),
        (PARTITIONING, "data.txt", 2, 6),
        (PARTITIONING.replace("\n", "\r\n"), "data", 2, 6),
        (COVERING, "scp41.txt", 8, 6),
        (COVERING, "data.txt", 8, 6),
        (PARTITIONING, "rail507", 8, 6),
    ],
)
def test_or_library(read, text, name, count, cost):
    puzzle, _ = read(text, name)
    assert (dlx.count(puzzle), dlx.cheapest(puzzle).cost) == (count, cost)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (PARTITIONING.replace("1 3", "1 4"), 3, "'4' cannot be a row"),
        (PARTITIONING.replace("1 2\n", "1 1\n"), 2, "a row twice"),
        (PARTITIONING[:-3], 6, "ends where a row is due"),
        (PARTITIONING + "7\n", 7, "more numbers"),
    ],
)
def test_a_damaged_file_names_its_line(read, text, line, cause):
    with pytest.raises(dlx.SpecError, match=cause) as error:
        read(text, "spp.txt")
    assert error.value.line == line


ROWS = st.tuples(
    st.sampled_from([1, -1]),
    st.lists(st.integers(0, 3), min_size=4, max_size=4),
    st.sampled_from(["<=", ">=", "="]),
    st.sampled_from([-1, 0, 1, 1.5, 2, 3, 20]),
)


@given(
    st.lists(ROWS, max_size=3), st.lists(st.integers(-3, 3), min_size=5, max_size=5), st.booleans()
)
@settings(max_examples=60)
def test_an_lp_file_has_the_solutions_of_its_programme(tmp_path_factory, rows, costs, maximises):
    def terms(factors):
        return " ".join(f"{factor:+} x{k}" for k, factor in enumerate(factors))

    text = f"{'Maximize' if maximises else 'Minimize'}\n obj: {terms(costs[:4])} {costs[4]:+}\n"
    text += "Subject To\n"
    for number, (sign, factors, relation, side) in enumerate(rows):
        text += f" r{number}: {terms(sign * it for it in factors)} {relation} {sign * side}\n"
    (path := tmp_path_factory.mktemp("lp") / "model.lp").write_text(
        text + "Binary\n x0 x1 x2 x3\nEnd\n"
    )
    expected = sorted(
        (sum(map(int.__mul__, costs, x)) + costs[4]) * (-1 if maximises else 1)
        for x in product((0, 1), repeat=4)
        if all(
            eval(f"{sign * sum(map(int.__mul__, factors, x))} {relation[0]}= {sign * side}")
            for sign, factors, relation, side in rows
        )
    )
    assert [each.cost for each in dlx.by_cost(dlx.load(path))] == expected


@given(covers(colors=False, costs=True).filter(len))
@settings(max_examples=60)
def test_mps_reads_back(tmp_path_factory, problem):
    (path := tmp_path_factory.mktemp("mps") / "nameless").write_text(dlx.export(problem, "mps"))
    puzzle = dlx.load(path, "mps")
    found = [tuple(each["options"]) for each in dlx.solutions(puzzle)]
    assert (sorted(found), puzzle.model().costs) == (naive_solutions(problem), problem.costs)


@pytest.mark.parametrize(
    ("row", "binary", "cause"),
    [
        ("x - y = 0", "x y", "the row r has -1 in the column y"),
        ("x + 0.5 y = 1", "x y", "the row r has 0.5 in the column y"),
        ("x + y = 1", "x", "the column y is not binary"),
    ],
)
def test_any_other_programme_is_refused(read, row, binary, cause):
    with pytest.raises(dlx.SpecError, match=cause):
        read(f"Minimize\n obj: x + y\nSubject To\n r: {row}\nBinary\n {binary}\nEnd\n", "model.lp")


def test_the_command_exports_mps_that_is_known_by_its_content(cli, specs):
    mps = cli("export", specs / "crew_pairing.dlx", "--mps").out
    result = cli("solve", "-", stdin=mps)
    assert (result.out.splitlines()[-1], result.err) == ("Cost 3,610", "")
