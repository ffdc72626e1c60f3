"""From a file's bytes to text with plain line ends."""

import codecs
import os
import re
import stat
import unicodedata
from typing import BinaryIO

from dlx import limits
from dlx.errors import SpecError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
_SAVE_AS_TEXT = "save it as plain text in UTF-8"


def read_limited(stream: BinaryIO) -> bytes:
    """All of a stream, unless it is too large or plainly no text."""
    too_large = SpecError(f"the file is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes")
    if _size(stream) > limits.MAX_FILE_BYTES:
        raise too_large
    chunks, total = [], 0
    while chunk := stream.read(1 << 22):
        total += len(chunk)
        if total > limits.MAX_FILE_BYTES:
            raise too_large
        if total == len(chunk) and bytes(8) in chunk:
            raise SpecError("this is not a text file", mend=_SAVE_AS_TEXT)
        chunks.append(chunk)
    return b"".join(chunks)


def _size(stream: BinaryIO) -> int:
    try:
        status = os.fstat(stream.fileno())
    except OSError:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def decode(data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        before = data[: error.start]
        # Sound UTF-8 beyond ASCII before the bad byte means damage, not another code page.
        if encoding is None and not re.search("[^\0-\x7f]{2}", before.decode()):
            try:
                return data.decode("cp1251")
            except UnicodeDecodeError:
                pass
        line = before.decode(encoding or "utf-8", "replace").count("\n") + 1
        raise SpecError("these bytes are not text", line, mend=_SAVE_AS_TEXT) from None


def _encoding(data: bytes) -> str | None:
    """What a byte-order mark says, or the zero bytes of unmarked UTF-16."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if not (even or odd) or len(data) % 2:
        return None
    # A stray zero in UTF-8 must not turn a file into Hangul: UTF-16 has one in each line end.
    encoding, line_ends = "utf-16-be" if even > odd else "utf-16-le", head.count(b"\n")
    if line_ends:
        is_plausible = 2 * head.decode(encoding, "replace").count("\n") > line_ends
    else:
        is_plausible = even + odd > 1
    return encoding if is_plausible else None


def normalise(text: str) -> str:
    """One kind of line end, composed letters, and nothing invisible."""
    if not text.isascii():
        text = _LINE_END.sub("\n", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    elif "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (zero := text.find("\0")) >= 0:
        line = text.count("\n", 0, zero) + 1
        raise SpecError("this is not a text file", line, mend=_SAVE_AS_TEXT)
    return text.removesuffix("\x1a")
