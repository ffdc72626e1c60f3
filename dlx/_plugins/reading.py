"""Choosing who reads a file. Where that is not plain, each reading is tried."""

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias, TypeVar

from dlx.errors import PluginError, SpecError, Stopped, blamed_on, closest, describe, shown
from dlx.puzzle import Format, Puzzle
from dlx.spec import File, Spec, conclude, held_messages, named_puzzle, unread_copy

Reader: TypeAlias = type[Puzzle] | type[Format]
_R = TypeVar("_R", bound=Reader)

_log = logging.getLogger("dlx")


def parse_with(kind: type[Puzzle], spec: Spec) -> list[Puzzle]:
    """Several specs may follow each other, if each begins with its `puzzle:` line."""
    found = re.finditer(rf"(?mi)^puzzle: {kind.name}[ \t]*$", spec.text)
    starts = [0, *[match.start() for match in found][1:], len(spec.text)]
    if len(starts) == 2:
        return _parse_one(kind, spec)
    puzzles = []
    for start, end in pairwise(starts):
        with held_messages() as messages, suppress(SpecError):
            own = _parse_one(kind, Spec(spec.text[start:end], spec.name, spec.path))
            if not messages:
                puzzles += own
                continue
        blank = "\n" * spec.text.count("\n", 0, start)  # it is slower, but names the right lines
        puzzles += _parse_one(kind, Spec(blank + spec.text[start:end], spec.name, spec.path))
    return puzzles


def _parse_one(kind: type[Puzzle], spec: Spec) -> list[Puzzle]:
    spec = unread_copy(spec, kind.setting_aliases)
    with blamed_on(kind.name, "parse"):
        puzzles = list(kind.parse_all(spec))
    if not puzzles or not all(isinstance(puzzle, Puzzle) for puzzle in puzzles):
        raise PluginError(f"plugin {kind.name!r}: parse must return the puzzle, as in `cls(...)`")
    title = conclude(spec)
    for puzzle in puzzles:
        if title and not puzzle.title:
            object.__setattr__(puzzle, "title", title)  # it may be a frozen dataclass
    return puzzles


def puzzle_called(
    name: str, puzzles: Mapping[str, type[Puzzle]], line: int | None = None
) -> type[Puzzle]:
    known = {alias: kind for kind in puzzles.values() for alias in kind.aliases} | dict(puzzles)
    plain = " ".join(name.lower().split())
    if plain in known:
        return known[plain]
    near, listed = closest(plain, known), ", ".join(sorted(puzzles))
    mend = f"did you mean {near!r}?" if near else f"choose from {listed}, or use --plugin"
    raise SpecError(f"there is no puzzle called {shown(name)}", line, mend=mend)


class _Reading:
    """What one reader makes of the file. Its warnings wait until it is taken."""

    def __init__(self, reader: Reader, choice: "Choice"):
        self.reader = reader
        self.puzzles: list[Puzzle] = []
        self.error: SpecError | None = None
        with held_messages() as self._messages:
            try:
                self.puzzles = choice.read_with(reader)
            except SpecError as error:
                self.error = error

    @cached_property
    def flaw(self) -> str:
        """Why it makes no sense, if it makes none."""
        if error := self.error:
            return f"{error.cause} (line {error.line})" if error.line else error.cause
        with blamed_on(self.reader.name, "obstacle"):
            try:
                return self.puzzles[0].obstacle() or ""
            except SpecError as too_large:
                return too_large.cause

    def taken(self) -> list[Puzzle]:
        for message in self._messages:
            message.tell()
        if self.error:
            raise self.error
        return self.puzzles


