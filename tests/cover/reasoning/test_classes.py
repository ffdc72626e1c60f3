"""A matrix's group, and the classes of its solutions."""

import json
from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings

import dlx
from dlx.testing import covers, naive_solutions, symmetric_covers


def steiner(points):
    return dlx.ExactCover.from_sets(
        [[*combinations(it, 2)] for it in combinations(range(points), 3)]
    )


@given(symmetric_covers() | covers())
def test_the_sizes_add_up_and_the_generators_give_the_same_classes(problem):
    group, found = dlx.automorphisms(problem), list(dlx.classes(problem))
    assert sum(each.size for each in found) == len(naive_solutions(problem))
    assert all(each.size * each.stabiliser == group.order for each in found)
    assert dlx.count(problem, distinct=True, symmetries="auto") == len(found)
    if group.order <= 2000:
        again = list(dlx.classes(problem, symmetries=group.generators))
        assert sorted((it.size, it.stabiliser) for it in again) == sorted(
            (it.size, it.stabiliser) for it in found
        )


@given(covers(colors=False, max_items=5))
@settings(max_examples=60)
def test_the_order_is_that_of_trying_every_renaming(problem):
    items = problem.primary + problem.secondary
    spans = dict.fromkeys(problem.primary, (1, 1)) | problem.bounds

    def renamed(image):
        new = dict(zip(items, image, strict=True))
        entries = (dict.fromkeys(it.items, 1) | it.weights for it in problem.options())
        options = Counter(frozenset((new[k], n) for k, n in each.items()) for each in entries)
        return options, {new[item]: span for item, span in spans.items()}

    order = sum(renamed(image) == renamed(items) for image in permutations(items))
    assert dlx.automorphisms(problem).order == order


@pytest.mark.parametrize(("points", "orders"), [(7, [168]), (9, [432]), (13, [6, 39])])
def test_the_groups_of_small_triple_systems(points, orders):
    assert sorted(each.stabiliser for each in dlx.classes(steiner(points))) == orders


def test_the_eighty_triple_systems():
    orders = Counter(each.stabiliser for each in dlx.classes(steiner(15), threads=1))
    assert (orders.total(), max(orders), orders[1]) == (80, 20160, 36)


def test_the_one_factorisations_of_k8_are_found_by_rejection_alone(monkeypatch):
    monkeypatch.setattr("dlx._cover.solver.questions.classes._MOST_SAMPLERS", 0)
    edges = combinations(range(8), 2)
    options = [[edge, *((end, "in", c) for end in edge)] for edge in edges for c in range(7)]
    assert len(list(dlx.classes(dlx.ExactCover.from_sets(options)))) == 6


def test_json_has_the_sizes_and_stabilisers(cli, specs):
    told = json.loads(cli("solve", specs / "cube.txt", "--all", "--distinct", "--json").out)
    assert (len(told["solutions"]), sum(told["sizes"]), {*told["stabilisers"]}) == (240, 11520, {1})
