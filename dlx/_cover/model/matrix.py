"""A problem in flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx._cover.model.parts import Part
from dlx.limits import MAX_UNITS

Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
# A struct's fields name their exact type.
Words = NDArray[np.int64]
Indices = NDArray[np.int32]
Reals = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Matrix:
    """Option k has the entries starts[k]:starts[k + 1]. Primary items come first.

    An entry's value is its weight for a primary item; for a secondary one it is a colour from 1
    up, or 0 for a use that conflicts with every other.
    """

    starts: Indices
    items: Indices
    values: Indices
    low: Words
    high: Words
    width: int
    origin: tuple[Ints, Ints] | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what is cached, which a worker finds sooner than it would receive it."""
        return Matrix, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def primary(self) -> int:
        return len(self.low)

    @cached_property
    def exact(self) -> int:
        """How many items must be covered exactly once. In a residual they come first."""
        return int(np.count_nonzero((self.low == 1) & (self.high == 1)))

    @cached_property
    def needy(self) -> int:
        """How many items must be covered at all. In a residual they come first."""
        return int(np.count_nonzero(self.low))

    @cached_property
    def option_numbers(self) -> Ints:
        """What the whole problem calls each option."""
        return np.arange(self.height, dtype=np.int32) if self.origin is None else self.origin[0]

    @cached_property
    def item_numbers(self) -> Ints:
        return np.arange(self.width, dtype=np.int32) if self.origin is None else self.origin[1]

    @cached_property
    def owners(self) -> Indices:
        """The option of each entry."""
        return np.repeat(np.arange(self.height, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def sizes(self) -> Ints:
        """How many options use each item."""
        return np.bincount(self.items, minlength=self.width)

    @cached_property
    def columns(self) -> tuple[Indices, Indices]:
        """Item k's options are the second array's entries first[k]:first[k + 1]."""
        return offsets(self.sizes), self.owners[self.by_item]

    @cached_property
    def by_item(self) -> Indices:
        """The entries, sorted by their items."""
        narrow = self.items.astype(np.uint16) if self.width < 2**16 else self.items  # a radix sort
        return np.argsort(narrow, kind="stable").astype(np.int32)

    @cached_property
    def heaviest(self) -> Words:
        """Each primary item's largest weight, and at least 1."""
        heaviest = np.ones(self.primary, np.int64)
        heavy = (self.values > 1) & (self.items < self.primary)
        np.maximum.at(heaviest, self.items[heavy], self.values[heavy])
        return heaviest

    @property
    def colored(self) -> Flags:
        """By entry."""
        return (self.items >= self.primary) & (self.values > 0)

    @cached_property
    def has_colors(self) -> bool:
        return self.width > self.primary and bool(self.colored.any())

    @cached_property
    def color_codes(self) -> tuple[Ints, Ints]:
        """Each entry's colour, counted from 0 for its item, or -1; and each item's colours."""
        kinds, kind = self.kinds
        first = np.searchsorted(kinds >> 32, np.arange(self.width + 1))
        counts = np.diff(first) * (np.arange(self.width) >= self.primary)
        return np.where(self.colored, kind - first[self.items], -1), counts

    @cached_property
    def loose(self) -> Ints:
        """The options that have no exact item."""
        return np.flatnonzero(~self.options_with(self.items < self.exact))

    @cached_property
    def crowding(self) -> float:
        """About how many options a move rules out: tens in a Latin square, hundreds in a tiling."""
        sizes = self.sizes.astype(np.float64)
        sizes[self.exact : self.primary] /= np.square(self.high[self.exact :].clip(1, 1000))
        return float(sizes @ self.sizes) / max(self.height, 1)

    @property
    def max_depth(self) -> int:
        """No search makes more decisions in a row: one an option, and one to close a bound."""
        return min(self.height, int(self.high.sum())) + self.primary - self.exact

    def options_with(self, entries: Flags) -> Flags:
        """Which options own at least one of these entries."""
        found = np.zeros(self.height, np.bool_)
        found[self.owners[entries]] = True
        return found

    def groups(self) -> Indices:
        """For each option, its exact item with the fewest options; if it has none, ~itself.

        No solution takes two options of one group.
        """
        keys = np.where(self.items < self.exact, self.sizes[self.items] << 32 | self.items, 1 << 62)
        best = np.minimum.reduceat(keys, self.starts[:-1])
        return np.where(best < 1 << 62, best & 0xFFFFFFFF, ~np.arange(self.height)).astype(np.int32)

    @cached_property
    def kinds(self) -> tuple[Ints, Indices]:
        """Each (item, colour) and (item, weight above 1), sorted, as `item << 32 | value`.

        And for each entry, which of them it is, or else their number.
        """
        special = self.values > (self.items < self.primary)
        codes = self.items[special].astype(np.int64) << 32 | self.values[special]
        pitch = int(self.values.max(initial=0)) + 1
        if self.width * pitch > 8 * len(codes):
            kinds, which = np.unique(codes, return_inverse=True)
        else:  # a table is far quicker than a sort
            cells = (codes >> 32) * pitch + self.values[special]
            is_used = np.bincount(cells) > 0
            items, values = np.divmod(np.flatnonzero(is_used), pitch)
            kinds, which = items << 32 | values, (is_used.cumsum() - 1)[cells]
        kind_of_entry = np.full(len(self.items), len(kinds), np.int32)
        kind_of_entry[special] = which
        return kinds, kind_of_entry

    def column(self, item: int) -> Ints:
        return self.owners.compress(self.items == item)

    def named(self, decisions: Sequence[int]) -> tuple[int, ...]:
        """Decisions on its own options, in the whole problem's numbers."""
        return tuple(map(self._decision_names.__getitem__, decisions))

    @cached_property
    def _decision_names(self) -> list[int]:
        return [*np.concatenate([self.option_numbers, ~self.option_numbers[::-1]]).tolist()]

    def holds(self, part: Part) -> bool:
        """False if the part takes an option that this matrix has lost, being in no solution."""
        take = part.take
        return not take or np.count_nonzero(self.among(take)) == len(take)

    @cached_property
    def _rest(self) -> "Matrix":
        return replace(self.residual(Part()))

    def rest(self) -> "Matrix":
        """The residual of the whole, in shared arrays. What a search notes on it stays its own."""
        return replace(self._rest)

    def restricted(self, take: Sequence[int], omit: Sequence[int]) -> "Matrix":
        """The same options, with new items before the others that say which to take and omit.

        The first may not be covered at all. Then comes an exact one for each option to take.
        """
        is_out = self.among(omit)
        if take:
            fits = self.among(self.residual(Part(own=tuple(take))).option_numbers.tolist())
            is_out |= ~np.where(self.among(take), self.choosable, fits)
        out, added = np.flatnonzero(is_out), np.arange(len(take) + 1)
        owners = np.append(out, np.array(take, np.intp))
        return self.with_items(added.clip(max=1), owners, np.append(np.zeros_like(out), added[1:]))

    def with_items(self, needs: Ints, owners: Ints, items: Ints) -> "Matrix":
        """With new items before the others, each to be covered as it `needs`, and their entries."""
        values = np.append(np.ones(len(items), np.int32), self.values)
        items = np.append(items, self.items + len(needs)).astype(np.int32)
        owners = np.append(owners, self.owners)
        order = owners.argsort(kind="stable")
        starts = offsets(np.bincount(owners, minlength=self.height))
        low, high = np.append(needs, self.low), np.append(needs, self.high)
        return Matrix(starts, items[order], values[order], low, high, self.width + len(needs))

    @property
    def choosable(self) -> Flags:
        """An option without a primary item is never chosen."""
        return self.options_with(self.items < self.primary)

    def is_solved_by(self, options: Sequence[int]) -> bool:
        """They are given by its own numbers."""
        is_taken = np.zeros(self.height, np.bool_)
        is_taken[list(options)] = True
        taken = is_taken[self.owners]
        low, high, colors = self._after(taken)
        is_secondary = taken & (self.items >= self.primary)
        items, values = self.items[is_secondary] - self.primary, self.values[is_secondary]
        agree = np.where(values, values == colors[items], np.bincount(items)[items] == 1)
        return bool(not low.any() and (high >= 0).all() and agree.all())

    def totals(self, weights: Ints) -> Ints:
        """Each option's sum of its items' weights, each times its units."""
        sums = (weights[self.items] * self.values).cumsum()
        return np.diff(np.concatenate([np.zeros(1, sums.dtype), sums])[self.starts])

    def residual(self, part: Part) -> "Matrix":
        """What is left to solve in a part, in the form that kernels expect.

        Every option fits the bounds and has a primary item. Items that no longer matter are gone,
        and the rest run: exact, bounded with a lower bound, other bounded, secondary.
        """
        taken = self.among(part.take)
        low, high, colors = self._after(taken[self.owners])
        # One comparison serves both kinds: a weight past the room left, or another colour.
        least = np.concatenate([np.zeros_like(high), colors]).astype(np.int32)
        most = np.concatenate([high, np.where(colors, colors.clip(0), MAX_UNITS)])
        most = most.clip(-1, MAX_UNITS).astype(np.int32)
        least[self.primary :][colors < 0] = 1
        unfit = (self.values < least[self.items]) | (self.values > most[self.items])
        alive = self.choosable & ~self.options_with(unfit)
        alive &= ~(taken | self.among(part.omit))
        low[high < 0] = high[high < 0] = 1  # overfilled: it has no options now, so make it need one
        return self._keep(alive, low, high, colors == 0)

    def without(self, options: Flags, items: Flags) -> "Matrix":
        """Drop options, and exact or secondary items, that make no difference."""
        dropped = items[: self.primary]
        low, high = np.where(dropped, 0, self.low), np.where(dropped, 0, self.high)
        return self._keep(~options, low, high, ~items[self.primary :])

    def subset(self, options: Ints, items: Ints) -> "Matrix":
        """Without all but these, which are given by the whole problem's numbers."""
        lost = ~np.isin(self.option_numbers, options), ~np.isin(self.item_numbers, items)
        return self.without(*lost)

    def linear(self) -> "Matrix":
        """What sums can say of it: a secondary item is from 0 to 1, or gone if it has colours."""
        spare = np.zeros(self.width - self.primary, np.int64)
        low, high = np.append(self.low, spare), np.append(self.high, spare + 1)
        plain = Matrix(self.starts, self.items, self.values.clip(1), low, high, self.width)
        return plain.only(np.bincount(self.items[self.colored], minlength=self.width) == 0)

    def only(self, kept: Flags) -> "Matrix":
        """With all its options, but just these items, of a matrix that has no secondary ones."""
        if kept.all():
            return self
        entries = kept[self.items]
        items = (kept.cumsum(dtype=np.int32) - 1)[self.items[entries]]
        starts = offsets(entries)[self.starts]
        origin = self.option_numbers, self.item_numbers[kept]
        low, high = self.low[kept], self.high[kept]
        return Matrix(starts, items, self.values[entries], low, high, len(low), origin)

    @property
    def arrays(self) -> tuple[Indices, Indices, Indices, Words, Words]:
        return self.starts, self.items, self.values, self.low, self.high

    def reordered(self, order: Ints) -> "Matrix":
        """The same problem with its options in another order."""
        lengths = np.diff(self.starts)[order]
        starts = offsets(lengths)
        source = np.arange(starts[-1]) + np.repeat(self.starts[order] - starts[:-1], lengths)
        origin = self.option_numbers[order], self.item_numbers
        items, values = self.items[source], self.values[source]
        return Matrix(starts, items, values, self.low, self.high, self.width, origin)

    def renumbered(self, order: Ints) -> "Matrix":
        """The same problem with its exact items in another order."""
        kept = np.concatenate([order, np.arange(self.exact, self.width)])
        items = kept.argsort().astype(np.int32)[self.items]
        origin = self.option_numbers, self.item_numbers[kept]
        return Matrix(self.starts, items, self.values, self.low, self.high, self.width, origin)

    def among(self, numbers: Sequence[int]) -> Flags:
        """Options that this matrix has already lost are passed over."""
        if not numbers or not self.height:
            return np.zeros(self.height, np.bool_)
        listed = np.zeros(max(max(numbers), self.option_numbers.max()) + 1, np.bool_)
        listed[list(numbers)] = True
        return listed[self.option_numbers]

    def _after(self, taken: Flags) -> tuple[Ints, Ints, Ints]:
        """The bounds left, and each secondary item's colour: 0 if free, -1 if used up."""
        items, values = self.items[taken], self.values[taken]
        used = np.zeros(self.width, np.int64)
        np.add.at(used, items, values)
        colors = np.zeros(self.width, np.int64)
        colors[items] = np.where(values, values, -1)
        used = used[: self.primary]
        return (self.low - used).clip(0), self.high - used, colors[self.primary :]

    def _keep(self, alive: Flags, low: Ints, high: Ints, open_secondary: Flags) -> "Matrix":
        living = alive[self.owners]
        sizes = np.bincount(self.items[living], minlength=self.width)
        exact = (low == 1) & (high == 1)
        bounded = ~exact & (high > 0) & ((low > 0) | (sizes[: self.primary] > 0))
        optional = bounded & (low == 0) & (high == 1)
        if optional.any():
            # "At most once" is what a secondary item says, and those cost the kernels less. But
            # an option needs some other item through which the search can reach it.
            is_exact = np.concatenate([exact, np.zeros_like(open_secondary)])
            loose = alive & ~self.options_with(is_exact[self.items])
            needed = self.items[loose[self.owners]]
            optional[needed[needed < self.primary]] = False
            bounded &= ~optional
        secondary = np.concatenate([optional, open_secondary]) & (sizes > 1)
        kinds = exact, bounded & (low > 0), bounded & (low == 0)
        primary = np.concatenate([np.flatnonzero(kind) for kind in kinds])
        kept = np.concatenate([primary, np.flatnonzero(secondary)])
        if alive.all() and np.array_equal(kept, np.arange(self.width)):
            has_same_bounds = (low == self.low).all() and (high == self.high).all()
            if has_same_bounds and not optional.any():
                return self  # a large problem is spared a copy
        renamed = np.full(self.width, -1, np.int32)
        renamed[kept] = np.arange(len(kept))
        items = renamed[self.items]
        living &= items >= 0
        items, values = items[living], self.values[living]
        if optional.any():
            values[(items >= len(primary)) & (self.items[living] < self.primary)] = 0
        starts = offsets(np.bincount(self.owners[living], minlength=self.height)[alive])
        origin = self.option_numbers[alive], self.item_numbers[kept]
        return Matrix(starts, items, values, low[primary], high[primary], len(kept), origin)


def offsets(lengths: Ints | Flags) -> Indices:
    """Where each run starts, and then where the last ends."""
    starts = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=starts[1:])
    return starts
