"""A file's bytes, with gzip undone."""

import io
import os
import sys
import zlib
from functools import cached_property
from pathlib import Path
from typing import IO, Self

from dlx import limits
from dlx.errors import SpecError
from dlx.spec import _text
from dlx.spec._source import Source

_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 22


class File(Source):
    """What a `Format` reads: `data` holds the bytes."""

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
            return _text.normalise(_text.decode(self.data))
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
            raise _text.not_text()
        _limit_size(data.tell() + len(chunk))
        data.write(chunk)
    return data.getvalue()


def _limit_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise SpecError(f"the file is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes")
