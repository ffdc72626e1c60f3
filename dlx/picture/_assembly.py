"""The steps in which hands can put a solid together: those that take it apart, backwards."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dlx._geometry.apart import AXES, BOX, Move, replay, stages, take_apart
from dlx._geometry.lattice import CUBE
from dlx._geometry.vectors import NEAR
from dlx.errors import Stopped
from dlx.limits import Limits
from dlx.picture._content import Content, Place, one_line, places_of_pieces
from dlx.picture._geometry import lattice_in

MAX_STATES = 20_000  # of the searches for one file
MAX_PIECES, MAX_CUBES, MAX_OTHER_CELLS = 500, 50_000, 500

_FEWEST_STATES = 100


class Step(NamedTuple):
    offsets: Mapping[Hashable, Place]
    """The pieces on hand after it, and how far each is from its place in the end."""
    pieces: Sequence[Hashable]
    names: str
    way: str = ""
    """In words. It is empty for the pieces that a part begins with."""
    by: Sequence[float] = (0, 0, 0)
    is_entry: bool = False  # the pieces come from afar, and `by` is only their direction
    remark: str = ""


class Assembly(NamedTuple):
    steps: Sequence[Step] = ()
    failure: str = ""  # why there are no steps, or why they do not rise from the base
    moves: Sequence[Move] = ()


class Assembler:
    def __init__(self) -> None:
        self._limits = Limits()

    def assembly(self, picture: Content) -> Assembly:
        pieces = places_of_pieces(picture.cells)
        names = {piece: one_line(picture.cells[at[0]].text)[:20] for piece, at in pieces.items()}
        names, lattice = told_apart(names), lattice_in(picture)
        if picture.box:
            pieces[BOX], names[BOX] = [*picture.box], BOX
        if len(pieces) < 2:
            return Assembly()
        found = self._moves(picture, pieces)
        if isinstance(found, str):
            return Assembly(failure=found)
        steps = []
        for offsets, move in stages(pieces, found):
            moving = move.pieces if move else list(offsets)
            step = Step(offsets, moving, ", ".join(filter(None, map(names.get, moving))))
            if move:
                way, by = move.way(lattice, backwards=True), [-far for far in move.vector(lattice)]
                step = step._replace(way=way, by=by, is_entry=move.frees)
            steps.append(step)
        # A piece that comes in alone needs no step to be picked up in.
        alone = {step.pieces[0] for step in steps if step.is_entry and len(step.pieces) == 1}
        steps = [s for s in reversed(steps) if s.way or s.pieces[0] not in alone]
        for number, (last, step) in enumerate(pairwise(steps), 1):
            if aside := [names[it] or "a piece" for it in last.offsets if it not in step.offsets]:
                steps[number] = step._replace(remark=f"{', '.join(aside[:9])} set aside for now")
        steps = [step for step in steps if step.pieces != [BOX]]
        entries = ((n, it) for n, it in enumerate(steps, 1) if it.is_entry)
        held = [str(n) for n, it in entries if it.by[0] > NEAR or len(it.pieces) > 1]
        warning = f"It cannot all be laid from the base. Hold pieces up at step {', '.join(held)}."
        return Assembly(steps, warning * bool(held), found)

    def _moves(self, picture: Content, pieces: Mapping[Hashable, list[Place]]) -> list[Move] | str:
        """Or why there are none."""
        lattice = lattice_in(picture)
        most_cells = MAX_CUBES if lattice == CUBE else MAX_OTHER_CELLS
        if len(pieces) > MAX_PIECES or len(picture.cells) > most_cells:
            return f"No assembly is sought for over {MAX_PIECES} pieces or {most_cells:,} cells."
        if picture.moves is not None and lattice in AXES:
            given = [Move(**move) for move in picture.moves]
            try:
                replay(pieces, given, lattice)
            except AssertionError:
                return "No assembly is shown: the moves that were given cannot be made."
            return given
        states = max(_FEWEST_STATES, MAX_STATES - self._limits.nodes)
        try:
            moves = take_apart(pieces, lattice, self._limits, max_states=states)
        except Stopped:
            return "No assembly was found in a short search; --apart searches to the end."
        how = "be slid into place" if lattice in AXES else "go straight in"
        failure = f"No assembly was found: the pieces cannot {how}. Turns are not tried."
        return failure if moves is None else moves


def told_apart(names: Mapping[Hashable, str]) -> dict[Hashable, str]:
    """Copies of a piece are numbered, as `L#2`, so that no name runs into a distance."""
    uses, seen = Counter(names.values()), Counter[str]()
    found = dict(names)
    for piece, name in names.items():
        if name and uses[name] > 1:
            seen[name] += 1
            found[piece] = f"{name}#{seen[name]}"
    return found
