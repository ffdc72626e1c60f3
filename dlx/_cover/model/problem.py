"""The exact-cover problem as its author states it."""

import copy
import operator
import warnings
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, compress, count, filterfalse, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from dlx._cover.model import holdings
from dlx._cover.model.holdings import Cost, Costs, checked_cost, in_order, is_boolean
from dlx._cover.model.store import Arrays, Store
from dlx.errors import ModelError, UsageError, shown
from dlx.limits import MAX_UNITS
from dlx.spec import Spec

if TYPE_CHECKING:
    from dlx._cover.model.matrix import Matrix

_INDEX: Any = object()
_FREE = 0
Items = Iterable[Hashable]
Colors = Mapping[Any, Hashable]
Labeller = Callable[[tuple[Any, ...]], Any]
Weights = Mapping[Any, int]
Bounds = Mapping[Any, int | tuple[int, int | None]]


class Option(NamedTuple):
    """An option as `ExactCover.add` takes it: `problem.add(**option._asdict())`."""

    items: tuple[Hashable, ...]
    colors: dict[Hashable, Hashable]
    weights: dict[Hashable, int]
    label: Any


@dataclass(frozen=True)
class Color:
    """In a symmetry, the colour `value`, as opposed to an item of that name.

    >>> swap = {dlx.Color("red"): dlx.Color("blue"), dlx.Color("blue"): dlx.Color("red")}
    >>> problem = dlx.ExactCover.from_dlx("a | x\\na x:red\\na x:blue")
    >>> dlx.count(problem, distinct=True, symmetries=[swap])
    1
    """

    value: Hashable


