"""BurrTools' files, read and written."""

import gzip

import pytest

import dlx
from dlx import shapes
from dlx_plugins.polyform import BurrTools, Polyform

GREY = '<color red="9" green="9" blue="9"/>'


def voxel(text, x, y=1, z=1, more=""):
    return f'<voxel x="{x}" y="{y}" z="{z}" type="0" {more}>{text}</voxel>'


def document(
    *voxels, listed='<shape id="1" count="2"/>', grid=0, colors="", pairs="", more="", problems=1
):
    """The first shape is the result. Each part is on a line of its own."""
    parts = f'<shapes>{listed}</shapes><result id="0"/><bitmap>{pairs}</bitmap>'
    problem = f"<problem {more}>{parts}</problem>"
    return "\n".join(
        [
            '<?xml version="1.0"?><puzzle version="2">',
            f'<gridType type="{grid}"/><colors>{colors}</colors><shapes>',
            *voxels,
            f"</shapes><problems>{problem * problems}</problems><comment/></puzzle>",
        ]
    )


def read_all(data):
    return BurrTools.read(dlx.File(data.encode() if isinstance(data, str) else data))


DOMINO, ANY = voxel("##", 2), '<shape id="1" min="0" max="9"/>'
TRAY = document(voxel("######", 3, 2), voxel("###_", 2, 2))
COLOURED = voxel("#1#2#2#1", 2, 2), voxel("#1#", 2)
FILES = {
    "cubes": (TRAY, 2),
    "variable cells": (document(voxel("+#+", 3), DOMINO, listed='<shape id="1"/>'), 2),
    "ranges": (document(voxel("++++", 4), DOMINO, listed=ANY), 5),
    "most holes": (document(voxel("++++", 4), DOMINO, listed=ANY, more='maxHoles="2"'), 4),
    "most holes without ranges": (document(voxel("+++++", 5), DOMINO, more='maxHoles="0"'), 3),
    "listed colours": (
        document(*COLOURED, colors=GREY * 2, pairs='<pair piece="0" result="1"/>'),
        2,
    ),
    "equal colours that are not listed": (document(*COLOURED, colors=GREY * 2), 0),
    "decoration": (document(voxel("####", 2, 2), voxel("#1#", 2), colors=GREY), 8),
    # Where x + y is odd, a triangle shares a side with the one behind it.
    "a hexagon of prisms": (document(voxel("_###_###", 4, 2), DOMINO, listed=ANY, grid=1), 2),
    "an hourglass of prisms": (document(voxel("######", 3, 2), DOMINO, listed=ANY, grid=1), 0),
    "a tetrahedron of balls": (
        document(voxel("#__#_##_", 2, 2, 2), voxel("#__#", 2, 2), grid=2),
        3,
    ),
    "groups": (document(voxel("####", 4), DOMINO, listed='<shape id="1" count="2" group="3"/>'), 1),
}


def essence(puzzle):
    packing = puzzle.packing
    pieces = [(p.name, p.cells, p.copies, p.colors, p.groups) for p in packing.pieces]
    return puzzle.title, packing.figure, packing.optional, packing.colors, pieces, packing.lattice


@pytest.mark.parametrize("name", FILES)
def test_a_file_has_its_count_and_reads_back_the_same(name):
    text, count = FILES[name]
    [puzzle] = read_all(text)
    [again] = read_all(gzip.decompress(BurrTools.write(puzzle)))
    assert dlx.count(puzzle) == len(list(dlx.solutions(again))) == count
    assert essence(again) == essence(puzzle)


def test_a_screw_keeps_its_hand():
    # Right, then back, then up: as a thread on a right-handed screw.
    screw = voxel("##_#___#", 2, 2, 2)
    [puzzle] = read_all(document(screw, screw, listed='<shape id="1"/>'))
    path = [(0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1)]
    assert puzzle.packing.figure == set(path)
    other = voxel("#_##___#", 2, 2, 2)
    assert dlx.count(read_all(document(screw, other, listed='<shape id="1"/>'))[0]) == 0


@pytest.mark.parametrize(
    "name", ["aircraft_carrier", "hexiamonds", "sphere_pyramid", "chequered", "pentomino_8x8"]
)
def test_a_spec_is_written_as_the_same_puzzle(cli, specs, tmp_path, name):
    written = tmp_path / "copy.xmpuzzle"
    assert cli("solve", specs / f"{name}.txt", "-o", written).code == 0
    one, other = dlx.load(specs / f"{name}.txt"), dlx.load(written)
    assert (one.title, len(one.model())) == (other.title, len(other.model()))
    assert dlx.count(one, 1000) == dlx.count(other, 1000)


