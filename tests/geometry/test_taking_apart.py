"""Taking solids apart, against a search that moves every set of pieces by one cube at a time."""

import json
import math
import re
from dataclasses import replace
from itertools import chain, combinations, count, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dlx
from dlx import shapes
from dlx._geometry.apart import (
    AXES,
    BOX,
    Move,
    in_space,
    levels,
    replay,
    sifting,
    sliding,
    stages,
    take_apart,
    taking,
)
from dlx.picture import _assembly
from dlx.shapes import CUBE, PRISM, SPHERE, by_copy
from dlx_plugins.polyform import Polyform

WAYS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
SHELL = set(product(range(3), repeat=3)) - {(1, 1, 1)}
LOCK = "puzzle: polyform\npieces: monominoes\nbox: 3x3x3\n"
LOCK += "[piece S]\n###/###/###\n###/#.#/###\n###/###/###"


def shifted(cells, way, far=1):
    return frozenset(tuple(a + far * b for a, b in zip(cell, way, strict=True)) for cell in cells)


def naive_parting(pieces):
    """The fewest moves to part them, and the two parts, or None."""
    layer, seen = [tuple(pieces)], {tuple(pieces)}
    for moves in range(1, 99):
        following = []
        for state, way, size in product(layer, WAYS, range(1, len(pieces))):
            for movers in combinations(range(1, len(state)), size):
                rest = [cells for at, cells in enumerate(state) if at not in movers]
                for far in range(1, 14):
                    slid = [
                        shifted(cells, way, far * (at in movers)) for at, cells in enumerate(state)
                    ]
                    if any(slid[at] & cells for at in movers for cells in rest):
                        break
                    following.append(tuple(slid))
                else:
                    return moves, rest, [state[at] for at in movers]
        layer = set(following) - seen
        seen |= layer
    return None


def naive_comes_apart(pieces):
    if len(pieces) < 2:
        return True
    return bool(found := naive_parting(pieces)) and all(map(naive_comes_apart, found[1:]))


@st.composite
def solids(draw):
    """Cubes dealt at random, with gaps. Such pieces need not hang together, and often lock."""
    owners = st.sampled_from(
        [*"ABCD"[: draw(st.integers(2, 4))], *[None] * draw(st.integers(1, 4))]
    )
    dealt = {cell: draw(owners) for cell in product(range(3), range(3), range(4))}
    return {
        name: [at for at in dealt if dealt[at] == name] for name in "ABCD" if name in dealt.values()
    }


@given(solids(), st.sampled_from([1, 300]))
@settings(max_examples=150)
def test_verdict_and_level_are_those_of_a_naive_search(pieces, few):
    cubes = [*map(frozenset, pieces.values())]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(taking, "_FEW_STATES", few)
        moves = take_apart(pieces, CUBE, dlx.Limits()) if pieces else []
    assert (moves is not None) == naive_comes_apart(cubes)
    if moves:
        assert levels(moves)[0] == naive_parting(cubes)[0]
        aside = [list(stage.offsets) for stage in stages(pieces, moves) if not stage.move]
        assert sorted(aside) == [[name] for name in pieces]


def maze(path):
    """A cube at the start of a tunnel through a block."""
    block = set(product(range(-1, 2), range(-1, 4), range(-1, 4)))
    return {"block": sorted(block - set(path)), "cube": path[:1]}


ZIGZAG = [(0, 0, 0), (0, 0, 1), (0, 0, 2), (0, 1, 2), (0, 2, 2), (1, 2, 2)]


def test_a_move_may_be_of_any_length():
    assert take_apart(maze(ZIGZAG), CUBE, dlx.Limits()) == [
        Move(["cube"], (0, 0, 2)),
        Move(["cube"], (0, 2, 0)),
        Move(["cube"], (1, 0, 0), frees=True),
    ]


