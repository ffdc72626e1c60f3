"""What a plugin implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from dlx._cover.model.problem import ExactCover
from dlx._geometry.lattice import Lattice
from dlx.errors import SpecError
from dlx.limits import Limits
from dlx.picture import Cell, Picture
from dlx.space import StateSpace
from dlx.spec import File, Spec


class Puzzle(ABC):
    """One puzzle, read from a spec. A plugin gives five methods, and may give the rest.

    A subclass's docstring is its help in `dlx plugins`, so it should describe the spec. Its `name`
    is what follows `puzzle:`. `aliases` are other names for it, and `setting_aliases` map other
    names to its settings, all in lower case. Files with its `endings` need no `puzzle:` line.
    `example` is a small spec with a solution, and `dlx make NAME` starts from `blank_spec` or that.

    The `title` is shown above the solutions. If it `seeks_cheapest`, so does `dlx solve`. If it
    `is_relaxed`, its model has more solutions than it has, and `check` decides. With None, that is
    suspected of a puzzle that has a `search` of its own.

    >>> puzzle = dlx.load("specs/cube.txt")
    >>> puzzle.check(dlx.solve(puzzle))
    True
    """

    name: ClassVar[str]
    aliases: ClassVar[Sequence[str]] = ()
    setting_aliases: ClassVar[Mapping[str, str]] = {}
    endings: ClassVar[Sequence[str]] = ()
    example: ClassVar[str] = ""
    blank_spec: ClassVar[str] = ""
    title: str = ""
    seeks_cheapest: bool = False
    is_relaxed: bool | None = None

    @classmethod
    @abstractmethod
    def parse(cls, spec: Spec) -> Self:
        """Read the spec, or raise `SpecError`. What this accepts must never crash later."""

    @abstractmethod
    def model(self) -> ExactCover | StateSpace[Any, Any]:
        """The search problem."""

    @abstractmethod
    def answer(self, solution: tuple[Any, ...]) -> Any:
        """Plain data, as in `--json`, from the chosen options' labels or a path's moves."""

    @abstractmethod
    def check(self, answer: Any) -> bool:
        """Whether an answer obeys the puzzle's rules. Decide without the model."""

    @abstractmethod
    def draw(self, answer: Any) -> Picture:
        """The answer as a picture, for the terminal, SVG, PNG and HTML alike."""

    @classmethod
    def recognises(cls, spec: Spec) -> bool:
        """Whether a spec that has no `puzzle:` line is plainly one of this puzzle's."""
        return False

    @classmethod
    def resembles(cls, spec: Spec) -> bool:
        """Whether a spec that nothing recognises could be one of this puzzle's.

        It is then tried, and taken only if it has no `obstacle` and no other reading makes sense.
        If the puzzle recognises it too, nothing else is tried, but an obstacle still refuses it.
        """
        return False

    @classmethod
    def parse_all(cls, spec: Spec) -> Sequence[Self]:
        """For formats that hold several puzzles in a file."""
        return [cls.parse(spec)]

    def obstacle(self) -> str | None:
        """Why there is no solution, where that is plain without a search."""
        return None

    def symmetries(self) -> Iterable[Mapping[Any, Hashable]] | None:
        """Renamings of the model's items that carry solutions to solutions.

        Generators are enough, and items that stay put may be left out. They define `--distinct`.
        With None, all the symmetries of the model's matrix do.
        """
        return None

    def draw_partial(self, labels: tuple[Any, ...]) -> Picture:
        """For `dlx hint`: the puzzle with only these options of a solution."""
        return Picture(notes=[f"Move: {self.describe_option(label)}" for label in labels])

    def draw_blank(self) -> Picture:
        """For `dlx sheet`: the puzzle as it is set, with any loose pieces as its `steps`."""
        return self.draw_partial(())

    def describe_item(self, item: Any) -> str:
        """An item of the model in words, for steps, hints and conflicts."""
        return plain_name(item)

    def describe_option(self, label: Any) -> str:
        """The same for the label of an option, or for a move."""
        return "Nothing" if label == () else str(label)

    def with_givens(self, givens: Sequence[Any]) -> str:
        """For `dlx make`: the spec of this puzzle, with the options of these labels given too."""
        raise NotImplementedError

    def possible_givens(self, answer: Any) -> Iterable[Any]:
        """All that could be given of an answer, where `with_givens` takes no labels but these."""
        raise NotImplementedError

    def intended_answer(self) -> Any:
        """The answer whose `possible_givens` are wanted, if not a random one."""
        return None

    def solving_steps(self, answer: Any, limits: Limits) -> Iterable[tuple[str, float]]:
        """For `dlx rate`, in place of the model's steps: each in words, and its effort.

        A forced move takes 1 divided by the number that are open, and a trial more than 1.
        """
        raise NotImplementedError

    def faulty_parts(self, solution: tuple[Any, ...]) -> Iterable[Iterable[Any]]:
        """Of labels that failed `check`: sets of them that no solution of the puzzle holds."""
        return ()

    def shared_model(self) -> tuple[ExactCover, Sequence[int]] | None:
        """For files of thousands: one model for many puzzles, and the options that this takes."""
        return None

    def one_line(self, answer: Any) -> str:
        """What `dlx solve` then prints in place of a picture, if anything."""
        return ""

    def draw_hint(self, answer: Any) -> Picture:
        """A next step toward this answer, if the puzzle has a better idea of one than an option."""
        raise NotImplementedError

    def draw_weights(self, weights: Mapping[Any, int]) -> Picture | None:
        """The figure, with a refutation's weights on it. They are given for all the items.

        By default it is made of the items that are (row, column) or (layer, row, column).
        """
        return shaded(weights, None)

    def search(self, limits: Limits) -> Iterator[Any] | None:
        """A faster search of the puzzle's own, which yields every *answer* once.

        It replaces the model unless the request needs that, as an engine does. See `is_relaxed`.
        """
        return None

    @classmethod
    def kernels(cls) -> Iterable[Callable[[], object]]:
        """Small jobs that between them call all its own kernels, for `dlx compile` and wheels."""
        return ()

    def remarks(self, answers: Sequence[Any], complete: bool) -> Iterable[str | Picture]:
        """Notes for standard error after `dlx solve`.

        `answers` holds the first two at most; `complete` says that the search ran to its end.
        """
        return ()


