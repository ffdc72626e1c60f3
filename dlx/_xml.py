"""From text to XML elements and their lines, without the network."""

import re
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from dlx.errors import SpecError

MAX_CHARACTERS = 64 << 20

_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.DOTALL)


class _Numbering(TreeBuilder):
    """Notes each element's line. Like pbnsolve, it pays no heed to the case of names."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[Element, int] = {}
        self.expat: Any = None

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        attributes = {name.lower(): value for name, value in attributes.items()}
        element = super().start(_plain(tag), attributes)
        self.lines[element] = self.expat.CurrentLineNumber
        return element

    def end(self, tag: str, /) -> Element:
        return super().end(_plain(tag))


def _plain(tag: str) -> str:
    return tag.rpartition("}")[2].lower()


def read_xml(text: str) -> tuple[Element, dict[Element, int]]:
    """Returns the root of the XML in `text`, with names in lower case, and each element's line.

    Raises `SpecError` if it is broken or declares entities. It knows HTML's, and fetches nothing.

    >>> dlx.read_xml("<Grid>&copy;</Grid>")[0].tag
    'grid'
    """
    if len(text) > MAX_CHARACTERS:
        raise SpecError(f"the XML is longer than the limit of {MAX_CHARACTERS:,} characters")
    xml = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(xml))
    builder = _Numbering()
    parser = DefusedXMLParser(target=builder, encoding="utf-8")
    builder.expat = parser.parser
    try:
        parser.feed(_ENTITY.sub(_spelt_out, xml).encode(errors="replace"))
        root = parser.close()
    except ParseError as error:
        cause = f"the XML is broken: {ErrorString(error.code)}"
        raise SpecError(cause, error.position[0] + skipped) from None
    except DefusedXmlException:
        line = builder.expat.CurrentLineNumber + skipped
        raise SpecError("the XML declares entities", line, mend="write their text out") from None
    return root, {element: line + skipped for element, line in builder.lines.items()}


def _spelt_out(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(char)};" for char in html5.get(entity[1], "")) or entity[0]