class ExactCover:
    """Items, and options that cover them. A solution is a set of options.

    It covers each `primary` item exactly once, or within the item's `bounds`: a number, or a pair
    (low, high), where a high of None sets no limit. It covers each `secondary` item at most once,
    or else always in one colour. Items are any hashables. Raises `ModelError` for a mistake.

    >>> problem = dlx.ExactCover(["a", "b"], bounds={"b": (0, 2)})
    >>> problem.add(["a"], weights={"b": 2}, label="both")
    0
    >>> dlx.solve(problem)
    ('both',)
    """

    def __init__(self, primary: Items = (), secondary: Items = (), bounds: Bounds | None = None):
        if isinstance(primary, dict):
            _warn_of_values(primary, "give how often an item is covered in `bounds`")
        self.primary = tuple(primary)
        self.secondary = tuple(secondary)
        self._names = self.primary + self.secondary
        self._numbers: dict[Hashable, int] = dict(zip(self._names, count(), strict=False))
        if len(self._numbers) < len(self._names):
            twice = next(item for k, item in enumerate(self._names) if self._numbers[item] != k)
            raise ModelError(f"item {shown(twice)} is declared twice")
        self._bounds: dict[Hashable, tuple[int, int | None]] = {}
        for item, span in () if bounds is None else bounds.items():
            self._bounds[item] = self._span(item, span)
        self._colors: dict[Hashable, int] = {}
        self._labels: dict[int, Any] = {}
        self._costs: dict[int, Cost] = {}
        self._labellers: list[tuple[range, Labeller]] = []
        self._store = Store()
        self._has_weights = False
        self._flat: Matrix | None = None
        self._indices: tuple[int, dict[Hashable, list[tuple[int, Any]]]] = 0, {}

    @classmethod
    def from_sets(
        cls,
        sets: Iterable[Items] | Mapping[Any, Items],
        *,
        primary: Items | None = None,
        secondary: Items = (),
        costs: Costs | None = None,
        bounds: Bounds | None = None,
    ) -> Self:
        """Each set is an option, labelled by its key or its place.

        Unless `primary` lists them, all the elements that are not secondary are primary items.
        """
        labels, options = holdings.read_sets(sets)
        secondary = in_order(secondary)
        if primary is None:
            primary = filterfalse(set(secondary).__contains__, dict.fromkeys(chain(*options)))
        problem = cls(in_order(primary), secondary, bounds)
        for option in options:
            problem.add(option)
        problem._describe(labels, costs)
        return problem

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Items = (),
        costs: Costs | None = None,
        bounds: Bounds | None = None,
    ) -> Self:
        """The rows are the options, the columns are items 0, 1, ..., and entries are weights.

        It may be sparse, or a DataFrame, whose names then label the options and name the items.
        """
        import numpy as np

        labels, names, lengths, columns, weights = holdings.read_matrix(matrix)
        secondary, known = in_order(secondary), set(names)
        for item in filterfalse(known.__contains__, secondary):
            raise ModelError(f"the secondary item {shown(item)} is no column of the matrix")
        if any(map(is_boolean, secondary)) and not any(map(is_boolean, names)):
            raise ModelError("secondary holds booleans; list the columns, and not a mask of them")
        problem = cls(filterfalse(set(secondary).__contains__, names), secondary, bounds)
        numbers = np.array([problem._numbers[name] for name in names], np.int32)
        for column in columns[(weights > 1) & (numbers[columns] >= len(problem.primary))][:1]:
            raise ModelError(f"the secondary item {shown(names[column])} has a weight; use 0 and 1")
        problem._extend(lengths, numbers[columns], np.where(weights > 1, weights, 0))
        problem._describe(labels, costs)
        return problem

    @classmethod
    def from_dlx(cls, source: str | Spec) -> "ExactCover":
        """Read Knuth's DLX text. Raises `SpecError` with the line."""
        from dlx._cover.model.text_reader import DlxText

        text = DlxText(Spec(source, "<text>") if isinstance(source, str) else source)
        problem = ExactCover(text.primary, text.secondary, text.bounds)
        for lengths, items, values, costs in text.options():
            problem._costs.update((len(problem) + index, cost) for index, cost in costs)
            problem._extend(lengths, items, values)
        problem._colors.update(text.colors.items())
        return problem

    def copy(self) -> Self:
        """The same problem. Options that are added to either do not reach the other."""
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, copy.copy(value) if isinstance(value, dict | list) else value)
        twin._store = self._store.copy()
        return twin

    __copy__ = copy

    def add(
        self,
        items: Items = (),
        *,
        colors: Colors | None = None,
        weights: Weights | None = None,
        label: Any = _INDEX,
        cost: Cost = _FREE,
    ) -> int:
        """Add an option and return its index, which is also its label unless one is given.

        `colors` names secondary items that it shares with options of the same colour. `weights`
        names primary items of which it takes several units. An option that takes nothing of any
        primary item is never chosen.
        """
        if isinstance(items, dict):
            _warn_of_values(items, "give them as `weights` or `colors`")
        store, known, numbers = self._store, self._numbers, []
        index, values = store.count, None
        try:
            for item in items:  # which is quicker than a comprehension
                numbers.append(known[item])
            if colors is not None or weights is not None:
                values = [0] * len(numbers)
                self._add_colors({} if colors is None else colors, numbers, values)
                self._add_weights({} if weights is None else weights, numbers, values)
        except KeyError as error:
            cause = f"option {index} uses the unknown item {shown(error.args[0])}"
            raise ModelError(f"{cause}; declare it as primary or secondary") from None
        length = len(numbers)
        if len({*numbers}) < length:
            twice = next(number for number in numbers if numbers.count(number) > 1)
            raise ModelError(f"option {index} uses item {shown(self._names[twice])} twice")
        if index >= store.full_at:
            store.make_room()
        if cost is not _FREE:
            self._costs[index] = checked_cost(cost, index)
        if label is not _INDEX:
            self._labels[index] = label
        if values:
            store.note_values(values)
        store.new_items.extend(numbers)
        store.new_lengths.append(length)
        store.count = index + 1
        return index

    @property
    def bounds(self) -> dict[Hashable, tuple[int, int]]:
        """(low, high) for each primary item that was given bounds.

        Where no high was given, it is what all the options together take.
        """
        supply = Counter[int]()
        if any(high is None for _, high in self._bounds.values()):
            _, items, values = self._store.arrays()
            supply.update(items)
            for number, value in compress(zip(items, values, strict=True), values):
                supply[number] += value - 1
        return {
            item: (low, max(low, supply[self._numbers[item]]) if high is None else high)
            for item, (low, high) in self._bounds.items()
        }

    @property
    def costs(self) -> list[Cost]:
        """By option."""
        return list(map(self._costs.get, range(len(self)), repeat(0)))

    def options(self, indices: Iterable[int] | None = None) -> list[Option]:
        """The options with these indices, or all of them in the order they were added."""
        names, colors, every = self._names, [None, *self._colors], range(len(self))
        (starts, items, values), found = self._store.arrays(), []
        for given in every if indices is None else indices:
            if is_boolean(given):
                raise UsageError("the indices hold booleans; list the options, and not a mask")
            index = every[given]
            span = slice(starts[index], starts[index + 1])
            entries = list(zip(items[span], values[span], strict=True))
            plain = tuple(names[number] for number, value in entries if not value)
            colored = {names[n]: colors[v] for n, v in entries if v and n >= len(self.primary)}
            weights = {names[n]: v for n, v in entries if v and n < len(self.primary)}
            found.append(Option(plain, colored, weights, self._label(index)))
        return found

    def answer(self, indices: Iterable[int]) -> tuple[Any, ...]:
        """The labels of these options, in the order they were added, as `solve` gives them."""
        chosen = sorted(indices)
        for index in filterfalse(self._labels.__contains__, chosen) if self._labellers else ():
            self._labels[index] = self._label(index)
        return tuple(map(self._labels.get, chosen, chosen))

    def index(self, label: Any) -> int:
        """The index of the option with this label. Raises `ModelError` unless just one has it."""
        if self._indices[0] != len(self):
            self._indices = len(self), defaultdict(list)
            for index, each in enumerate(self.answer(range(len(self)))):
                self._indices[1][_key(each)].append((index, each))
        found = [index for index, each in self._indices[1].get(_key(label), ()) if each == label]
        if len(found) != 1:
            raise ModelError(f"{len(found)} options have the label {shown(label)}")
        return found[0]

    def __len__(self) -> int:
        """The number of options."""
        return self._store.count

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary and {len(self.secondary)} secondary items"
        return f"<ExactCover: {items}, {len(self)} options>"

    def _describe(self, labels: Sequence[Any] | None, costs: Costs | None) -> None:
        self._labels = dict(enumerate(labels or ()))
        self._costs = holdings.read_costs(costs, labels or range(len(self)))

    def _label(self, index: int) -> Any:
        run = bisect_right(self._labellers, index, key=lambda each: each[0].stop)
        if run == len(self._labellers) or index not in self._labellers[run][0]:
            return self._labels.get(index, index)
        starts, items, _ = self._store.arrays()
        numbers = items[starts[index] : starts[index + 1]]
        return self._labellers[run][1](tuple(map(self._names.__getitem__, numbers)))

    def _span(self, item: Hashable, span: Any) -> tuple[int, int | None]:
        if self._numbers.get(item, len(self.primary)) >= len(self.primary):
            raise ModelError(f"item {shown(item)} has bounds, but is not declared as primary")
        try:
            fewest, most = span if isinstance(span, Iterable) else (span, span)
            low, high = operator.index(fewest), MAX_UNITS if most is None else operator.index(most)
        except (TypeError, ValueError):
            low = high = -1
        if not 0 <= low <= high <= MAX_UNITS:
            mend = f"give whole numbers with 0 <= low <= high <= {MAX_UNITS}, or None for high"
            raise ModelError(f"item {shown(item)} has the bounds {span!r}; {mend}")
        if isinstance(span, Set | range) and high - low > 1:
            cause = f"item {shown(item)} has the bounds {span!r}, which allow every number from"
            mend = f"write ({low}, {high}) if that is meant"
            warnings.warn(f"{cause} {low} to {high}; {mend}", stacklevel=3)
        return low, None if most is None else high

    def _add_colors(self, colors: Colors, numbers: list[int], values: list[int]) -> None:
        for item, color in colors.items():
            number = self._numbers[item]
            if number < len(self.primary):
                cause = f"option {len(self)} colours the primary item {shown(item)}"
                raise ModelError(f"{cause}; only secondary items take colours")
            numbers.append(number)
            values.append(self._colors.setdefault(color, len(self._colors) + 1))

    def _add_weights(self, weights: Weights, numbers: list[int], values: list[int]) -> None:
        for item, weight in weights.items():
            number = self._numbers[item]
            if number >= len(self.primary):
                cause = f"option {len(self)} weighs the secondary item {shown(item)}"
                raise ModelError(f"{cause}; only primary items take weights")
            if not hasattr(weight, "__index__") or not 0 <= weight <= MAX_UNITS:
                cause = f"option {len(self)} gives item {shown(item)} the weight {weight!r}"
                raise ModelError(f"{cause}; give a whole number from 0 to {MAX_UNITS}")
            if weight:
                numbers.append(number)
                values.append(0 if weight == 1 else operator.index(weight))
                self._has_weights |= weight > 1

    def _extend(self, lengths: Any, items: Any, values: Any) -> None:
        """Append options from numpy arrays that are known to be sound."""
        self._store.extend(lengths, items, values)
        self._has_weights |= bool(values[items < len(self.primary)].any())