@pytest.mark.parametrize(
    "moves",
    [
        [Move(["cube"], (0, 0, 3))],
        [Move(["cube"], (0, 0, 1), frees=True)],
        [Move(["cube"], (0, 2, 2))],
        [Move(["cube"], (0, 0, 2)), Move(["block"], (0, 2, 0))],
    ],
)
def test_the_replay_refuses_a_collision(moves):
    assert replay(maze(ZIGZAG), [Move(["cube"], (0, 0, 2))]) == {frozenset(["block", "cube"])}
    with pytest.raises(AssertionError):
        replay(maze(ZIGZAG), moves)


def test_loose_pieces_in_a_sealed_box_are_settled_quickly():
    box = set(product(range(6), repeat=3)) - set(product(range(1, 5), repeat=3))
    pieces, limits = (
        {"box": box} | {at: [(1, 1 + at // 3, 1 + at % 3)] for at in range(9)},
        dlx.Limits(),
    )
    assert take_apart(pieces, CUBE, limits) is None
    assert limits.nodes < 1000


def test_a_picture_checks_the_moves_that_it_is_given():
    cells = {at: dlx.Cell(piece=name) for name, each in maze(ZIGZAG).items() for at in each}
    through_a_wall = dlx.Picture(cells, moves=[Move(["cube"], (1, 0, 0), True).as_data()])
    assert "cannot be made" in _assembly.Assembler().assembly(through_a_wall).failure
    for move in {"by": [1, 0, 0]}, Move(["ball"], (1, 0, 0)).as_data():
        with pytest.raises(ValueError, match="a move"):
            dlx.Picture(cells, moves=[move])


def test_a_picture_says_when_its_search_was_cut_short(monkeypatch):
    cells = {at: dlx.Cell(piece=name) for name, each in maze(ZIGZAG).items() for at in each}
    steps = _assembly.Assembler().assembly(dlx.Picture(cells)).steps
    assert [step.way for step in steps] == ["", "down", "2 back", "2 left"]
    monkeypatch.setattr(_assembly, "MAX_STATES", 2)
    monkeypatch.setattr(_assembly, "_FEWEST_STATES", 2)
    assert "short search" in _assembly.Assembler().assembly(dlx.Picture(cells)).failure


@given(st.dictionaries(st.tuples(*[st.integers(0, 2)] * 3), st.integers(0, 3), min_size=6))
@settings(max_examples=25)
def test_other_cells_are_lifted_without_passing_through_each_other(owners):
    lattice, room = SPHERE, 0.99
    pieces = {name: [at for at in owners if owners[at] == name] for name in set(owners.values())}
    for part, move in stages(pieces, take_apart(pieces, lattice, dlx.Limits()) or []):
        if move is None:
            continue
        names, way, _ = move
        mine = [lattice.centre(at) for name in names for at in pieces[name]]
        others = [lattice.centre(at) for name in part if name not in names for at in pieces[name]]
        for far in range(30):
            slid = shifted(mine, way, far / 8)
            assert min(math.dist(one, other) for one in slid for other in others) > room


def test_a_sealed_cube_is_no_solution(cli):
    assert cli("count", "-", stdin=LOCK).out == "1\n"
    assert cli("count", "-", "--apart", stdin=LOCK).out == "0\n"
    result = cli("solve", "-", "--apart", stdin=LOCK)
    assert (result.code, "turning moves are not tried" in result.out) == (1, True)


def test_no_pieces_come_apart_at_once(cli):
    text = "puzzle: polyform\nbox: 1x1x1\noptional: all\npieces: 0-1 monocubes"
    assert cli("count", "-", "--apart", stdin=text).out == "2\n"


def test_an_answer_has_its_level_and_moves(cli, specs):
    result = cli("solve", specs / "aircraft_carrier.txt", "--apart", "--json")
    [answer] = json.loads(result.out)["solutions"]
    assert (answer["level"], len(answer["moves"])) == (1, 6)
    assert answer["moves"][0] == {"pieces": ["T"], "by": [1, 0, 0], "frees": True}
    assert "turning moves are not tried" in result.err
    assert "1. T: up, and out" in cli("solve", specs / "aircraft_carrier.txt", "--apart").out
    assert cli("count", specs / "cube.txt", "--apart", "--distinct").out == "240\n"


def shell_and_cubes(shell_groups=(), cube_groups=(), cost=0):
    """Either the shell around one cube, or 27 cubes."""
    shell = shapes.Piece("S", sorted(SHELL), (0, 1), groups=shell_groups)
    cube = shapes.Piece("O", [(0, 0, 0)], (0, None), cost=cost, groups=cube_groups)
    return Polyform(shapes.Packing(product(range(3), repeat=3), [shell, cube]))


@pytest.mark.parametrize(
    ("shell", "cube", "count"),
    [
        ((), (), 1),
        ([(1, 1)], [(1, 1)], 2),
        ([(1, 1)], [(2, 1)], 1),
        ([(1, 1), (2, 1)], [(2, 9)], 2),
    ],
)
def test_pieces_of_a_group_may_stay_together(shell, cube, count):
    assert dlx.count(shell_and_cubes(shell, cube), apart=True) == count


def test_a_group_holds_only_so_many_copies():
    def two_locks(room):
        one = shell_and_cubes([(1, room)], [(1, 2)]).packing
        pieces = [replace(piece, copies=(2, 2)) for piece in one.pieces]
        return Polyform(shapes.Packing(product(range(3), range(3), range(6)), pieces))

    assert [dlx.count(two_locks(room), apart=True) for room in (1, 2)] == [0, 1]


def test_the_cheapest_that_comes_apart(cli):
    text = LOCK.replace("monominoes", "any monominoes\ncosts: O=1\ncopies: 0-1")
    costs = [
        json.loads(cli("solve", "-", "--cheapest", "--json", *more, stdin=text).out)["cost"]
        for more in ([], ["--apart"])
    ]
    assert costs == [1, 27]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["count", "tetrahexes.txt"], "only cubes"),
        (["count", "colors.dlx"], "for pieces in a figure"),
        (["count", "cube.txt", "--cluster", "local"], "no cluster"),
        (["solve", "cube.txt", "--random", "2"], "cannot be drawn"),
    ],
)
def test_what_cannot_go_with_apart(cli, specs, arguments, complaint):
    result = cli(arguments[0], specs / arguments[1], "--apart", *arguments[2:])
    assert (result.code, complaint in result.err) == (2, True)


