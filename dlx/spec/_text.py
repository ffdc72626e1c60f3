"""From a file's bytes to text with plain line ends."""

import re
import unicodedata
from contextlib import suppress

from dlx.errors import SpecError

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251")
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")


def not_text(line: int | None = None) -> SpecError:
    return SpecError("this is not a text file", line, mend="save it as plain text in UTF-8")


def decode(data: bytes) -> str:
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
        raise not_text(data.count(b"\n", 0, error.start) + 1) from None


def normalise(text: str) -> str:
    """One kind of line end, composed letters, and nothing invisible."""
    if not text.isascii():
        text = _LINE_END.sub("\n", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    elif "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (zero := text.find("\0")) >= 0:
        raise not_text(text.count("\n", 0, zero) + 1)
    return text.removesuffix("\x1a")
