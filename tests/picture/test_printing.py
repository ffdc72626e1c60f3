"""Pieces for a 3D printer, read back by trimesh."""

from itertools import combinations, product

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

import dlx
from dlx.picture import Sizes, mesh

SIZE, CLEARANCE = 10, 0.4
SPECS = {
    "cubes": "pieces: soma\nbox: 3x3x3",
    "squares": "pieces: 0-1 pentominoes\nbox: 3x5",
    "triangles": "pieces: 0-1 hexiamonds\nfigure: hexagon 2",
    "hexagons": "pieces: 0-1 tetrahexes, monohexes\nfigure: hexagon 4x2x2",
    "prisms": "grid: prism\npieces: 0-1 triamonds, 0-1 tetriamonds\nfigure: hexagon 2x1\n"
    "[piece K]\n^v\n\n.v\n[piece O]\ncopies: 0-2\n^",
    "balls": "grid: sphere\npieces: 0-1 tetrominoes, 0-1 trominoes\nfigure: pyramid 3",
}


def bodies_in(path):
    return [each for part in trimesh.load_scene(path).dump() for each in part.split()]


def printed(cli, tmp_path, text, ending):
    (tmp_path / "spec.txt").write_text("puzzle: polyform\n" + text)
    sizes = "--cell-size", SIZE, "--clearance", CLEARANCE
    result = cli("solve", tmp_path / "spec.txt", "-o", tmp_path / f"pieces{ending}", *sizes)
    assert (result.code, "warning" in result.err) == (0, False)
    return bodies_in(tmp_path / f"pieces{ending}")


@pytest.mark.parametrize("ending", [".stl", ".3mf"])
@pytest.mark.parametrize("kind", SPECS)
def test_pieces_are_watertight_and_apart_on_the_bed(cli, tmp_path, kind, ending):
    bodies = printed(cli, tmp_path, SPECS[kind], ending)
    assert len(bodies) == len(dlx.solve(dlx.load(tmp_path / "spec.txt"))["pieces"])
    assert all(body.is_watertight and body.is_volume for body in bodies)
    assert all(abs(body.bounds[0, 2]) < 1e-4 for body in bodies)
    for one, other in combinations((body.bounds[:, :2] for body in bodies), 2):
        assert np.maximum(one[0] - other[1], other[0] - one[1]).max() > 1


def xyz(places):
    return np.array([(right, -front, up) for up, front, right in places]) * SIZE


def depth_within(points, cell, lattice):
    """How far inside the cell each point is, in millimetres."""
    if lattice.is_round:
        return SIZE / 2 - np.linalg.norm(points - xyz([lattice.centre(cell)]), axis=1)
    planes = ConvexHull(xyz(lattice.outline(cell))).equations
    return -(points @ planes[:, :3].T + planes[:, 3]).max(axis=1)


def rotations(lattice):
    cells = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 2)]
    for motion in lattice.motions:
        before, after = (xyz(map(lattice.centre, each)) for each in (cells, map(motion, cells)))
        matrix = np.linalg.solve(before[1:] - before[0], after[1:] - after[0])
        if np.linalg.det(matrix) > 0:
            yield matrix


@pytest.mark.parametrize("kind", SPECS)
def test_printed_pieces_turn_into_their_places_and_keep_the_clearance(cli, tmp_path, kind):
    bodies, puzzle = printed(cli, tmp_path, SPECS[kind], ".stl"), dlx.load(tmp_path / "spec.txt")
    lattice = puzzle.packing.lattice
    lattice = lattice if lattice.dimensions == 3 else lattice.stacked("layers")
    pieces = [[(0, *at)[-3:] for at in each["cells"]] for each in dlx.solve(puzzle)["pieces"]]

    def fits(body, matrix, cells):
        """It reaches into each of its own cells, and keeps away from all those around."""
        points = np.vstack([body.vertices, body.triangles_center]) @ matrix
        corners = xyz(corner for cell in cells for corner in lattice.outline(cell))
        points += (corners.min(0) + corners.max(0) - points.min(0) - points.max(0)) / 2
        around = {other for cell in cells for other in lattice.neighbours(cell)} - set(cells)
        # The middle of the box shifts a little where sharp corners have been worn down.
        for nudge in product([0, -CLEARANCE / 4, CLEARANCE / 4], repeat=2):
            moved = points + np.array([*nudge, 0])
            if all(depth_within(moved, cell, lattice).max() < -0.1 * CLEARANCE for cell in around):
                return all(depth_within(moved, cell, lattice).max() > 0 for cell in cells)
        return False

    for cells in pieces:
        room = (
            SIZE**3
            * len(cells)
            * (0.55 if lattice.is_round else ConvexHull(lattice.outlines[0]).volume)
        )
        alike = [body for body in bodies if 0.78 * room < body.volume < room]
        bodies.remove(next(b for b in alike if any(fits(b, m, cells) for m in rotations(lattice))))


def test_sizes_are_in_millimetres(cli, tmp_path):
    [body] = printed(cli, tmp_path, "pieces: trominoes I\nbox: 1x3", ".3mf")
    assert sorted(body.extents) == pytest.approx([9.6, 9.6, 29.6], abs=1e-3)
    assert trimesh.load_scene(tmp_path / "pieces.3mf").units in ("millimeter", "millimeters", "mm")


def test_cubes_that_meet_along_an_edge_stay_watertight(tmp_path, caplog):
    ring = dlx.Picture.from_layers([["AAA", "A.A", "AA."], ["...", "B..", ".B."]])
    (tmp_path / "ring.stl").write_bytes(mesh(ring, ".stl", Sizes())[0])
    assert [body.is_volume for body in bodies_in(tmp_path / "ring.stl")] == [True] * 3
    assert caplog.messages == ["the piece B will print as 2 parts, which share no face"]


@pytest.mark.parametrize(
    ("arguments", "code", "complaint"),
    [
        (["cube.txt", "-o", "x.stl", "--clearance", "9"], 2, "clearance must be"),
        (["cube.txt", "-o", "x.stl", "--cell-size", "nan"], 2, "cell size must be"),
        (["cube.txt", "-o", "x.png", "--cell-size", "9"], 2, "go with -o FILE.stl"),
        (["mutilated_chessboard.txt", "-o", "x.3mf"], 1, "is not written"),
    ],
)
def test_nothing_is_printed(cli, specs, tmp_path, monkeypatch, arguments, code, complaint):
    monkeypatch.chdir(tmp_path)
    result = cli("solve", specs / arguments[0], *arguments[1:])
    assert (result.code, complaint in result.err, list(tmp_path.iterdir())) == (code, True, [])
