"""The polyform puzzle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import dlx
from dlx import shapes
from dlx.shapes import CUBE, HEX, PRISM, SPHERE, SQUARE, TRIANGLE
from dlx_plugins.polyform._synonyms import synonyms


@dataclass
class Polyform(shapes.PackingPuzzle):
    """Pack pieces of your choice into a flat or solid figure.

    `pieces:` lists sets, parted by commas: monominoes to octominoes, moniamonds to octiamonds,
    monohexes to heptahexes, each perhaps `one-sided`, monocubes to hexacubes, and soma. Letters
    after a set pick from it, and copies may come first: `2 tetrominoes`, `0-1 pentominoes F X`,
    `any dominoes`. `copies:`, `flips: no` and `turns: no` set the defaults.

    The figure is `box: 6x10`, `box: 3x4x5`, `figure: hexagon 3` (or triangle, pyramid or
    tetrahedron), or a drawing, in layers if it is solid. `grid:` is square, cube, triangle, hex,
    prism or sphere. Fill a drawing out with dots:

      triangle    hex       sphere
      .^v^.       . # #     # #
      ^v^v^        # # #    # #
                  . # #
                            #

    A piece's name in a cell places it in advance. After `colors: b=black w=white`, those letters
    draw cells whose colours must match. Sections follow, each with a drawing or `cells: (0,0) ...`:

      [piece NAME]   a piece of your own, perhaps with `copies:`, `flips:`, `turns:` and `cost:`
      [optional]     the figure's cells that may stay empty (or set `optional: all`)
      [placed NAME]  where one copy of a piece lies in advance
      [figure]       the figure, if it does not come first
      [opening]      for `--apart`: the open part of the lid of a box (or set `opening: top`)

    `cover: most` asks to cover as much as possible; a number of copies is then the most. Or give
    `costs: F=3 X=-1`, and ask for `--cheapest`. BurrTools' .xmpuzzle files are read as they are.
    """

    name = "polyform"
    aliases = ("polyforms", "полиформы", "полиформа", "полимино", "полиомино")
    setting_aliases = synonyms("setting")
    example = (
        "puzzle: polyform\npieces: 2 trominoes L, tetrominoes T\nbox: 3x5\n\n[piece U]\n#.#\n###\n"
    )
    grids: ClassVar[Mapping[str, shapes.Lattice]] = {
        grid.name: grid for grid in (SQUARE, CUBE, TRIANGLE, HEX, PRISM, SPHERE)
    }
    """What `grid:` can name. A subclass may add lattices of its own."""

    packing: shapes.Packing
    seeks_cheapest: bool = False
    text: str = field(default="", repr=False, compare=False)

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        from dlx_plugins.polyform._reader import Reader
        from dlx_plugins.polyform._settings import covers_most

        return cls(Reader(spec, cls.grids).packing(), covers_most(spec), spec.text)

    def obstacle(self) -> str | None:
        packing, reason = self.packing, self.packing.obstacle()
        if reason and "but the pieces have only" in reason and not packing.optional:
            return f"{reason}; add `optional: all` if cells may stay empty"
        return reason

    def draw(self, answer: Any) -> dlx.Picture:
        picture, pieces = super().draw(answer), answer["pieces"]
        if pieces and not self.seeks_cheapest:
            return picture
        covered = sum(len(piece["cells"]) for piece in pieces)
        tally = f"Pieces: {len(pieces):,}, on {covered:,} of {len(self.packing.figure):,} cells"
        return replace(picture, notes=[*picture.notes, tally if pieces else "no piece is used"])

    def with_givens(self, givens: Sequence[Any]) -> str:
        if not self.text or self.seeks_cheapest:
            raise dlx.UsageError("only a spec that is to cover all its figure can be given pieces")
        laid = (f"[placed {name}]\ncells: {' '.join(map(str, cells))}" for name, cells in givens)
        header = "" if "puzzle" in dlx.Spec(self.text) else "puzzle: polyform\n"
        return "\n\n".join([header + self.text.strip("\n"), *laid])

    def remarks(self, answers: Sequence[Any], complete: bool) -> Iterator[str]:
        has_costs = any(piece.cost for piece in self.packing.pieces)
        if answers and self.packing.optional == self.packing.figure and not has_costs:
            yield "Any cell may stay empty. To cover as many as possible, add `cover: most`."
