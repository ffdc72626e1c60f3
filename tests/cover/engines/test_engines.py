"""Every engine against the oracle, in all that it declares: whole, paused, and taken apart."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import bits
from dlx._cover.engines.interface import Can
from dlx._cover.engines.restarts import Restarts, luby
from dlx._cover.engines.splitting import split_evenly
from dlx._cover.model.parts import Part
from dlx.testing import covers, naive_solutions, wide_covers
from driving import able_to, counted, each_engine, engine_for, examples, listed, matrix_of
from problems import deeper, dominoes, langford, queens, unions


@each_engine(Can.LIST)
@given(covers(), st.integers(0, 3), st.sampled_from([1, 10**6]))
@examples(150)
def test_lists_what_the_oracle_finds(module, problem, seed, work):
    assert listed(engine_for(problem, module, seed), work=work) == naive_solutions(problem)


@each_engine(Can.COUNT)
@given(covers() | unions(), st.integers(0, 3), st.sampled_from([1, 10**6]))
@examples(150)
def test_counts_what_the_oracle_finds(module, problem, seed, work):
    assert counted(engine_for(problem, module, seed), work=work) == len(naive_solutions(problem))


@given(wide_covers(), st.integers(0, 3))
@examples(25)
def test_sizes_at_the_edges_of_words(problem, seed):
    expected = naive_solutions(problem)
    for module in able_to(Can.LIST | Can.COUNT):
        assert listed(engine_for(problem, module, seed)) == expected
        assert counted(engine_for(problem, module, seed)) == len(expected)


@each_engine(Can.COUNT)
@given(covers(planted=True, max_options=12) | unions(), st.integers(1, 12), st.booleans())
@examples(60)
def test_a_paused_walk_leaves_a_ledger_that_any_engine_finishes(module, problem, steps, donates):
    engine, given_away = engine_for(problem, module), []
    walk, expected = engine.walk(Part(weight=3)), len(naive_solutions(problem))
    for _ in range(steps):
        if not walk.done:
            walk.advance(1)
            assert walk.part.weight * walk.found <= 3 * expected
        if donates and Can.SPLIT in engine.can and (part := walk.donate()):
            given_away.append(part)
    total, parts = walk.ledger()
    parts = [*parts, *given_away]
    share_left = sum(part.share for part in parts)
    assert walk.share_done >= 1 - share_left - 1e-9 or module == "folding"
    assert walk.share_done <= 1 - share_left * (Can.SPLIT in engine.can) + 1e-9
    for other in [module] if Can.SWEEP in engine.can else able_to(Can.COUNT):
        finisher = engine_for(problem, other, seed=steps)
        assert total + sum(part.weight * counted(finisher, part) for part in parts) == 3 * expected


@each_engine(Can.RESUME | Can.LIST)
@given(covers(planted=True, max_options=12) | unions(), st.integers(1, 12))
@examples(60)
def test_a_listing_leaves_just_what_it_has_not_listed(module, problem, steps):
    engine = engine_for(problem, module)
    walk, found = engine.walk(Part()), []
    while not walk.done and (steps := steps - 1):
        found += [tuple(sorted(solution)) for solution in walk.advance(steps**3, wanted=2)]
    found += [solution for part in walk.ledger().parts for solution in listed(engine, part)]
    assert sorted(found) == naive_solutions(problem)


@each_engine(Can.SPLIT | Can.LIST)
@given(covers(planted=True, max_options=12), st.integers(0, 8))
@examples(60)
def test_a_walk_passes_over_what_it_has_given_away(module, problem, steps):
    engine = engine_for(problem, module)
    walk, found = engine.walk(Part()), []
    while not walk.done:
        found += [tuple(sorted(solution)) for solution in walk.advance(steps + 1, wanted=2)]
        if part := walk.donate():
            found += listed(engine, part)
    assert sorted(found) == naive_solutions(problem)


@each_engine(Can.SPLIT | Can.LIST)
@given(covers(max_options=12), st.integers(2, 20))
@examples(50)
def test_even_pieces_hold_each_solution_once(module, problem, pieces):
    engine = engine_for(problem, module)
    parts = split_evenly(engine, [Part()], pieces, dlx.Limits())
    assert sorted(s for part in parts for s in listed(engine, part)) == naive_solutions(problem)


@pytest.mark.parametrize("seed", range(30))
def test_engines_agree_on_deeper_searches(seed):
    problem = deeper(seed)
    expected = listed(engine_for(problem, "links"))
    is_small = len(problem) < 100 and len(expected) < 300
    for module in able_to(Can.LIST | Can.COUNT):
        if is_small or module not in ("reference", "sat"):
            assert counted(engine_for(problem, module, seed)) == len(expected)
            assert listed(engine_for(problem, module, seed)) == expected


@each_engine(Can.COUNT)
def test_published_counts(module):
    for problem, expected in [(queens(8), 92), (langford(7), 52), (dominoes(4, 6), 281)]:
        assert counted(engine_for(problem, module)) == expected


@each_engine(Can.PROBE)
def test_probes_measure_the_tree_and_leave_the_walk_unbegun(module):
    walk = engine_for(queens(8), module).walk(Part())
    assert walk.probe(3000, 1).solutions == pytest.approx(92, rel=0.15)
    walk.advance(10**9)
    assert (walk.done, walk.found) == (True, 92)


@each_engine(Can.RESTART)
def test_restarts_end_only_once_one_has_seen_every_solution(module):
    restarts, found = Restarts(engine_for(queens(10), module), Part()), set()
    while not restarts.done:
        found |= {frozenset(solution) for solution in restarts.advance(10**6, wanted=100)}
    assert len(found) == 724


def test_luby():
    assert [*map(luby, range(1, 16))] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@pytest.mark.parametrize("seed", range(12))
def test_a_problem_too_large_for_bits_has_them_for_its_smaller_parts(monkeypatch, seed):
    problem = deeper(seed)
    matrix, expected = matrix_of(problem), listed(engine_for(problem, "links"))
    monkeypatch.setattr(bits, "MAX_PRIMARY", matrix.primary - 1)
    engine = engine_for(problem, "bits")
    walk = engine.walk(Part())
    assert not isinstance(walk.state, bits.Bits)
    walk.advance(500)
    total, left = walk.ledger()
    assert total + sum(counted(engine, part) for part in left) == len(expected)


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" not in os.environ, reason="only with bounds checks on")
def test_the_bounds_checks_are_really_on():
    walk = engine_for(queens(6), "links").walk(Part())
    walk.state.tried = np.zeros(1, np.int32)
    with pytest.raises(IndexError):
        walk.advance(10**9)
