"""Running one engine by itself, with no race."""

import os

import numpy as np
import pytest
from hypothesis import settings

import dlx
from dlx._cover import engines
from dlx._cover.model.parts import Part
from dlx._cover.model.problem import flatten


def able_to(abilities):
    return [module for module in engines.MODULES if abilities in engines.load(module).can]


def each_engine(abilities):
    return pytest.mark.parametrize("module", able_to(abilities))


def examples(count):
    """Fewer in the run with bounds checks, which has its kernels to compile."""
    return settings(max_examples=count // 3 if "NUMBA_BOUNDSCHECK" in os.environ else count)


def matrix_of(problem):
    return flatten(problem).residual(Part()) if isinstance(problem, dlx.ExactCover) else problem


def engine_for(problem, module, seed=0):
    """With a seed, an engine that has an order of items gets a random one."""
    kind, matrix = engines.load(module), matrix_of(problem)
    if seed and module in ("first_fit", *engines.SWEEPS.values()):
        stages = matrix.exact + len(matrix.loose)
        return kind(matrix, dlx.Limits().memory, np.random.default_rng(seed).permutation(stages))
    return kind.prepare(matrix, 1e7, dlx.Limits())[0]


def listed(engine, part=None, work=10**6):
    walk, found = engine.walk(part or Part()), []
    while not walk.done:
        found += walk.advance(work, wanted=7)
    return sorted(tuple(sorted(solution)) for solution in found)


def counted(engine, part=None, work=10**7):
    walk = engine.walk(part or Part())
    while not walk.done:
        walk.advance(work)
    return walk.found
