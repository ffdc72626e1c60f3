"""One engine's attempt at the whole problem.

Threads call `begin` and `end` under a lock, and `play` between them without it.
"""

import math
import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from dlx._cover.engines.interface import Can, Engine, Walk, walk_work
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._planning import policy
from dlx._planning.entry import Entrant, Start
from dlx._planning.forecast import Probes, Trend
from dlx._planning.policy import Temper
from dlx._planning.scouts import Scouts
from dlx._planning.splitting import split_evenly
from dlx._system.watchdog import within
from dlx.limits import Limits

_WORK_PER_SOLUTION = 1000  # of handing it to Python
_WORK_PER_TURN = 30_000
_PROBING_SHARE, _MOST_PROBING = 1.0, 0.01  # of its work so far, and of its forecast


@dataclass(eq=False, repr=False)
class Turn:
    """A few milliseconds of one rival's work."""

    rival: "Rival"
    allowance: int
    part: Part | None = None
    walk: Walk | None = None
    probes: Probes | None = None
    # What came of it:
    work: int = 0
    nodes: int = 0
    share_done: float = 0.0
    solutions: list[Solution] = field(default_factory=list)


class Rival:
    def __init__(self, entrant: Entrant, start: Start, hands: int, limits: Limits):
        self.can, self.start = entrant.kind.can, start
        self.engine: Engine | None = None
        self.has_withdrawn = False
        """The problem is too large for it."""
        self.is_outnumbered, self.promise = False, entrant.kind.promise(entrant.matrix)
        self.hands = hands
        """How many threads would share its work if it led."""
        self._guessed_work = entrant.entry_work
        self.work = self._guessed_work + start.entry_work(entrant.matrix)
        self.work_left, self.nodes = math.inf, 0
        self.entrant, self._limits = entrant, limits
        self._total = start.ledger.total
        self._queue: deque[Part] = deque()
        self._paused: list[Walk] = []
        self._walking: dict[Walk, float] = {}  # every unfinished walk, and its share done
        self._lent: list[Sequence[Part]] = []
        self._busy = 0
        self._share, self._share_done = sum(part.share for part in start.ledger.parts), 0.0
        self._search_work, self._least_left = 0, math.inf
        self._trend = Trend()
        self._probes: Probes | None = None
        self._is_probing = False

    # Its standing.

    @property
    def kind(self) -> type[Engine]:
        return type(self.engine) if self.engine else self.entrant.kind

    @property
    def name(self) -> str:
        return f"{self.kind.name} ({', '.join(filter(None, (self.kind.method, self.start.note)))})"

    @property
    def temper(self) -> Temper:
        if self.start.as_scouts:
            return Temper.LUCKY
        if Can.ONLY_FEW in self.can:
            return Temper.OUTNUMBERED if self.is_outnumbered else Temper.BLIND
        if Can.PROBE in self.can:
            return Temper.STEADY if self.nodes else Temper.UNPROBED
        is_tried = self._search_work > policy.TRIAL * walk_work(self.entrant.matrix)
        return Temper.LEARNING if is_tried else Temper.UNTRIED

    @property
    def left(self) -> float:
        return self.work_left / (self.hands if self.is_shared else 1)

    @property
    def hope(self) -> float:
        return self._least_left / (self.hands if self.is_shared else 1)

    @property
    def done(self) -> bool:
        return bool(self.engine) and not (self._queue or self._paused or self._busy or self._lent)

    @property
    def total(self) -> int:
        return self._total + sum(walk.part.weight * walk.found for walk in self._walking)

    @property
    def share_done(self) -> float:
        return self._share_done + sum(self._walking.values())

    @property
    def share_left(self) -> float:
        return max(self._share - self.share_done, 0.0)

    @property
    def node_work(self) -> float:
        return self._search_work / max(self.nodes, 1)

    @property
    def work_kept(self) -> float:
        """How much work its ledger would spare a later run."""
        return self.start.earlier_work + self._search_work * (Can.RESUME in self.can)

    def ledger(self) -> Ledger:
        """Only while no thread is at work on it."""
        if self.engine is None:
            return self.start.ledger
        waiting = [*(part for parts in self._lent for part in parts), *self._queue]
        return Ledger.joined([*(w.ledger() for w in self._paused), Ledger(self._total, waiting)])

    # Its turns.

    @property
    def is_free(self) -> bool:
        """Whether a thread could take a turn of it now."""
        if self.engine is None or not self.is_shared:
            return not self._busy
        return bool(self._paused or self._queue)

    @property
    def is_shared(self) -> bool:
        return Can.SPLIT in self.can and not self.start.as_scouts

    def begin(self, allowance: int) -> Turn:
        """The work is charged in advance, so that other threads do not all choose it too."""
        turn = Turn(self, allowance)
        self._busy, self.work = self._busy + 1, self.work + allowance
        if self._paused:
            turn.walk = self._paused.pop()
        elif self._queue:
            turn.part = self._queue.popleft()
        if self._wants_probes():
            turn.probes, self._is_probing = self._probes, True
        return turn

    def play(self, turn: Turn, wanted: int, budget: float) -> None:
        """`budget` is what it may spend on finding a good way to search, if it has not begun."""
        if self.engine is None:
            within(self._limits, lambda: self._enter(turn, budget))
        if (engine := self.engine) and (part := turn.part):
            turn.walk = within(self._limits, lambda: self._walk_of(engine, part))
            turn.work += walk_work(engine.matrix)
        if probes := turn.probes:
            before = probes.work
            probes.sample(_PROBING_SHARE * turn.allowance)
            turn.work += probes.work - before
        if walk := turn.walk:
            work, nodes = walk.work, walk.nodes
            turn.solutions = walk.advance(turn.allowance, wanted)
            turn.nodes, turn.share_done = walk.nodes - nodes, walk.share_done
            self._search_work += walk.work - work
            turn.work += walk.work - work + _WORK_PER_SOLUTION * len(turn.solutions)

    def end(self, turn: Turn, wanted_parts: int) -> None:
        """Also if `play` failed. It splits until so many threads could work on it."""
        self.work += turn.work + _WORK_PER_TURN - turn.allowance
        self.nodes += turn.nodes
        self._is_probing &= turn.probes is None
        if (walk := turn.walk) is None:
            self._queue.extendleft([turn.part] if turn.part is not None else [])
        elif walk.done:
            self._walking.pop(walk, None)
            self._total += walk.part.weight * walk.found
            self._share_done += turn.share_done
        else:
            self._walking[walk] = turn.share_done
            self._paused.append(walk)
        self._busy -= 1
        is_wanted = len(self._queue) + len(self._paused) + self._busy < wanted_parts
        if walk and is_wanted and self.is_shared and (part := walk.donate()):
            self._queue.append(part)
        self._update_forecast()

    # Its parts, for others to divide or to search.

    def scatter(self, pieces: int) -> None:
        """Split evenly, and shuffle: the share done then says much about the work left."""
        if self.engine and 2 * len(self._queue) < pieces:
            self._stop_walks()
            parts = split_evenly(self.engine, self._queue, pieces, self._limits)
            random.Random(0).shuffle(parts)
            self._share_done += max(_share_of(self._queue) - _share_of(parts), 0)
            self._queue = deque(parts)

    @property
    def waiting(self) -> int:
        return len(self._queue) + len(self._paused)

    def lend(self, count: int, work: int) -> Sequence[Part]:
        """Parts for a worker. As for a turn, the work is charged in advance."""
        self._stop_walks()
        self._lent.append([self._queue.popleft() for _ in range(min(count, len(self._queue)))])
        self.work += work
        return self._lent[-1]

    def take_back(
        self, parts: Sequence[Part], after: Ledger, work: int, nodes: int, paid: int
    ) -> None:
        self._lent = [each for each in self._lent if each is not parts]
        self._queue += sorted(after.parts, key=lambda part: -part.share)
        self._total += after.total
        self._share_done += max(_share_of(parts) - _share_of(after.parts), 0)
        self.work, self.nodes = self.work + work - paid, self.nodes + nodes
        self._search_work += work
        self._update_forecast()

    def _stop_walks(self) -> None:
        total, parts = Ledger.joined(walk.ledger() for walk in self._paused)
        self._total, self._share_done = self._total + total, self.share_done
        self._paused, self._walking = [], {}
        self._queue.extendleft(reversed(parts))

    def _enter(self, turn: Turn, budget: float) -> None:
        engine, turn.work = self.entrant.prepare(budget, self._limits)
        turn.work -= self._guessed_work
        if engine is None:
            self.has_withdrawn = True
            return
        parts = deque(self.start.parts(engine, self._limits))
        if Can.PROBE in self.can and not (self.start.as_scouts or self.start.is_brief):
            self._probes = Probes(engine, list(parts))
            self._probes.sample(walk_work(engine.matrix) / 2)
            turn.work += self._probes.work
        turn.part = parts.popleft() if parts else None
        self._queue, self.engine = parts, engine

    def _walk_of(self, engine: Engine, part: Part) -> Walk:
        if not engine.matrix.holds(part):
            return _Barren(part)
        return Scouts(engine, part) if self.start.as_scouts else engine.walk(part)

    def _wants_probes(self) -> bool:
        probes = self._probes
        if probes is None or probes.is_sure or self._is_probing:
            return False
        return probes.work < min(_PROBING_SHARE * self.work, _MOST_PROBING * self.work_left)

    def _update_forecast(self) -> None:
        if work := self._search_work:
            done = min(self.share_done / self._share, 1.0) if self._share else 0.0
            forecast = self._trend.forecast(work, done)
            if self._probes and self.nodes:
                forecast = self._probes.blend(forecast, work, self.node_work, done)
            setting_up = len(self._queue) * walk_work(self.entrant.matrix)
            lefts = (max(total - work, 1.0) + setting_up for total in forecast)
            self.work_left, self._least_left = lefts


class _Barren(Walk):
    """Of a part that takes an option which reduction has dropped."""

    def __init__(self, part: Part):
        self.part, self.done = part, True
        self.found = self.nodes = self.work = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        return []


def _share_of(parts: Sequence[Part]) -> float:
    return sum(part.share for part in parts)
