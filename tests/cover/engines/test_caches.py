"""The engines that remember: what they reach, and what happens when memory runs out."""

import random
from itertools import product

import pytest

import dlx
from dlx._cover.model.parts import Part
from driving import counted, engine_for
from problems import built, dominoes, queens, union

each_cache = pytest.mark.parametrize("module", ["sweep.frontier", "sweep.live"])


@each_cache
def test_counts_outgrow_any_machine_word(module):
    problem = built(range(700), ([item] for item, _ in product(range(700), range(3))))
    assert counted(engine_for(problem, module)) == 3**700


def test_large_components_are_multiplied_exactly():
    boards = union(dominoes(2, 150), dominoes(2, 90), queens(8), dominoes(8, 8))
    fibonacci = [1, 1]
    while len(fibonacci) <= 150:
        fibonacci.append(sum(fibonacci[-2:]))
    expected = fibonacci[150] * fibonacci[90] * 92 * 12988816
    assert dlx.count(boards, engine="components") == dlx.count(boards) == expected


@each_cache
def test_settled_bounds_leave_the_key(module):
    options = [[item] for item in range(60)] * 2
    random.Random(0).shuffle(options)
    walk = engine_for(built(range(60), options, bounds=dict.fromkeys(range(60), (1, 2))), module)
    walk = walk.walk(Part())
    while not walk.done and walk.nodes < 2000:
        walk.advance(1000)
    assert (walk.done, walk.found) == (True, 3**60)