def test_several_problems_are_solved_and_written(cli, tmp_path):
    path, copy = tmp_path / "two.xmpuzzle", tmp_path / "copy.xmpuzzle"
    path.write_bytes(gzip.compress(document(voxel("####", 2, 2), DOMINO, problems=2).encode()))
    assert cli("count", path) == (0, "2\n2\n", "")
    assert "Problem 2" in cli("solve", path, "-o", copy).out
    assert cli("count", copy, "--distinct").out == "1\n1\n"


def test_names_may_be_in_latin_1_and_need_no_ending(read):
    text = document(
        voxel("####", 4), voxel("##", 2, more='name="the pi\xe8ce"'), more='name="Caf\xe9"'
    )
    puzzle, said = read(text.encode("latin-1"), "puzzle.xml")
    assert (puzzle.title, puzzle.packing.pieces[0].name, said) == ("Café", "the_pièce", "")


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        (TRAY.replace('gridType type="0"', 'gridType type="3"'), 2, "rhombic grid"),
        (TRAY.replace('gridType type="0"', 'gridType type="4"'), 2, "tetrahedra-octahedra grid"),
        (TRAY.replace('gridType type="0"', 'gridType type="7"'), 2, "number 7 grid"),
        (TRAY.replace('version="2"', 'version="3"'), 1, "version 3"),
        (TRAY.replace("###_", "###"), 4, "has 3 cells, but its box has 4"),
        (TRAY.replace("###_", "##o_"), 4, "'o' is not a cell"),
        (TRAY.replace("###_", "____"), 4, "is empty"),
        (TRAY.replace("###_", "##+_"), 4, "variable cells"),
        (TRAY.replace("###_", "###4_"), 4, "colour 4, but the file has 0"),
        (TRAY.replace('x="3"', 'x="3000000"'), 3, "larger than the limit"),
        (TRAY.replace('x="3"', 'x="-3"'), 3, "whole number for x"),
        (TRAY.replace('shape id="1"', 'shape id="2"'), 5, "no shape 2"),
        (TRAY.replace('count="2"', 'min="2" max="1"'), 5, "max is only 1"),
        (TRAY.replace('result id="0"', 'result id="4294967295"'), 1, "no problem with pieces"),
        (TRAY.replace('gridType type="0"', 'gridType type="2"'), 3, "is odd"),
        (TRAY[:-9], 5, "XML is broken"),
        (TRAY.replace("<puzzle", '<!DOCTYPE a [<!ENTITY b "c">]><puzzle'), 1, "declares entities"),
        ("<html/>", 1, "no BurrTools file"),
    ],
)
def test_errors(read, text, line, complaint):
    with pytest.raises(dlx.SpecError, match=complaint) as error:
        read(text, "bad.xmpuzzle")
    assert error.value.line == line


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("pieces: dihexes\nbox: 1x2", "no hex grid"),
        ("pieces: one-sided tetrominoes\nbox: 4x7", "may not be turned over, as L"),
        ("flips: yes\nbox: 2x2x2\n[piece A]\n##/.#\n#./..", "may be mirrored, as A"),
        ("pieces: dominoes\nturns: no\nbox: 1x2", "may not turn"),
        ("pieces: dominoes\ncosts: I=2\nbox: 1x2", "no costs"),
        ("grid: sphere\npieces: dominoes\n(0,0) (1500,1500) (1500,0)", "past the limit"),
        ("pieces: dominoes\nII", "placed in advance"),
    ],
)
def test_what_burrtools_cannot_say_is_refused(text, complaint):
    with pytest.raises(dlx.SpecError, match=complaint):
        BurrTools.write(Polyform.parse(dlx.Spec(text)))


def test_a_piece_that_is_its_own_mirror_image_may_have_either_setting():
    [again] = read_all(
        gzip.decompress(
            BurrTools.write(Polyform.parse(dlx.Spec("pieces: any dominoes\nflips: no\nbox: 2x3")))
        )
    )
    assert (again.packing.lattice, dlx.count(again)) == (shapes.CUBE, 3)