def test_a_stopped_count_holds_only_what_came_apart(specs):
    with pytest.raises(dlx.Stopped) as stop:
        dlx.count(dlx.load(specs / "bedlam_cube.txt"), apart=True, timeout=0)
    assert stop.value.count == 0


@given(solids().filter(lambda pieces: len(pieces) > 1), st.sampled_from([1, 4000]))
@settings(max_examples=100)
def test_the_sieve_agrees_with_a_naive_search(pieces, states):
    kinds = [shapes.Piece(name, cells, turns=False) for name, cells in pieces.items()]
    puzzle = Polyform(shapes.Packing(chain(*pieces.values()), kinds))
    assemblies = [
        [frozenset(at) for _, at in puzzle.placements(it)] for it in dlx.solutions(puzzle)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sifting, "_STATES", states)
        assert dlx.count(puzzle, apart=True) == sum(map(naive_comes_apart, assemblies))


def in_box(opening, pieces="soma", box="3x3x3"):
    return Polyform.parse(dlx.Spec(f"pieces: {pieces}\nbox: {box}\n{opening}"))


@pytest.mark.parametrize("opening", ["[opening]\n..\n##", "opening: top", "opening: left, right"])
@pytest.mark.parametrize("distinct", [False, True, "rotations"])
def test_the_sieve_agrees_with_taking_each_apart(opening, distinct):
    puzzle = in_box(opening, "any dominoes, 0-2 trominoes L, 0-1 tetracubes", "3x2x2")
    pieces = [by_copy(puzzle.placements(it)) for it in dlx.solutions(puzzle, distinct=distinct)]
    solids = [{k: at for k, (_, at) in it.items()} | {BOX: puzzle.packing.box} for it in pieces]
    expected = sum(take_apart(each, CUBE, dlx.Limits()) is not None for each in solids)
    assert 0 < expected == dlx.count(puzzle, apart=True, distinct=distinct)
    assert expected == len(list(dlx.solutions(puzzle, apart=True, distinct=distinct)))


