"""Counting with symmetries, against canonicalising every solution."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines.splitting import split_by_symmetry
from dlx._cover.model.problem import flatten
from dlx._cover.reasoning.symmetry.table import Group, item_permutations
from dlx.testing import covers
from driving import counted, engine_for
from problems import built, dominoes, mirrors


def renamed(option, renaming):
    def image(item):
        return renaming.get(item, item)

    return (
        frozenset(map(image, option[0])),
        frozenset((image(item), color) for item, color in option[1]),
        frozenset((image(item), weight) for item, weight in option[2]),
    )


def orbit(start, step):
    found = [start]
    for member in found:
        found += [image for image in dict.fromkeys(step(member)) if image not in found]
    return found


@st.composite
def symmetric_problems(draw):
    """A random problem, with its options' images under random renamings added to it."""
    core = draw(covers(planted=True, max_items=5, max_options=4))
    kinds = {}
    for item in core.primary:
        kinds.setdefault(core.bounds.get(item, (1, 1)), []).append(item)
    classes = [*kinds.values(), list(core.secondary)]
    symmetries = [
        {
            a: b
            for alike in classes
            for a, b in zip(alike, draw(st.permutations(alike)), strict=True)
        }
        for _ in range(draw(st.integers(1, 2)))
    ]
    seeds = [renamed((o.items, o.colors.items(), o.weights.items()), {}) for o in core.options()]
    closed = (
        o for seed in seeds for o in orbit(seed, lambda o: [renamed(o, s) for s in symmetries])
    )
    options = list(dict.fromkeys(closed))
    problem = dlx.ExactCover(core.primary, core.secondary, core.bounds)
    for items, colors, weights in options:
        problem.add(sorted(items), colors=dict(sorted(colors)), weights=dict(sorted(weights)))
    images = [[options.index(renamed(option, s)) for option in options] for s in symmetries]
    return problem, symmetries, images


def canonical(solution, images):
    def step(each):
        return [tuple(sorted(image[option] for option in each)) for image in images]

    return min(orbit(solution, step))


@given(symmetric_problems(), st.sampled_from(["auto", "links", "memo"]))
@settings(max_examples=200)
def test_distinct_equals_canonicalising_every_solution(case, engine):
    problem, symmetries, images = case
    every = list(dlx.solutions(problem, 2000, engine="links"))
    if len(every) < 2000:
        expected = sorted({canonical(solution, images) for solution in every})
        settings = {"distinct": True, "symmetries": symmetries, "engine": engine}
        assert dlx.count(problem, **settings) == len(expected)
        assert sorted(canonical(s, images) for s in dlx.solutions(problem, **settings)) == expected


@given(
    symmetric_problems(), st.integers(2, 40), st.booleans(), st.sampled_from(["links", "first_fit"])
)
@settings(max_examples=200)
def test_weighted_parts_count_every_solution(case, pieces, widest, folder):
    problem, symmetries, _ = case
    whole = flatten(problem)
    engine, group = (
        engine_for(problem, folder),
        Group.declared(whole, item_permutations(problem, symmetries)),
    )
    parts = filter(
        engine.matrix.holds, split_by_symmetry(engine, group, pieces, widest, dlx.Limits())
    )
    total = sum(part.weight * counted(engine, part) for part in parts)
    assert total == dlx.count(problem, engine="links")


@pytest.mark.parametrize(("side", "distinct"), [(2, 1), (4, 9), (6, 930), (8, 1629189)])
def test_tilings_that_are_themselves_symmetric(side, distinct):
    assert (
        dlx.count(dominoes(side, side), distinct=True, symmetries=mirrors(side, side)) == distinct
    )


def test_listing_stays_distinct_once_it_stops_remembering(monkeypatch):
    monkeypatch.setattr("dlx._cover.reasoning.symmetry.table._MAX_SEEN", 50)
    found = dlx.solutions(dominoes(6, 6), distinct=True, symmetries=mirrors(6, 6))
    assert sum(1 for _ in found) == 930


@pytest.mark.parametrize(
    ("symmetry", "message"),
    [
        ({"a": "z"}, "unknown item 'z'"),
        ({"a": "b"}, "two items to the same one"),
        ({"a": "b", "b": "a"}, "is not one"),
    ],
)
@pytest.mark.parametrize("distinct", [False, True])
def test_a_false_symmetry_is_refused_however_short_the_search(symmetry, message, distinct):
    problem, how = built("ab", ["a", "ab"]), {"distinct": distinct, "symmetries": [symmetry]}
    for search in (dlx.count, dlx.estimate, lambda *given, **how: [*dlx.solutions(*given, **how)]):
        with pytest.raises(dlx.ModelError, match=message):
            search(problem, **how)