def implements(kind: "type[Puzzle] | type[Format]", method: str) -> bool:
    """Whether a plugin has given an optional method."""
    return any(method in vars(each) for each in kind.__mro__ if each not in (Puzzle, Format))


def plain_name(thing: object) -> str:
    return ",".join(map(plain_name, thing)) if isinstance(thing, tuple) else str(thing)


def shaded(weights: Mapping[Any, int], lattice: Lattice | None) -> Picture | None:
    """The items that are cells, with their weights, unless those are all 0."""
    shades = _shades(set(weights.values()))
    cells = {
        item: Cell(str(weight), color=shades[weight])
        for item, weight in weights.items()
        if isinstance(item, tuple) and all(type(each) is int for each in item)
    }
    is_figure = {*map(len, cells)} in ({2}, {3}) and any(map(weights.get, cells))
    return Picture(cells, lattice=lattice) if is_figure else None


def _shades(weights: set[int]) -> dict[int, str]:
    """Blue above 0 and orange below, the deeper the larger."""
    largest = max(map(abs, weights), default=0) or 1
    shades = {}
    for weight in weights:
        deepest = (70, 130, 200) if weight > 0 else (245, 175, 95)
        channels = (255 - (255 - each) * abs(weight) // largest for each in deepest)
        shades[weight] = f"#{bytes(channels).hex()}"
    return shades


class Format:
    """A kind of file that is no spec, such as another program's. Give `read`, `write` or both.

    `--puzzle` takes its `name`, and `puzzles` names those that such a file can hold. `dlx solve -o`
    chooses a format by its `endings`, which are in lower case.

    >>> class Semicolons(dlx.Format):
    ...     name, puzzles, endings = "semicolons", ("cover",), (".ssv",)
    """

    name: ClassVar[str]
    puzzles: ClassVar[Sequence[str]]
    endings: ClassVar[Sequence[str]] = ()

    @classmethod
    def recognises(cls, file: File) -> bool:
        """Whether to read this file. Every file is offered, so look at little of it."""
        return file.ending in cls.endings

    @classmethod
    def resembles(cls, file: File) -> bool:
        """Whether to try a file that nothing recognises, or that its puzzle cannot read."""
        return False

    @classmethod
    def read(cls, file: File) -> Sequence[Puzzle]:
        """The file's puzzles, or `SpecError`."""
        raise NotImplementedError

    @classmethod
    def adapt(cls, file: File, size: tuple[int, ...], colors: int | None) -> Puzzle:
        """For `dlx make`: a puzzle from a picture. `size` has one side, both or neither."""
        raise NotImplementedError

    @classmethod
    def write(cls, puzzle: Puzzle) -> bytes:
        """A file that holds the puzzle, or `SpecError` if the format cannot say all of it."""
        raise NotImplementedError

    @classmethod
    def write_all(cls, puzzles: Sequence[Puzzle]) -> bytes:
        """For formats that hold several puzzles in a file."""
        if len(puzzles) > 1:
            raise SpecError(f"it can hold one puzzle, but there are {len(puzzles)}")
        return cls.write(puzzles[0])