def test_a_box_stays_put_and_keeps_only_its_own_symmetries():
    puzzle = in_box("[opening]\n...\n###\n###")
    assert dlx.count(puzzle, distinct=True) == 11520 // 2
    answer = dlx.solve(puzzle, apart=True)
    assert all(BOX not in move["pieces"] for move in answer["moves"])
    assert (sum(answer["levels"]), answer["levels"][0]) == (len(answer["moves"]), answer["level"])
    assert dlx.count(in_box("[opening]\n#..\n...\n..."), apart=True) == 0


def test_solutions_come_by_their_levels(cli):
    text = "puzzle: polyform\npieces: soma\nbox: 3x3x3\n[opening]\n...\n###\n###"
    told = json.loads(cli("solve", "-", "--apart", "--limit", 30, "--json", stdin=text).out)
    found = [each["levels"] for each in told["solutions"]]
    assert found == sorted(found, reverse=True) != found[::-1]
    assert re.search(r"Level \d(\.\d){6}\n", cli("solve", "-", "--apart", stdin=text).out)


def test_a_count_that_is_stopped_again_and_again_resumes(tmp_path, monkeypatch):
    puzzle, path, calls = in_box("[opening]\n...\n###\n###"), tmp_path / "count.json", count()
    expected, sift = dlx.count(puzzle, apart=True, threads=2), sifting.Sieve.__call__

    def tiring(*arguments):
        if next(calls) % 40 == 39:
            raise dlx.Stopped
        return sift(*arguments)

    monkeypatch.setattr(sifting.Sieve, "__call__", tiring)
    for _ in range(3):
        with pytest.raises(dlx.Stopped):
            dlx.count(puzzle, apart=True, checkpoint=path, threads=1)
    monkeypatch.undo()
    assert dlx.count(puzzle, apart=True, checkpoint=path) == expected
    with pytest.raises(dlx.SpecError, match="another problem"):
        dlx.count(puzzle, checkpoint=path)


PRISMS = st.dictionaries(
    st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 5)),
    st.sampled_from("AB"),
    min_size=8,
)


@given(PRISMS)
@settings(max_examples=60)
def test_prisms_slide_as_far_as_their_outlines_allow(owners):
    mine, theirs = ([at for at in owners if owners[at] == name] for name in "AB")
    assume(mine and theirs)
    (one, here), (other, there) = (sliding.at_origin(cells, PRISM) for cells in (mine, theirs))
    s = sliding.Sliding(sliding.Shapes([one, other], PRISM, 16), 2, 1)
    s.shape[:2], s.origin[:6], s.pieces, s.pause_at = (0, 1), here + there, 2, 10**9
    sliding.search(s)
    for axis, shift in enumerate(AXES[PRISM]):
        way = in_space(shift, PRISM)
        hits = (
            half
            for half in range(1, 30)
            for at in shifted(map(PRISM.centre, mine), way, half / 2)
            if any(math.dist(at, PRISM.centre(cell)) < 0.55 for cell in theirs)
        )
        first = next(hits, None)
        assert s.gaps[4 * axis + 1] == (sliding.ENDLESS if first is None else (first - 1) // 2)


def test_prisms_come_apart_by_more_than_one_move():
    path = [(0, 0, 0), (0, 0, 1), (0, 0, 2), (1, 0, 2)]
    block = set(product(range(-1, 2), range(-1, 2), range(-2, 6))) - set(path)
    moves = take_apart({"block": block, "key": path[:1]}, PRISM, dlx.Limits())
    assert [move.way(PRISM) for move in moves] == ["1 right", "up"]


def test_balls_never_come_up_through_the_floor(specs):
    puzzle = dlx.load(specs / "sphere_pyramid.txt")
    steps, warning, _ = _assembly.Assembler().assembly(puzzle.draw(dlx.solve(puzzle, seed=1)))
    assert steps
    assert all(step.by[0] <= 0 for step in steps)
    assert bool(warning) == any(len(step.pieces) > 1 for step in steps)
