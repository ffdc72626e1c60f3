"""Where a puzzle comes from: a file's bytes and its text, and telling the user about it."""

import io
import logging
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, NamedTuple, Self

from dlx import limits
from dlx.errors import SpecError

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 22
_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251")
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")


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


class File(Source):
    """What a `Format` reads.

    `data` holds the bytes, with any gzip undone, and `text` is the same decoded as a spec is.
    Its `name`, `path`, `ending`, `warn`, `note` and `choose` are those of a `Spec`.

    >>> file = dlx.File(b"rows\\r\\n", "CAT.NON.gz")
    >>> file.text, file.ending
    ('rows\\n', '.non')
    """

    def __init__(self, data: bytes, name: str = "<file>", path: Path | None = None):
        super().__init__(name, path)
        self.data = data

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file, and unpack it if it is gzipped. `-` is standard input."""
        name = "<stdin>" if path == "-" else os.fspath(path)
        try:
            if path == "-":
                return cls(_contents(sys.stdin.buffer), name)
            _limit_size(os.path.getsize(path))
            with open(path, "rb") as stream:
                return cls(_contents(stream), name, Path(path))
        except OSError as error:
            cause = "this is a folder, not a file" if os.path.isdir(path) else error.strerror
            raise SpecError(f"cannot read it: {str(cause).lower()}", file=name) from None
        except SpecError as error:
            error.file = name
            raise

    @property
    def text(self) -> str:
        """The bytes as text, decoded as a spec's are. `SpecError` if they are no text."""
        if isinstance(text := self._decoded, SpecError):
            raise SpecError(text.cause, text.line, mend=text.mend, file=self.name)
        return text

    @cached_property
    def _decoded(self) -> str | SpecError:
        try:
            return normalise(_decode(self.data))
        except SpecError as error:
            return error  # every reader asks, and a large binary file is slow to refuse


def _contents(stream: IO[bytes]) -> bytes:
    data = _drained(stream)
    if not data.startswith(_GZIP):
        return data
    import gzip

    try:
        return _drained(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error):
        raise SpecError("this gzip file is damaged or cut short") from None


def _drained(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(_CHUNK):
        if not data.tell() and chunk.count(0) == _CHUNK:  # no format begins so; a device does
            raise _not_text()
        _limit_size(data.tell() + len(chunk))
        data.write(chunk)
    return data.getvalue()


def _limit_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise SpecError(f"the file is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes")


def _not_text(line: int | None = None) -> SpecError:
    return SpecError("this is not a text file", line, mend="save it as plain text in UTF-8")


def _decode(data: bytes) -> str:
    """XML may declare any encoding. BurrTools declares none, and has written Latin-1."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode()  # plain UTF-8 must not wait for chardet's import
    import chardet

    is_xml = data[:100].lstrip().startswith(b"<")
    allowed = None if is_xml and b"encoding" in data[:100] else _ENCODINGS + ("cp1252",) * is_xml
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=allowed, no_match_encoding="cp1251"
    )
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise _not_text(data.count(b"\n", 0, error.start) + 1) from None


def normalise(text: str) -> str:
    """One kind of line end, composed letters, and nothing invisible."""
    if not text.isascii():
        text = _LINE_END.sub("\n", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    elif "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (zero := text.find("\0")) >= 0:
        raise _not_text(text.count("\n", 0, zero) + 1)
    return text.removesuffix("\x1a")
