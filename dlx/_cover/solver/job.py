"""One cover problem on its way to the engines."""

import logging
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.model.problem import ExactCover, flatten
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.reasoning.symmetry.table import MAX_ORDER, Factors, Group, item_permutations
from dlx._cover.results import Refutation
from dlx._cover.solver.race import Race
from dlx._cover.solver.tasks.runner import Goal, Start
from dlx._system.watchdog import within
from dlx.errors import ModelError, counted

if TYPE_CHECKING:
    from dlx._cover.reasoning.symmetry.found import FoundGroup

_KNOWN_PRODUCTS = 64  # of declared symmetries, which need no check of their own

_log = logging.getLogger("dlx")


class Job:
    """Declared symmetries are verified at once, but only define what is distinct.

    The race finds for itself those that make it quicker.
    """

    def __init__(
        self,
        problem: ExactCover,
        declared: Iterable[Mapping[Any, Hashable]] | None,
        goal: Goal,
        take: Sequence[int] = (),
        omit: Sequence[int] = (),
        seed: int | None = None,
    ):
        self.goal, self.limits, self._seed = goal, goal.limits, seed
        self._problem, self._take, self._omit = problem, take, omit
        self.stated = flatten(problem)
        self.whole = self.stated.restricted(take, omit) if take or omit else self.stated
        self._declared = None if declared is None else item_permutations(problem, declared)
        if self._declared:
            Group.declared(self.stated, self._declared, _KNOWN_PRODUCTS)
        self._refuter = Refuter(self.whole, self.limits)
        self.latest: Race | None = None
        self.sieve_name = ""  # it tells the checkpoints of counts with different sieves apart

    @cached_property
    def group(self) -> "Group | FoundGroup":
        """That by which solutions are distinct."""
        return within(self.limits, self._group)

    @cached_property
    def cost_classes(self) -> Ints:
        """By option; equal costs get equal numbers. Only the matrix's own symmetries heed them."""
        if self._declared is not None:
            return np.zeros(self.whole.height, np.int64)
        numbers, costs = dict[object, int](), self._problem.costs[: self.whole.height]
        return np.array([numbers.setdefault(cost, len(numbers)) for cost in costs], np.int64)

    def race(self, starts: Sequence[Start], fixed_by: Factors = (), **goal: Any) -> Race:
        """A race for the solutions that a symmetry fixes, which by default is all of them."""
        matrix = within(self.limits, lambda: self._fixed_by(fixed_by) if fixed_by else self.rest)
        refuter = Refuter(matrix, self.limits) if fixed_by else self._refuter
        self.latest = Race(matrix, starts, replace(self.goal, **goal), refuter)
        return self.latest

    def refutation(self, work: float) -> Refutation | None:
        """The one that has settled the search, or else one that so much more work finds."""
        found = within(self.limits, lambda: self._refuter.advance(work).found)
        if found is None:
            return None
        weights = found.weights[self.whole.width - self.stated.width :].tolist()
        items = zip(self._problem.primary + self._problem.secondary, weights, strict=True)
        return Refutation({item: weight for item, weight in items if weight}, found.modulus)

    @cached_property
    def rest(self) -> Matrix:
        """With a seed, its options are shuffled."""
        rest = self.whole.rest()
        if self._seed is None:
            return rest
        order = Random(int(self._seed)).sample(range(rest.height), rest.height)
        return rest.reordered(np.array(order, np.intp))

    def _fixed_by(self, factors: Factors) -> Matrix:
        return self.group.fixed_by(factors).residual(Part())

    def _stabiliser(self, table: Group) -> Group:
        """The symmetries that keep what is taken and what is omitted, with the items for those."""
        if not table.is_whole:
            raise ModelError(
                f"with take or omit, the symmetries may generate {MAX_ORDER:,} at most; "
                'declare fewer, or use symmetries="auto"'
            )
        take, omit = np.array(self._take, np.intp), np.array(self._omit, np.intp)
        kept = [
            np.concatenate([[0], 1 + take.searchsorted(options[take]), 1 + len(take) + items])
            for items, options in zip(table.items, table.options, strict=True)
            if np.isin(options[take], take).all() and np.isin(options[omit], omit).all()
        ]
        return Group.declared(self.whole, [each.astype(np.int32) for each in kept])

    def _group(self) -> "Group | FoundGroup":
        table = None if self._declared is None else Group.declared(self.stated, self._declared)
        if table and self.whole is not self.stated:
            table = self._stabiliser(table)
        if table and table.is_whole:
            return table
        from dlx._cover.reasoning.symmetry.found import FoundGroup

        if table is None:
            group = FoundGroup(self.whole, self.limits, self.cost_classes)
            _log.info("the matrix has %s", counted(group.renamings, "symmetry", "symmetries"))
            return group
        if declared := FoundGroup.generated_by(table, self.limits):
            return declared
        raise ModelError(
            f"the symmetries generate a group that is too large for a table, of {MAX_ORDER:,} at "
            "most, and that leaves out other symmetries which keep its orbits of options; declare "
            'those too, or use symmetries="auto"'
        )
