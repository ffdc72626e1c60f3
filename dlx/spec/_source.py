"""Where a puzzle comes from, and telling the user about it."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PurePath
from typing import NamedTuple

from dlx.errors import SpecError


class Message(NamedTuple):
    level: int
    text: str

    def tell(self) -> None:
        held = _held.get()
        if held is None:
            logging.getLogger("dlx").log(self.level, "%s", self.text)
        else:
            held[self] = None


_held = ContextVar[dict[Message, None] | None]("held", default=None)


@contextmanager
def held_messages() -> Iterator[Iterable[Message]]:
    """Collect warnings and notes untold: a reading that is only tried must not speak."""
    messages: dict[Message, None] = {}  # in order, and each once
    token = _held.set(messages)
    try:
        yield messages
    finally:
        _held.reset(token)


class Source:
    def __init__(self, name: str, path: Path | None):
        self.name = name
        self.path = path

    @property
    def ending(self) -> str:
        """The name's ending in lower case, without any `.gz`: `.non` for `CAT.NON.gz`."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def warn(self, message: str, line: int | None = None) -> None:
        """Tell the user about something doubtful that does not stop the puzzle."""
        Message(logging.WARNING, str(SpecError(message, line, file=self.name))).tell()

    def note(self, message: str, line: int | None = None) -> None:
        """Tell the user how the file was understood, where that is not plain."""
        Message(logging.INFO, str(SpecError(message, line, file=self.name))).tell()

    def choose(
        self, question: str, flaws: Mapping[str, str], line: int | None = None, *, mend: str
    ) -> str:
        """The one reading that makes sense, with a note. If more do or none, `SpecError`.

        `flaws` has each reading, in words such as "as rows", with why it fails on its face, or "".
        `question` goes on from "cannot tell", and `mend` says how the user can choose.
        """
        sound = [reading for reading, flaw in flaws.items() if not flaw]
        if len(sound) == 1:
            self.note(f"read {sound[0]}, the one reading that makes sense", line)
            return sound[0]
        failures = "; ".join(f"{reading}, {flaw}" for reading, flaw in flaws.items())
        why = f"it can be read {' or '.join(sound)}" if sound else failures
        raise SpecError(f"cannot tell {question}: {why}".removesuffix(": "), line, mend=mend)
