"""BurrTools' `.xmpuzzle` files. The code that reads and writes them is imported on use."""

from collections.abc import Sequence

import dlx


class BurrTools(dlx.Format):
    """BurrTools' puzzles of cubes, prisms or spheres. Each problem is a polyform puzzle."""

    name = "xmpuzzle"
    puzzles = ("polyform", "soma", "pentomino")
    endings = (".xmpuzzle",)

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        return file.ending in cls.endings or "<voxel" in file.text[:4000].partition("<puzzle")[2]

    @classmethod
    def read(cls, file: dlx.File) -> Sequence[dlx.Puzzle]:
        from dlx_plugins.polyform._burrtools.reading import Document

        return Document(file).puzzles()

    @classmethod
    def write(cls, puzzle: dlx.Puzzle) -> bytes:
        return cls.write_all([puzzle])

    @classmethod
    def write_all(cls, puzzles: Sequence[dlx.Puzzle]) -> bytes:
        from dlx_plugins.polyform._burrtools.writing import written

        return written(puzzles)
