"""Who gets the next turn. It goes by counted work, never by the clock.

The *leader* is the rival that looks nearest to its end, and the *horizon* is all the work that it
looks like taking. Forecasts can be wrong by any factor, so every other rival is owed a small share
of the horizon, its *floor*. It collects that early, at the pace of its *stake*. So a short search
is left almost alone; a hopeless one is shared among all; and a leader that stalls pushes the
horizon out, which hands the others more.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar


class Temper(Enum):
    """How much a rival's forecast says about its chances."""

    UNPROBED = auto()  # it has not begun, and a few probes would tell
    UNTRIED = auto()  # it has had too little time to show a trend
    STEADY = auto()  # probes have measured its tree
    LEARNING = auto()  # it gets quicker as it goes
    BLIND = auto()  # it has no forecast
    LUCKY = auto()  # it only looks for solutions
    OUTNUMBERED = auto()  # there are more solutions than it could find
    FOLDING = auto()  # it finds many subproblems to be isomorphic
    BARREN = auto()  # it looks for those, and has found few
    SCEPTICAL = auto()  # it looks for a refutation


class Claim(NamedTuple):
    stake: float  # its work for each unit of the leader's, until it has had its floor
    floor: float  # of the horizon


CLAIMS = {
    #                   For the whole tree    For a few solutions, wherever they are
    Temper.UNPROBED:    (Claim(2.0, 0.080),   Claim(0.5, 0.100)),
    Temper.UNTRIED:     (Claim(3.0, 0.025),   Claim(0.5, 0.025)),
    Temper.STEADY:      (Claim(1.0, 0.002),   Claim(0.5, 0.020)),
    Temper.LEARNING:    (Claim(0.7, 0.002),   Claim(0.35, 0.020)),
    Temper.BLIND:       (Claim(0.6, 0.015),   Claim(5.0, 0.300)),
    Temper.LUCKY:       (Claim(0.1, 0.002),   Claim(3.0, 0.100)),
    Temper.OUTNUMBERED: (Claim(0.01, 0.001),  Claim(0.01, 0.001)),
    Temper.FOLDING:     (Claim(30., 0.400),   Claim(6.0, 0.200)),
    Temper.BARREN:      (Claim(0.03, 0.015),  Claim(0.03, 0.015)),
    Temper.SCEPTICAL:   (Claim(1.0, 0.030),   Claim(0.8, 0.030)),
}  # fmt: skip
# More floor for a rival that may well be as quick as the leader. The less sure, the more.
CLOSE_FLOORS = {
    # Is it steady? Is the leader?
    (True, True): 0.02,
    (True, False): 0.02,
    (False, True): 0.12,
    (False, False): 0.28,
}
SOBRIETY = 0.25  # of the way from its hope to its forecast, on a log scale
FADING = 0.05  # a stake fades with this power of how far behind the rival looks
MOST_FADING = 0.2
FEW = 100  # solutions; with more, a rival that finds them one by one is outnumbered
TURN_SHARE = 0.17  # of a rival's work so far
SHORTEST_TURN, LONGEST_TURN = 150_000, 6_000_000

# The rest count in set-ups of a walk, or in shares of the work so far or of the horizon.
OPENING = 1  # set-ups that the opener has alone
SEEKING_OPENING = 3_000_000  # and more work, where one solution may be enough
TRIAL = 1  # set-ups' worth of search, after which a learner is no longer untried
REVIEWS = 4  # each comes after so many times the work of the last
REDUCING = 0.03  # of the horizon, for the reduction
SHRUNK = 0.9  # of the entries; if it leaves fewer, the rivals begin again
PREPARING = 0.1  # of the leader's work left, for a rival to find a good way to search;
HASTE = 0.75  # but at most this share of the work so far,
FIRST_PREPARING, LATER_PREPARING = 5, 0.015  # and at most so many set-ups, and this share
PIECE = 200  # set-ups' worth of search, in each piece of a long count
FEWEST_PIECES, MOST_PIECES = 16, 2000

SMALL_GROUP = 200  # symmetries, which engines use in their own order of branching
ORBIT_PIECE = 4  # set-ups' worth of search, at least, in each piece that such a group leaves
MOST_ORBIT_PIECES = 150
BLIND_PROMISE = 0.5  # of its own, is left to a rival whose engine also uses that group
UNFOLDED_PROMISE = 0.45  # of a folder that has shown no gain
FOLDING_TRIAL = 30  # nodes, for a symmetric matrix to show a gain
GAINFUL, MOST_GAINFUL = 4, 1e6  # times its nodes: the gain of a folder that pays, and pays in full
OFFERS = 2  # each ledger that it offers comes after so many times the work of the last,
FOLDED = 0.5  # and has at most this share of its bulk


class Standing(Protocol):
    @property
    def temper(self) -> Temper: ...

    @property
    def promise(self) -> float:
        """Above 0 and at most 1: how well the problem suits it, by the look of the matrix."""

    @property
    def work(self) -> float:
        """Done so far; before it has begun, what beginning would take."""

    @property
    def left(self) -> float:
        """The forecast. It is infinite where there is none."""

    @property
    def hope(self) -> float:
        """The forecast, on the kindest reading of the evidence."""


Rival = TypeVar("Rival", bound=Standing)


def folding_promise(gain_per_node: float) -> float:
    return min(math.log(gain_per_node, MOST_GAINFUL), 1.0) ** 2


def leader_of(rivals: Sequence[Rival]) -> Rival:
    return min(rivals, key=lambda rival: rival.left / rival.promise)


def horizon(leader: Standing) -> float:
    return leader.work + leader.left


def share(rival: Standing, leader: Standing, is_seeking: bool) -> float:
    """A rival's work for each unit of the leader's. It is never 0."""
    if rival is leader:
        return 1.0
    stake, floor = CLAIMS[rival.temper][is_seeking]
    if rival.hope < math.inf:
        closeness = min(leader.left / rival.hope * (rival.hope / rival.left) ** SOBRIETY, 1.0)
        are_steady = rival.temper is Temper.STEADY, leader.temper is Temper.STEADY
        floor += CLOSE_FLOORS[are_steady] * closeness**2
        stake *= max(closeness**FADING, MOST_FADING)
    return rival.promise * min(stake, floor * horizon(leader) / leader.work)


def lag(rival: Standing, leader: Standing, is_seeking: bool) -> float:
    """The work that the leader must have done for this rival's turn to be due."""
    return rival.work / share(rival, leader, is_seeking)


def next_turn(free: Sequence[Rival], leader: Standing, is_seeking: bool) -> tuple[Rival, int]:
    """Which of the rivals that could go on does so, and for how much work."""
    rival = min(free, key=lambda each: lag(each, leader, is_seeking))
    return rival, int(min(max(TURN_SHARE * rival.work, SHORTEST_TURN), LONGEST_TURN))
