"""Found symmetry, against trying every renaming and canonicalising every solution."""

import json
import math
import random
from collections import Counter
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import folding
from dlx._cover.model.problem import flatten
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.found import FoundGroup
from dlx._cover.reasoning.symmetry.graph import Graph
from dlx._cover.solver.schedule import Schedule
from dlx._dispatch import Settings, search_of
from dlx.testing import naive_solutions, symmetric_covers, verify
from driving import counted, engine_for
from problems import (
    built,
    dominoes,
    edge_colourings,
    exams,
    latin,
    latin_options,
    opaque,
    pigeons,
    queens,
    steiner,
    union,
)

AUTO = {"distinct": True, "symmetries": "auto"}


def naive_symmetries(problem):
    """For every renaming of items and colours that keeps the matrix: where the options go."""
    options = problem.options()
    colors = sorted({color for option in options for color in option.colors.values()})
    uses = Counter(item for o in options for item in (*o.items, *o.colors, *o.weights))
    alike = {}
    for item in (*problem.primary, *problem.secondary):
        bounds = problem.bounds.get(item, (1, 1)) if item in problem.primary else None
        alike.setdefault((bounds, uses[item]), []).append(item)
    groups = [*alike.values(), colors]
    assume(math.prod(math.factorial(len(group)) for group in groups) < 6000)

    def contents(names):
        seen = Counter()
        for items, painted, weights, _ in options:
            entries = [(names[item], names[color]) for item, color in painted.items()]
            entries += [
                (names[i], units) for i, units in (dict.fromkeys(items, 1) | weights).items()
            ]
            seen[frozenset(entries)] += 1
            yield frozenset(entries), seen[frozenset(entries)]

    every = [name for group in groups for name in group]
    places = {content: k for k, content in enumerate(contents({name: name for name in every}))}
    for images in product(*map(permutations, groups)):
        names = dict(zip(every, (name for image in images for name in image), strict=True))
        if None not in (image := [places.get(content) for content in contents(names)]):
            yield image


def found_group(problem):
    return FoundGroup(flatten(problem), dlx.Limits(), np.zeros(len(problem), np.int64))


@given(symmetric_covers())
@settings(max_examples=250)
def test_classes_are_those_of_every_renaming(problem):
    assume(len(problem) <= 14)
    images = list(naive_symmetries(problem))

    def canonical(solution):
        return min(tuple(sorted(image[option] for option in solution)) for image in images)

    every = naive_solutions(problem)
    assume(len(every) * len(images) < 20_000)
    expected, group = sorted(set(map(canonical, every))), found_group(problem)
    assert group.renamings == len(images)
    assert dlx.count(problem, **AUTO) == len(expected)
    assert sorted(map(canonical, dlx.solutions(problem, **AUTO))) == expected


@given(symmetric_covers(max_items=4), st.sampled_from([0, 10**9]), st.sampled_from([0, 3000]))
@settings(max_examples=300)
def test_folding_is_exact_even_without_memory_or_patience(problem, memory, patience):
    assume(len(problem) <= 18)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dlx.limits.Memory, "claim", lambda *_: memory)
        patch.setattr(folding, "_PATIENCE", patience)
        patch.setattr(folding, "_STEP", 1 + 1000 * patience)
        assert counted(engine_for(problem, "folding")) == len(naive_solutions(problem))


