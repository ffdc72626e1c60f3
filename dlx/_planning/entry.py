"""The ways in which an engine can enter a race."""

import copy
import threading
from collections.abc import Sequence
from typing import NamedTuple

from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part
from dlx._cover.reasoning.symmetry.table import Group
from dlx._planning.splitting import split_by_symmetry
from dlx.limits import Limits


class Entrant:
    """An engine for a matrix. It is prepared when it is first needed, once for all its rivals."""

    def __init__(self, kind: type[Engine], matrix: Matrix, engine: Engine | None = None):
        self.kind, self.matrix, self.engine = kind, matrix, engine
        self.is_latest = True
        """No improvement on it has entered."""
        self._lock = threading.Lock()
        self._is_prepared = engine is not None

    def for_a_rival(self) -> "Entrant":
        """The walks of an engine that cannot be split may share a cache, so rivals must not."""
        if Can.SPLIT in self.kind.can:
            return self
        return Entrant(self.kind, self.matrix, self.engine and copy.copy(self.engine))

    @property
    def entry_work(self) -> int:
        """A guess at what a rival's first walk will take."""
        return walk_work(self.matrix) if self.engine else self.kind.entry_work(self.matrix)

    def prepare(self, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        """The engine, or None if it cannot take the matrix; and the work that this call took."""
        with self._lock:
            work = 0
            if not self._is_prepared:
                self.engine, work = self.kind.prepare(self.matrix, budget, limits)
                self._is_prepared = True
            return self.engine, work


class Start(NamedTuple):
    """Where a rival begins."""

    ledger: Ledger
    earlier_work: float = 0
    """What earlier runs have spent on the ledger."""
    note: str = ""
    group: Group | None = None
    """If given, one option stands for its whole orbit; `widest` is as in `split_by_symmetry`."""
    widest: bool = True
    pieces: int = 1
    """Into how many parts the group may divide it."""
    is_shortcut: bool = False
    """Symmetry has cut it down: it counts all solutions, but holds only some."""
    as_scouts: bool = False
    is_brief: bool = False
    """It will only open the race, and so needs no forecast."""

    @property
    def is_whole(self) -> bool:
        return [part.is_whole for part in self.ledger.parts] == [True]

    def entry_work(self, matrix: Matrix) -> int:
        return 6 * walk_work(matrix) if self.group else 0

    def parts(self, engine: Engine, limits: Limits) -> Sequence[Part]:
        if self.group is None:
            return self.ledger.parts
        parts = split_by_symmetry(engine, self.group, self.pieces, self.widest, limits)
        parts = [part for part in parts if engine.matrix.holds(part)]
        (whole,), scale = self.ledger.parts, sum(part.share for part in parts)
        return [
            part._replace(weight=part.weight * whole.weight, share=part.share / scale * whole.share)
            for part in parts
        ]


AFRESH = Start(Ledger(0, [Part()]))


def variants(start: Start, can: Can, is_listing: bool) -> list[Start]:
    """The ways, if any, in which an engine with these abilities searches from a start."""
    if start.is_shortcut:  # fixing a piece first can spoil a good order, which only probes show
        return [start] if (Can.SPLIT if start.widest else Can.PROBE) in can else []
    if start.is_whole and is_listing and Can.SCOUT in can:
        return [start, start._replace(note="scouts", as_scouts=True)]
    return [start]