class Choice:
    """A name, a `puzzle:` line or an ending settles the puzzle, and else the content does."""

    def __init__(
        self, file: File, puzzles: Mapping[str, type[Puzzle]], formats: Mapping[str, type[Format]]
    ):
        self._file = file
        self._puzzles = puzzles
        self._formats = formats

    def read(self, name: str | None) -> list[Puzzle]:
        with suppress(SpecError):  # a format may read what is no text
            if name is None and (line := named_puzzle(self._spec)):
                name = line.text if self._is_known(line.text) else None
        if name is not None and name.lower() in self._formats:
            return _Reading(self._formats[name.lower()], self).taken()
        if name is not None:
            kinds = [puzzle_called(name, self._puzzles)]
        else:
            kinds = [kind for kind in self._puzzles.values() if self._file.ending in kind.endings]
        formats = self._claiming("recognises", self._formats_of(kinds))
        is_named = bool(kinds)
        if name is None and not formats:
            self._require_a_spec(by_ending=is_named)
        kinds = kinds or self._claiming("recognises", list(self._puzzles.values()))
        kinds = [kind for kind in kinds if not any(kind.name in f.puzzles for f in formats)]
        if not formats and not kinds:
            return self._guess()
        readers: list[Reader] = [*formats, *kinds]
        readings = [_Reading(reader, self) for reader in readers]
        if kinds and all(reading.error for reading in readings):
            likely = self._claiming("resembles", self._formats_of(kinds))
            readings += [each for form in likely if not (each := _Reading(form, self)).flaw]
        if len(readings) > 1 or (not is_named and self._claiming("resembles", kinds)):
            return self._choose(readings)
        return readings[0].taken()

    def read_with(self, reader: Reader) -> list[Puzzle]:
        if issubclass(reader, Puzzle):
            return parse_with(reader, self._spec)
        with blamed_on(reader.name, "read"):
            puzzles = list(reader.read(self._file))
        if not puzzles or not all(isinstance(puzzle, Puzzle) for puzzle in puzzles):
            raise PluginError(f"plugin {reader.name!r}: read must return a list of puzzles")
        return puzzles

    def _guess(self) -> list[Puzzle]:
        """Nothing claims the file. Its ending counts, unless just one other reading makes sense."""
        readers: list[Reader] = [*self._formats.values(), *self._puzzles.values()]
        readings = [_Reading(reader, self) for reader in self._claiming("resembles", readers)]
        by_ending = [each for each in readings if self._file.ending in each.reader.endings]
        sound = [each for each in readings if not each.flaw]
        if len(by_ending) == 1 and (len(sound) != 1 or sound == by_ending):
            return by_ending[0].taken()
        return self._choose(readings)

    def _choose(self, readings: Sequence[_Reading]) -> list[Puzzle]:
        ways = {f"as {reading.reader.name}": reading for reading in readings}
        sound = [reading.reader.name for reading in readings if not reading.flaw]
        names = " or ".join(sound) or ", ".join(sorted(self._puzzles))
        mend = f"begin it with `puzzle: NAME` or pass --puzzle NAME, where NAME is {names}"
        error = readings[0].error if len(readings) == 1 else None
        flaws = {way: reading.flaw for way, reading in ways.items()}
        line = error.line if error else None
        return ways[self._file.choose("which puzzle this is", flaws, line, mend=mend)].taken()

    def _require_a_spec(self, by_ending: bool) -> None:
        spec = self._spec
        if not spec.text or spec.text.isspace():
            raise SpecError("the file is empty")
        # In DLX text, `puzzle:x` may be an item in a colour.
        if (line := named_puzzle(spec)) and not (by_ending and "|" in spec.text[:10_000]):
            puzzle_called(line.text, self._puzzles, line.number)

    def _is_known(self, name: str) -> bool:
        with suppress(SpecError):
            return name.lower() in self._formats or bool(puzzle_called(name, self._puzzles))
        return False

    def _formats_of(self, kinds: Sequence[type[Puzzle]]) -> list[type[Format]]:
        """All of them, if no puzzle is settled."""
        names = {kind.name for kind in kinds}
        return [form for form in self._formats.values() if not kinds or names & {*form.puzzles}]

    def _claiming(self, method: str, readers: Sequence[_R]) -> list[_R]:
        return [reader for reader in readers if self._claims(reader, method)]

    def _claims(self, reader: Reader, method: str) -> bool:
        try:
            source: File | Spec = self._file
            if issubclass(reader, Puzzle):
                source = unread_copy(self._spec, reader.setting_aliases)
            with held_messages():
                return bool(getattr(reader, method)(source))
        except SpecError:
            return False
        except (Stopped, MemoryError):
            raise
        except Exception as error:
            cause = describe(error)
            _log.warning("plugin %r failed in %s: %s", reader.name, method, cause, exc_info=True)
            return False

    @cached_property
    def _spec(self) -> Spec:
        return Spec(self._file.text, self._file.name, self._file.path)
