"""Colours as variables, on problems that are mostly tables."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx._cover.model.parts import Part
from dlx.testing import naive_solutions
from driving import counted, engine_for, examples, listed


@st.composite
def constraint_problems(draw):
    """Tables on a few variables. Some of their rows also use ordinary items, or a bound."""
    tables, variables = range(draw(st.integers(1, 4))), "uvwx"
    problem = dlx.ExactCover([*tables, "sum"], [*variables, "once"], {"sum": (0, 3)})
    for table in tables:
        scope = draw(st.lists(st.sampled_from(variables), min_size=1, max_size=2, unique=True))
        rows = st.tuples(*[st.integers(0, 2)] * len(scope))
        extras = draw(
            st.sampled_from([[()], [(), ("once",), ("sum",), ((table + 1) % len(tables),)]])
        )
        for row in draw(st.lists(rows, min_size=1, max_size=5)):
            items = dict.fromkeys([table, *draw(st.sampled_from(extras))])
            problem.add([*items], colors=dict(zip(scope, row, strict=True)))
    return problem


@given(constraint_problems(), st.integers(1, 8))
@examples(300)
def test_whole_and_paused_searches_agree_with_the_oracle(problem, steps):
    engine, expected = engine_for(problem, "tables"), naive_solutions(problem)
    assert (listed(engine), counted(engine)) == (expected, len(expected))
    walk = engine.walk(Part())
    while not walk.done and (steps := steps - 1):
        walk.advance(1)
    total, parts = walk.ledger()
    links = engine_for(problem, "links")
    assert total + sum(counted(links, part) for part in parts) == len(expected)


def test_free_variables_are_multiplied_out():
    problem = dlx.ExactCover(range(99), [("variable", k) for k in range(100)])
    for k, (a, b) in product(range(99), product(range(3), repeat=2)):
        problem.add([k], colors={("variable", k): a, ("variable", k + 1): b})
    walk = engine_for(problem, "tables").walk(Part())
    walk.advance(10**7)
    assert (walk.done, walk.found) == (True, 3**100)


def test_a_variable_may_have_more_colours_than_a_word_has_bits():
    problem = dlx.ExactCover("ab", "x")
    for item, color in product("ab", range(70)):
        problem.add(item, colors={"x": color + 5 * (item == "b")})
    assert counted(engine_for(problem, "tables")) == 65
