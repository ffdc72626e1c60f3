"""What only a sweep does: orders, threads on one walk, and layers that outgrow the memory."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx._cover import engines
from dlx._cover.engines.sweep import layers, walk
from dlx._cover.model.parts import Part
from dlx.testing import covers, naive_solutions, wide_covers
from driving import counted, engine_for, examples
from problems import deeper, dominoes, every_feature, opaque, queens

each_sweep = pytest.mark.parametrize("module", engines.SWEEPS.values())


def finished(sweep):
    while not sweep.done:
        sweep.advance(10**6)
    return sweep


@each_sweep
@given(wide_covers() | covers(planted=True, max_options=14), st.integers(0, 3))
@examples(60)
def test_states_of_any_length(module, problem, seed):
    assert counted(engine_for(problem, module, seed)) == len(naive_solutions(problem))


@each_sweep
@pytest.mark.parametrize("seed", range(12))
def test_deeper_counts(module, seed):
    problem = deeper(seed)
    assert counted(engine_for(problem, module, seed % 2)) == counted(engine_for(problem, "links"))


@each_sweep
@pytest.mark.parametrize("problem", [queens(10), dominoes(6, 6), every_feature()], ids=len)
def test_layers_that_outgrow_the_memory_are_finished_in_parts(monkeypatch, module, problem):
    monkeypatch.setattr(walk, "LEAST_POOL", 1 << 12)
    engine, given_away = engine_for(problem, module, seed=1), []
    engine.memory = dlx.Limits(memory=1).memory
    sweep = engine.walk(Part())
    while not sweep.done:
        sweep.advance(10**5)
        given_away += filter(None, [len(given_away) < 2 and sweep.donate()])
    worker = pickle.loads(pickle.dumps(engine))
    total = sweep.found + sum(counted(worker, part) for part in given_away)
    assert total == counted(engine_for(problem, "links"))
    assert given_away or len(problem) < 100


@each_sweep
def test_threads_share_one_sweep(module):
    sweep = engine_for(queens(12), module).walk(Part())
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(finished, [sweep] * 3))
    assert sweep.found == 14200


def test_a_wide_layer_has_room_for_several_threads():
    sweep = engine_for(queens(12), "sweep.frontier").walk(Part())
    while not sweep.done and sweep.capacity < 2:
        sweep.advance(10**5)
    assert (sweep.capacity > 1, sweep._layers.status) == (True, layers.RUNNING)


@each_sweep
def test_a_board_its_transpose_and_a_shuffled_file_take_about_the_same(module):
    boards = [dominoes(6, 60), dominoes(60, 6), opaque(o.items for o in dominoes(6, 60).options())]
    sweeps = [finished(engine_for(board, module).walk(Part())) for board in boards]
    assert len({sweep.found for sweep in sweeps}) == 1
    assert max(sweep.nodes for sweep in sweeps) < 2 * min(sweep.nodes for sweep in sweeps)
