"""One cover problem on its way to the engines."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from dlx._cover.matrix import Matrix
from dlx._cover.parts import Part
from dlx._cover.problem import ExactCover, flatten
from dlx._planning.entry import Start
from dlx._planning.race import Race, Rules
from dlx._reasoning.symmetry.table import Factors, Group, item_permutations
from dlx._watchdog import within

Symmetries = Iterable[Mapping[Any, Hashable]]


class Job:
    """Its symmetries are verified at once, whether or not the search comes to need them."""

    def __init__(self, problem: ExactCover, symmetries: Symmetries | None, rules: Rules):
        self.rules, self.limits = rules, rules.limits
        self.whole = flatten(problem)
        self.declared = item_permutations(problem, symmetries or ())
        self._group = Group(self.whole, self.declared) if self.declared else None
        self.race: Race | None = None
        """The latest."""

    @property
    def group(self) -> Group:
        self._group = self._group or Group(self.whole, [])
        return self._group

    def begin(
        self, starts: Sequence[Start], fixed_by: Factors = (), is_listing: bool = False
    ) -> Race:
        """A race for the solutions that a symmetry fixes, which by default is all of them."""
        is_cut_down = self.declared and not fixed_by and not is_listing and len(self.group) > 1
        rules = self.rules._replace(
            is_listing=is_listing, group=self.group if is_cut_down else None
        )
        self.race = Race(within(self.limits, lambda: self._matrix(fixed_by)), starts, rules)
        return self.race

    def _matrix(self, fixed_by: Factors) -> Matrix:
        return (self.group.fixed_by(fixed_by) if fixed_by else self.whole).residual(Part())
