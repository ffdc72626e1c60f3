"""Polyforms on every grid: their drawings, colours and known counts."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx import shapes
from dlx_plugins.polyform import Polyform

HEXAGON = ". # #\n # # #\n. # #\n"
TRAPEZIUM = "..^v^..\n.^v^v^.\n^v^v^v^\n"


def polyform(text):
    return Polyform.parse(dlx.Spec(text))


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("grid: triangle\npieces: hexiamonds\nbox: 6x6", (624, 156, 312)),
        ("pieces: hexiamonds\nbox: 3x12", (0, 0, 0)),
        ("grid: hex\npieces: tetrahexes\nbox: 2x14", (0, 0, 0)),
        ("pieces: tetrahexes\nfigure: parallelogram 4x7", (18, 9, 9)),
        ("pieces: any diamonds\nfigure: hexagon 2", (20, 6, 6)),  # plane partitions in a 2-cube
        ("pieces: any dihexes, monohexes\n" + HEXAGON, (20, 3, 4)),
        (f"pieces: any dihexes\n{HEXAGON}[optional]\n. . .\n . # .", (2, 1, 1)),
        ("pieces: any dihexes\nfigure: hexagon 2\n[optional]\n . . .\n. # .", (2, 1, 1)),
        ("grid: sphere\npieces: 0-1 tetrominoes O, 0-1 tetrahexes O\nbox: 2x2", (1, 1, 1)),
        ("pieces: soma\nbox: 3x3x3", (11520, 240, 480)),
        ("pieces: tetracubes\nbox: 2x2x8", (1792, 112, 224)),
        ("grid: sphere\npieces: 2 dihexes\nfigure: tetrahedron 2", (3, 1, 1)),
        ("grid: prism\npieces: any diamonds\nfigure: hexagon 1x1", (2, 1, 1)),
        ("grid: cube\npieces: any dominoes\nbox: 2x2", (2, 1, 1)),
        ("pieces: any dominoes\nturns: no\nbox: 2x4", (1, 1, 1)),
        ("box: 2x2\ncopies: 0-2\nturns: no\n[piece A]\n##\n[piece B]\n#\n#", (2, 1, 1)),
        ("box: 2x3\n[piece L]\ncopies: 2\ncells: (0,0) (1, 0), (1,1)", (2, 1, 2)),
        (
            "grid: hex\ncopies: 2\n(0,0) (0,1)\n(-1,1) (1,0)\n[piece I]\ncells: [[5,5],[6,4]]",
            (2, 1, 2),
        ),
        ("colors: b w\ncopies: 2\nbw\nwb\n[piece I]\nbw", (2, 1, 2)),
        ("colors: b w\ncopies: 2\nbb\nww\n[piece I]\ncells: (0,0)b (0,1)w", (1, 1, 1)),
        ("colors: b w\ncopies: 2\nbw\nwb\n[piece I]\nbb", (0, 0, 0)),
        ("grid: triangle\ncolors: b w\n/b\\w/b\\\n[piece I]\n/b\\w/\n[piece O]\n^", (2, 1, 2)),
    ],
)
def test_counts(text, counts):
    puzzle = polyform(text)
    assert tuple(dlx.count(puzzle, distinct=each) for each in (False, True, "rotations")) == counts


@pytest.mark.parametrize(
    ("name", "count"), [("bedlam_cube", 19186), ("sphere_pyramid", 306), ("hexiamonds", 156)]
)
def test_the_shipped_specs_have_their_published_counts(specs, name, count):
    assert dlx.count(dlx.load(specs / f"{name}.txt"), distinct=True) == count


def test_the_chequered_board_keeps_its_colours(cli, specs):
    puzzle = dlx.load(specs / "chequered.txt")
    picture = puzzle.draw(dlx.solve(puzzle))
    assert (
        len({((row + column) % 2, cell.color) for (row, column), cell in picture.cells.items()})
        == 2
    )
    plain = shapes.Packing(puzzle.packing.figure, puzzle.packing.pieces)
    verdicts = {puzzle.packing.check(each) for each in dlx.solutions(plain.model(), 20)}
    assert False in verdicts
    assert json.loads(cli("count", specs / "chequered.txt", "--json").out)["count"] > 0


@pytest.mark.parametrize(
    ("grid", "drawing", "figure"),
    [
        ("hex", HEXAGON, "hexagon 2"),
        ("hex", " # # .\n# # #\n # # .\n", "hexagon 2"),
        ("hex", "# # #\n # # #\n. # # #", None),
        ("triangle", "..^..\n.^v^.\n^v^v^", "triangle 3"),
        ("triangle", " ./#\\.\n/#\\#/#\\", "triangle 2"),
        ("triangle", "▲ ▼ ▲\n▼ ▲ ▼", "hexagon 1"),
        ("prism", "^v^\nv^v\n\n^v^\nv^v", "hexagon 2x1"),
        ("sphere", "###\n###\n###\n\n##\n##\n\n#", "pyramid 3"),
        ("sphere", "# # #\n\n# #\n# #\n\n#\n#\n#", "tetrahedron 3"),
    ],
)
def test_a_drawing_is_the_figure_that_it_looks_like(grid, drawing, figure):
    def shape(text):
        packing = polyform(f"grid: {grid}\n{text}\n[piece O]\ncells: (0,0)").packing
        return shapes.normalised(packing.figure, packing.lattice)

    if figure:
        assert shape(drawing) == shape(f"figure: {figure}")
    else:
        with pytest.raises(dlx.SpecError, match="this row has 4 cells"):
            shape(drawing)


@pytest.mark.parametrize(
    ("grid", "drawing"),
    [
        ("hex", HEXAGON),
        ("hex", ". # # .\n # # #\n# # # #\n # # #\n"),
        ("triangle", TRAPEZIUM),
        ("sphere", "# #\n# #\n"),
    ],
)
def test_a_shifted_row_is_an_error(grid, drawing):
    rows = [" " * 6 + row for row in drawing.splitlines()]
    assert polyform(f"grid: {grid}\n" + "\n".join([*rows, "[piece O]", "(0,0)"]))
    for at, shift in product(range(len(rows)), [-4, -3, -2, -1, 1, 2, 3, 4]):
        slips = [" " * (6 + shift) + rows[at][6:], rows[at].replace(".", "", 1).replace("  ", " ")]
        for row in slips[: 1 + ("." in rows[at])]:
            lines = [*rows[:at], row, *rows[at + 1 :], "[piece O]", "(0,0)"]
            if (grid, at, shift, len(rows)) == ("hex", 1, -2, 3) and row == slips[0]:
                continue  # the only row of its stagger, moved to the other side: nothing can tell
            with pytest.raises(dlx.SpecError) as error:
                polyform(f"grid: {grid}\n" + "\n".join(lines))
            assert error.value.line in range(2, 2 + len(rows))


@pytest.mark.parametrize(
    "head",
    [
        "pieces: hexiamonds\nbox: 6x6",
        "pieces: 0-1 heptiamonds\nfigure: triangle 7",
        "pieces: 0-1 one-sided tetrahexes, dihexes\nfigure: hexagon 2x3x4",
        "grid: prism\npieces: 0-1 hexiamonds\nfigure: hexagon 2x2",
        "grid: sphere\npieces: 0-1 pentominoes, 0-1 tetrominoes\nfigure: pyramid 4",
        "grid: sphere\npieces: 0-1 tetrahexes, 0-1 trihexes, monohexes\nfigure: tetrahedron 4",
    ],
)
def test_a_printed_solution_reads_back(head):
    puzzle = polyform(head)
    answer = dlx.solve(puzzle)
    printed = str(puzzle.draw(answer))
    assert list(dlx.solutions(polyform(f"{head}\n{printed}"))) == [answer]
    assert list(dlx.solutions(polyform(f"{head.rpartition(chr(10))[0]}\n{printed}"))) == [answer]


@pytest.mark.parametrize(
    "lattice", [shapes.HEX, shapes.TRIANGLE, shapes.PRISM, shapes.SPHERE], ids=str
)
@given(st.data())
def test_any_printed_figure_reads_back(lattice, data):
    cells = data.draw(st.sets(st.tuples(*[st.integers(0, 3)] * lattice.dimensions), min_size=1))
    cells |= {(0, 0, 0), (1, 0, 0), (1, 1, 1)} if lattice.dimensions == 3 else set()
    printed = str(dlx.Picture(dict.fromkeys(cells, dlx.Cell("#")), lattice=lattice))
    figure = dlx.Spec(printed).figure(lattice=lattice)
    assert shapes.normalised(figure, lattice) == shapes.normalised(cells, lattice)


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("grid: octagon\npieces: dominoes\nbox: 2x2", 1, "no grid called"),
        ("grid: hex\npieces: dominoes\nbox: 2x2", 2, "cannot lie on the hex grid"),
        ("grid: square\npieces: soma\nbox: 3x9", 2, "cannot lie on the square grid"),
        ("pieces: dihexes\nfigure: pyramid 3", 2, "no such figure, but it has box AxB"),
        ("pieces: dihexes\nfigure: hexagon", 2, "a name and its sides"),
        ("pieces: dihexes\nfigure: hexagon 9999999", 2, "larger than the limit"),
        ("pieces: dihexes\nbox: 2x2\nfigure: hexagon 2", 3, "given twice"),
        ("pieces: dihexes\n###\n###", 3, "indent every second row"),
        ("pieces: diamonds\n###\n###", 2, "which way the triangles point"),
        ("pieces: diamonds\n^v^\n^v^\n^v^", 3, "points the wrong way"),
        ("pieces: diamonds\n^vx", 2, "'x' is not a cell"),
        ("grid: sphere\npieces: dominoes\n##\n##\n\n##\n##", 6, "misses the hollows"),
        ("grid: prism\npieces: diamonds\n^v\n\n^v\nv^", 5, "other rows than the first"),
        ("box: 2x2\n[piece A]\ncells: (0,0) (0,0)", 3, "listed twice"),
        ("box: 2x2\n[piece A]\ncells: (0,0) (0,1,2)", 3, "needs 2 coordinates"),
        ("box: 2x2\n[piece A]\ncells: (0,0) 1", 3, "'1' is not a cell"),
        ("box: 2x2\n[piece A]\ncells: (0,0)b", 3, "b is no colour"),
        ("pieces: dominoes\n(0,0) (99999,99999)", 2, "spread over"),
        ("pieces: dominoes\ncolors: I\nbox: 2x2", 2, "already has a meaning"),
        ("pieces: dominoes\ncolors: b=blurple\nbox: 2x2", 2, "is no colour"),
        ("colors: b w\nbw\n[piece I]\nbb\n[placed I]\n##", 5, "colours of 'I' do not match"),
        ("pieces: dihexes\nfigure: hexagon 2\n[optional]\n. . .\n . # .", 3, "half a cell off"),
        (f"pieces: dihexes\n{HEXAGON}[optional]\n . . .\n. # .", 5, "half a cell off"),
        ("pieces: moniamonds\nv^v^v\n[placed A]\n..^..", 3, "half a cell off"),
        ("pieces: dihexes, diamonds\nbox: 2x2", 1, "cannot lie on the hex grid"),
        ("pieces: dominoes\n(0,0) (10000000,0)", 2, "spread over"),
        ("pieces: dominoes\nturns: no\nI#\nI#", 3, "may not turn"),
    ],
)
def test_errors(text, line, complaint):
    with pytest.raises(dlx.SpecError, match=complaint) as error:
        polyform(text)
    assert error.value.line == line


@pytest.mark.parametrize(
    "text", ["figure: hexagon 1x1x20000", "grid: sphere\nfigure: tetrahedron 999999999999"]
)
def test_a_figure_that_spreads_too_far_is_bad_input(cli, text):
    result = cli("count", "-", stdin=f"puzzle: polyform\npieces: any dihexes\n{text}")
    assert (result.code, "<stdin>" in result.err) == (2, True)


def test_a_refutation_is_drawn_on_its_own_lattice(cli):
    result = cli("solve", "-", stdin="puzzle: polyform\npieces: any diamonds\nfigure: triangle 4")
    assert (result.code, "each piece covers" in result.out, "/" in result.out) == (1, True, True)


def test_only_packings_have_rotations(cli, specs):
    assert cli("count", specs / "cube.txt", "--rotations-only").out == "480\n"
    result = cli("count", specs / "colors.dlx", "--rotations-only")
    assert (result.code, "for pieces in a figure" in result.err) == (2, True)