@given(symmetric_covers(max_items=5, max_options=5, planted=True), st.integers(1, 2))
@settings(max_examples=150)
def test_a_race_that_takes_every_shortcut_is_exact(problem, threads):
    def lead(task):
        return task.work / 10**6 + task.nodes - 9 * task.start.is_partial

    blind = {"symmetries": [], "engine": "links"}
    assume((expected := dlx.count(problem, 10**5, **blind)) < 10**5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dlx._cover.solver.tasks.symmetry._GAINFUL", 1)
        patch.setattr(Schedule, "next_turn", lambda _, tasks: (min(tasks, key=lead), 200))
        assert dlx.count(problem, threads=threads, engine="links") == expected
        if expected < 300:
            listed = sorted(dlx.solutions(problem, threads=threads, engine="links"))
            assert listed == sorted(dlx.solutions(problem, **blind))


def searched(vertices, edges, seed):
    """A graph with a vertex on each edge, since neighbours must differ in label."""
    names = np.array(random.Random(seed).sample(range(vertices), vertices))
    ends = names[np.array(random.Random(seed).sample(edges, len(edges))).ravel()]
    labels = np.repeat([1, 2], [vertices, len(edges)])
    graph = Graph.joining(labels, ends, vertices + np.arange(len(ends)) // 2)
    return Canon(graph).finish(dlx.Limits())


def on_a_torus(steps):
    cells = list(product(range(4), repeat=2))
    pairs = combinations(enumerate(cells), 2)
    return [(j, k) for (j, a), (k, b) in pairs if ((a[0] - b[0]) % 4, (a[1] - b[1]) % 4) in steps]


def rings(*lengths):
    starts = np.cumsum([0, *lengths]).tolist()
    return [
        (s + k, s + (k + 1) % n) for s, n in zip(starts, lengths, strict=False) for k in range(n)
    ]


def test_graphs_that_refinement_cannot_tell_apart():
    rooks = on_a_torus({(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)})
    shrikhande = on_a_torus({(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)})
    both = rooks + [(a + 16, b + 16) for a, b in shrikhande]
    cases = [(16, rooks, 1152), (16, shrikhande, 192), (32, both, 1152 * 192)]
    cases += [(24, rings(3, 3, 4, 4, 4, 6), 72 * 3072 * 12), (24, rings(3, 3, 6, 6, 6), 72 * 10368)]
    forms = set()
    for vertices, edges, order in cases:
        canons = [searched(vertices, edges, seed) for seed in range(8)]
        assert {canon.order() for canon in canons} == {order}
        forms |= {canon.conclude() for canon in canons}
    assert len(forms) == len(cases)


def test_a_latin_square_is_told_apart_without_trying_every_order_of_its_rows():
    square = [(r, c, (r + c) % 14) for r, c in product(range(14), repeat=2)]
    switched = [(r, c, (s + 7) % 14 if r % 7 == c % 7 == 0 else s) for r, c, s in square]
    graph = Graph.of(flatten(opaque(enumerate(cell) for cell in switched)))
    assert Canon(graph).restart().advance(10**8)


@pytest.mark.parametrize(
    ("problem", "labelled", "classes"),
    [
        (latin(4), 576, 2),
        (latin(5), 161280, 2),
        (latin(6), 812851200, 12),
        (steiner(7), 30, 1),
        (steiner(9), 840, 1),
        (steiner(13), 1197504000, 2),
        (edge_colourings(6), 720, 1),
        (dominoes(4, 4), 36, 9),
        (dominoes(6, 6), 6728, 930),
        (queens(8), 92, 12),
    ],
)
def test_published_counts_and_classes(problem, labelled, classes):
    assert dlx.count(problem) == labelled
    assert dlx.count(problem, **AUTO) == classes
    listed = list(dlx.solutions(problem, **AUTO))
    assert len(listed) == classes
    for solution in listed:
        verify(problem, solution)


@pytest.mark.parametrize("threads", [1, 2])
def test_counts_that_only_symmetry_reaches(threads):
    assert dlx.count(latin(7), threads=threads) == 61479419904000
    assert dlx.count(steiner(15), threads=threads) == 60281712691200
    assert dlx.count(edge_colourings(10), threads=threads) == 1225566720 * math.factorial(9)


def test_symmetry_that_appears_only_below_the_root():
    """Columns and symbols all differ until the first row is filled, in which it can go two ways."""
    allowed = {(c, s) for c in range(7) for s in range(c, 7)} | {(6, 5)}
    options = [o for o in latin_options(7) if o[0][1] or (o[0][2], o[1][2]) in allowed]
    assert dlx.count(opaque(options), threads=1) == 2 * 61479419904000 // 5040


def test_solve_proves_the_pigeonhole_principle_and_no_more():
    assert dlx.solve(exams(18)) is dlx.solve(pigeons(30, 29), engine="links") is None
    with pytest.raises(dlx.Stopped):
        dlx.solve(pigeons(30, 29), engine="links", symmetries=[], timeout=0.2)
    assert len(set(dlx.solutions(union(pigeons(3, 3), queens(9)), engine="links"))) == 6 * 352


def test_no_symmetry_turns_it_off(cli, specs):
    for flags, is_used in [([], True), (["--no-symmetry"], False)]:
        result = cli("count", specs / "pentomino_6x10.txt", "--stats", "--threads", 1, *flags)
        assert (result.out, "symmetry" in result.err) == ("9356\n", is_used)
    assert cli("count", specs / "cube.txt", "--no-symmetry", "--distinct").out == "240\n"


def test_distinct_on_a_bare_file_tells_the_size_of_the_group(cli, specs):
    text = cli("export", specs / "cube.txt").out
    result = cli("count", "-", "--distinct", "--puzzle", "cover", stdin=text)
    assert (result.out, result.err) == ("240\n", "dlx: the matrix has 48 symmetries\n")


def test_a_group_with_more_classes_than_the_solutions_have(caplog):
    caplog.set_level("INFO", "dlx")
    problem = dlx.ExactCover(["some"], range(60), {"some": (0, 3)})
    for item in range(60):
        problem.add(["some", item])
    assert dlx.count(problem, **AUTO) == 4
    assert "about 10^81.9 symmetries" in caplog.text
    with pytest.raises(dlx.UsageError, match="cannot be estimated"):
        dlx.estimate(problem, **AUTO)


def isotopies(order, roles):
    """Generators of the permutations of rows (0), of columns (1) or of symbols (2)."""
    options = dict(zip(product(range(order), repeat=3), latin_options(order), strict=True))
    for role, step in product(roles, ([1, 0, *range(2, order)], [*range(1, order), 0])):
        moved = {t: options[(*t[:role], step[t[role]], *t[role + 1 :])] for t in options}
        yield {a: b for t in options for a, b in zip(options[t], moved[t], strict=True)}


def plain_latin(order):
    return built(dict.fromkeys(i for o in latin_options(order) for i in o), latin_options(order))


def test_a_large_declared_group_keeps_its_meaning():
    """Renaming the symbols of a Latin square fixes none, and swapping rows too fixes few."""
    symbols = list(isotopies(7, [2]))
    assert dlx.count(plain_latin(7), distinct=True, symmetries=symbols) == 61479419904000 // 5040
    with pytest.raises(dlx.ModelError, match="too large"):
        dlx.count(plain_latin(6), distinct=True, symmetries=isotopies(6, [0, 1, 2]))


@pytest.mark.parametrize(("how", "expected"), [({}, 60281712691200), (AUTO, 80)])
def test_a_folded_count_resumes(tmp_path, monkeypatch, how, expected):
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    monkeypatch.setattr("dlx._cover.solver.questions.count.SAVE_SECONDS", 0)
    monkeypatch.setattr("dlx._cover.solver.tuning.ROUND_SECONDS", 0.01)
    path = tmp_path / "state"

    def is_folded():
        return any(weight > 1000 for *_, weight, _ in json.loads(path.read_text())["parts"])

    def stop(_):
        if path.exists() and is_folded():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dlx.count(steiner(15), checkpoint=path, progress=stop, threads=1, **how)
    assert is_folded()
    assert dlx.count(steiner(15), checkpoint=path, **how) == expected


def test_declared_symmetries_do_not_change_the_search():
    def nodes(symmetries):
        limits = dlx.Limits()
        search_of(plain_latin(6), Settings(threads=1, symmetries=symmetries), limits).count()
        return limits.nodes

    assert nodes(None) == nodes(list(isotopies(6, [0]))) == nodes(list(isotopies(6, [0, 1, 2])))


def test_a_misspelt_auto_is_refused():
    with pytest.raises(dlx.UsageError, match="'all'"):
        dlx.count(queens(4), symmetries="all")
