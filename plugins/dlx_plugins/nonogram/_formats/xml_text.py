"""XML in the encoding that it declares."""

import codecs
import re

from dlx import File, Spec
from dlx_plugins.nonogram._formats.common import quoted

_MOST_BYTES = 256 << 20
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]{1,40})["']""")


def decoded(file: File) -> str:
    """In the declared encoding, unless the bytes show that an editor has since changed it."""
    declared = _ENCODING.match(file.data[:1000])
    if not declared or file.data.isascii() or len(file.data) > _MOST_BYTES:
        return file.text
    name = declared[1].decode()
    if _decoded_as(file.data, "utf-8"):
        if _decoded_as(codecs.BOM_UTF8, name) != "\ufeff":
            file.note(f"read as UTF-8, which it is, though it declares {quoted(name)}", 1)
        return file.text
    if _decoded_as(declared[0], name) == declared[0].decode("latin-1") and (
        text := _decoded_as(file.data, name)
    ):
        return text
    file.warn(f"this is not text in {quoted(name)}, so names in it may come out wrong", 1)
    return file.text


def redecoded(spec: Spec) -> Spec:
    """`Spec.read` knows nothing of XML's declaration, so a spec from it needs its bytes again."""
    if spec.text.isascii() or not (spec.path and spec.path.is_file()):
        return spec
    file = File.read(spec.path)
    return Spec(decoded(file), spec.name, spec.path) if file.text == spec.text else spec


def _decoded_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except (LookupError, ValueError):
        return ""
