"""Missionaries and cannibals: the fewest crossings of a river."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import dlx

__all__ = ["Missionaries"]

_MAX_PEOPLE = 100_000
_MOST_DRAWN_SINGLY = 6

_Party = tuple[int, int]  # missionaries, cannibals
_State = tuple[int, int, bool]  # the party on the left bank, and whether the boat is there


class _River(NamedTuple):
    """The state space. Everyone starts on the left bank."""

    missionaries: int
    cannibals: int
    boat: int

    @property
    def start(self) -> _State:
        return self.missionaries, self.cannibals, True

    def is_goal(self, state: _State) -> bool:
        return state[:2] == (0, 0)

    def moves(self, state: _State) -> Iterator[tuple[_Party, _State]]:
        missionaries, cannibals, boat_is_left = state
        if not _is_safe(missionaries, cannibals):
            return
        if boat_is_left:
            for m, c in self._loads(missionaries, cannibals, order=-1):
                yield (m, c), (missionaries - m, cannibals - c, False)
        else:
            across = self.missionaries - missionaries, self.cannibals - cannibals
            for m, c in self._loads(*across, order=1):
                yield (m, c), (missionaries + m, cannibals + c, True)

    def heuristic(self, state: _State) -> float:
        """The crossings that would remain if nobody ate anybody."""
        missionaries, cannibals, boat_is_left = state
        if self.is_goal(state):
            return 0
        rowing_back = 0 if boat_is_left else 1
        excess = missionaries + cannibals + rowing_back - self.boat
        if excess <= 0:
            return rowing_back + 1
        if self.boat == 1:
            return math.inf
        return rowing_back + 2 * math.ceil(excess / (self.boat - 1)) + 1

    def _loads(self, missionaries: int, cannibals: int, order: int) -> Iterator[_Party]:
        """Who may leave a bank so that both stay safe: few first, or many if `order` is -1."""
        for m in range(min(missionaries, self.boat) + 1)[::order]:
            staying = missionaries - m
            across = self.missionaries - staying
            fewest = max(0 if m else 1, cannibals - staying if staying else 0)
            most = min(cannibals, self.boat - m)
            if across:
                most = min(most, across - (self.cannibals - cannibals))
            for c in range(fewest, most + 1)[::order]:
                yield m, c


@dataclass
class Missionaries(dlx.Puzzle):
    """Ferry missionaries and cannibals across a river in the fewest crossings.

    The boat carries from one person up to its size. Cannibals may never outnumber the
    missionaries present on a bank, and those in a boat at that bank count. The settings, with
    their defaults:

        missionaries: 3    up to 100,000
        cannibals: 3       up to 100,000
        boat: 2

    `dlx count` gives the number of shortest plans.
    """

    name = "missionaries"
    aliases = (
        "missionaries and cannibals",
        "миссионеры",
        "миссионеры и людоеды",
        "миссионеры и каннибалы",
        "переправа",
    )
    setting_aliases: ClassVar = {
        **dict.fromkeys(("миссионеры", "миссионеров"), "missionaries"),
        **dict.fromkeys(("людоеды", "людоедов", "каннибалы", "каннибалов"), "cannibals"),
        "лодка": "boat",
    }
    example = "puzzle: missionaries\nmissionaries: 3\ncannibals: 3\nboat: 2\n"

    missionaries: int
    cannibals: int
    boat: int

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        return "missionaries" in spec or "cannibals" in spec

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        puzzle = cls(
            spec.integer("missionaries", 3, high=_MAX_PEOPLE),
            spec.integer("cannibals", 3, high=_MAX_PEOPLE),
            spec.integer("boat", 2, low=1),
        )
        if spec.body:
            mend = "write `missionaries: 3`, `cannibals: 3` or `boat: 2`, or start it with #"
            raise dlx.SpecError("this line is not a setting", spec.body[0].number, mend=mend)
        return puzzle

    def obstacle(self) -> str | None:
        if not _is_safe(self.missionaries, self.cannibals):
            many, few = _party(0, self.cannibals), _party(self.missionaries, 0)
            return f"the start is already unsafe: {many} outnumber {few}"
        if self.boat == 1 and self.missionaries + self.cannibals > 1:
            return "the boat carries only one, who must always row it back"
        return None

    def model(self) -> dlx.StateSpace[_State, _Party]:
        return _River(self.missionaries, self.cannibals, self.boat)

    def answer(self, solution: tuple[_Party, ...]) -> dict[str, Any]:
        return {"crossings": [{"missionaries": m, "cannibals": c} for m, c in solution]}

    def check(self, answer: Any) -> bool:
        crossings = answer.get("crossings") if isinstance(answer, dict) else None
        if not isinstance(crossings, list) or not all(map(self._fits_boat, crossings)):
            return False
        left = [state[:2] for state in self._states(crossings)]
        right = [(self.missionaries - m, self.cannibals - c) for m, c in left]
        ends_when_over = left[-1] == (0, 0) and (0, 0) not in left[:-1]
        return ends_when_over and all(_is_safe(*bank) for bank in left + right)

    def describe_option(self, label: _Party) -> str:
        return f"{_party(*label)} over"

    def draw(self, answer: Any) -> dlx.Picture:
        crossings = answer["crossings"]
        start, *later = map(self._banks, self._states(crossings))
        steps = []
        for number, (crossing, cells) in enumerate(zip(crossings, later, strict=True), 1):
            title = f"Crossing {number}: {_party(**crossing)} {'over' if number % 2 else 'back'}"
            steps.append(dlx.Picture(cells, title=title))
        title = f"{len(crossings):,} crossing{'' if len(crossings) == 1 else 's'}"
        legend = "M is a missionary, C a cannibal, B the boat, and ~ the river."
        return dlx.Picture(start, title=title, notes=[legend], steps=steps)

    def _fits_boat(self, crossing: Any) -> bool:
        return (
            isinstance(crossing, dict)
            and crossing.keys() == {"missionaries", "cannibals"}
            and all(type(people) is int and people >= 0 for people in crossing.values())
            and 1 <= sum(crossing.values()) <= self.boat
        )

    def _states(self, crossings: list[dict[str, int]]) -> Iterator[_State]:
        missionaries, cannibals, boat_is_left = self.missionaries, self.cannibals, True
        yield missionaries, cannibals, boat_is_left
        for crossing in crossings:
            sign = -1 if boat_is_left else 1
            missionaries += sign * crossing["missionaries"]
            cannibals += sign * crossing["cannibals"]
            boat_is_left = not boat_is_left
            yield missionaries, cannibals, boat_is_left

    def _banks(self, state: _State) -> dict[tuple[int, int], dlx.Cell]:
        """One row: the left bank, the river with the boat, the right bank."""
        missionaries, cannibals, boat_is_left = state
        water, boat = dlx.Cell("~", piece="river", color="#a8d5f2"), dlx.Cell("B", piece="boat")
        row = [
            *self._bank(missionaries, cannibals),
            *([boat, water, water] if boat_is_left else [water, water, boat]),
            *self._bank(self.missionaries - missionaries, self.cannibals - cannibals),
        ]
        return {(0, column): cell for column, cell in enumerate(row)}

    def _bank(self, missionaries: int, cannibals: int) -> Iterator[dlx.Cell]:
        singly = max(self.missionaries, self.cannibals) <= _MOST_DRAWN_SINGLY
        groups = ("M", missionaries, self.missionaries), ("C", cannibals, self.cannibals)
        for letter, present, total in groups:
            if singly:
                yield from [dlx.Cell(letter, piece=letter)] * present
                yield from [dlx.Cell(".")] * (total - present)
            else:
                yield dlx.Cell(f"{present:>{len(str(total))}}{letter}", piece=letter)


def _is_safe(missionaries: int, cannibals: int) -> bool:
    return cannibals >= 0 and (missionaries == 0 or missionaries >= cannibals)


def _party(missionaries: int, cannibals: int) -> str:
    groups = (missionaries, "missionary", "missionaries"), (cannibals, "cannibal", "cannibals")
    return " and ".join(f"{n:,} {one if n == 1 else many}" for n, one, many in groups if n)


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Missionaries]