def add_in_bulk(
    problem: ExactCover, numbers: "array[int]", width: int, label: Labeller, cost: Cost
) -> None:
    """Add options of `width` items each, from item numbers that are known to be sound.

    `label` makes an option's label from its items, when that is first wanted.
    """
    first = len(problem)
    problem._store.extend_evenly(numbers, width)
    problem._labellers.append((range(first, len(problem)), label))
    if cost := checked_cost(cost, first):
        problem._costs.update(dict.fromkeys(range(first, len(problem)), cost))


def _key(label: Any) -> Hashable:
    try:
        return hash(label)
    except TypeError:
        return None


def _warn_of_values(items: dict[Any, Any], mend: str) -> None:
    """A dict may serve as an ordered set, but a number in it was meant to count."""
    for item, value in items.items():
        if value is not None and not (hasattr(value, "__index__") and value == 1):
            message = f"the items are a dict, and only its keys count: {shown(item)} loses"
            warnings.warn(f"{message} its {value!r}; {mend}", stacklevel=3)
            return


def plain_obstacle(problem: ExactCover) -> str | None:
    """Names the primary items that must be covered and are in no option."""
    used = set(problem._store.arrays().items)
    unused = (item for number, item in enumerate(problem.primary) if number not in used)
    bare = [item for item in unused if problem._bounds.get(item, (1, 1))[0]]
    if not bare:
        return None
    more = f" (nor {len(bare) - 1:,} more)" if len(bare) > 1 else ""
    return f"no option covers the item {shown(bare[0])}{more}"


def item_numbers(problem: ExactCover) -> Mapping[Hashable, int]:
    return problem._numbers


def points_of(problem: ExactCover) -> list[Hashable]:
    """All that a symmetry may rename."""
    return [*problem._names, *map(Color, problem._colors)]


def plain_arrays(problem: ExactCover) -> Arrays | None:
    """None if it has bounds or weights."""
    return None if problem._bounds or problem._has_weights else problem._store.arrays()


def flatten(problem: ExactCover) -> "Matrix":
    """A copy in flat arrays, which options added later do not touch. It is kept until then."""
    if problem._flat is None or problem._flat.height != len(problem):
        import numpy as np

        from dlx._cover.model.matrix import Matrix

        low, high = np.ones((2, len(problem.primary)), np.int64)
        for item, span in problem.bounds.items():
            low[problem._numbers[item]], high[problem._numbers[item]] = span
        starts, items, values = (np.array(each, np.int32) for each in problem._store.arrays())
        values[(values == 0) & (items < len(low))] = 1
        problem._flat = Matrix(starts, items, values, low, high, len(problem._numbers))
    return problem._flat
