"""One cover problem on its way to the engines."""

import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dlx._cover.matrix import Matrix
from dlx._cover.parts import Part
from dlx._cover.problem import ExactCover, flatten
from dlx._planning.entry import Start
from dlx._planning.race import Race, Rules
from dlx._reasoning.symmetry.table import MAX_ORDER, Factors, Group, item_permutations
from dlx._watchdog import within
from dlx.errors import ModelError, shown_count

if TYPE_CHECKING:
    from dlx._reasoning.symmetry.found import FoundGroup

_KNOWN_PRODUCTS = 64  # of declared symmetries, which need no check of their own

_log = logging.getLogger("dlx")


class Job:
    """Declared symmetries are verified at once, but only define what is distinct.

    The race finds for itself those that make it quicker.
    """

    def __init__(
        self, problem: ExactCover, declared: Iterable[Mapping[Any, Hashable]] | None, rules: Rules
    ):
        self.rules, self.limits = rules, rules.limits
        self.whole = flatten(problem)
        self._declared = None if declared is None else item_permutations(problem, declared)
        if self._declared:
            Group.declared(self.whole, self._declared, _KNOWN_PRODUCTS)
        self.race: Race | None = None
        """The latest."""

    @cached_property
    def group(self) -> "Group | FoundGroup":
        """That by which solutions are distinct."""
        return within(self.limits, self._group)

    def begin(
        self, starts: Sequence[Start], fixed_by: Factors = (), is_listing: bool = False
    ) -> Race:
        """A race for the solutions that a symmetry fixes, which by default is all of them."""
        matrix = within(self.limits, lambda: self._fixed_by(fixed_by) if fixed_by else self._rest)
        self.race = Race(matrix, starts, self.rules._replace(is_listing=is_listing))
        return self.race

    @cached_property
    def _rest(self) -> Matrix:
        return self.whole.residual(Part())

    def _fixed_by(self, factors: Factors) -> Matrix:
        return self.group.fixed_by(factors).residual(Part())

    def _group(self) -> "Group | FoundGroup":
        table = None if self._declared is None else Group.declared(self.whole, self._declared)
        if table and table.is_whole:
            return table
        from dlx._reasoning.symmetry.found import FoundGroup

        marks = np.zeros(self.whole.height, np.int64)
        if table is None:
            group = FoundGroup(self.whole, self.limits, marks)
            _log.info("the matrix has %s", shown_count(group.renamings, "symmetry", "symmetries"))
            return group
        if declared := FoundGroup.generated_by(table, self.limits, marks):
            return declared
        raise ModelError(
            f"the symmetries generate a group that is too large for a table, of {MAX_ORDER:,} at "
            "most, and that leaves out other symmetries which keep its orbits of options; declare "
            'those too, or use symmetries="auto"'
        )
