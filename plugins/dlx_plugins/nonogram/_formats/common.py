"""What the readers of text share: words, clues and runs of lines."""

import re
from collections.abc import Sequence

from dlx import Line, SpecError
from dlx_plugins.nonogram._clues import MAX_COLORS, MAX_SIDE, Block, Clue

_LIMITS = {
    "blocks": MAX_SIDE,
    "colours": MAX_COLORS,
    "declared colours": 1000,  # a file may have a large palette, and use little of it
    "puzzles": 10_000,
    "lines in a puzzle": 20_000,
    "characters in a grid": 4 * MAX_SIDE**2,  # room for the largest, with its cells parted
    "characters of JSON": 16 << 20,
    "bytes": 128 << 20,  # of a picture
}
MAX_WORDS = 2 * MAX_SIDE  # a line is split no further, being too long for a clue already

_SEPARATORS = re.compile(r"[\s,;]+")
_BLOCK = re.compile(r"([0-9]{1,9})([^\d\x00-\x1f\x7f-\x9f]?)")
_ENCLOSED = re.compile(r"^[\[(]([^][()]*)[\])][\s,;]*$")
_REMARK = re.compile("#|(?<![0-9:])//")
TIMES = re.compile(r"(?<=[0-9])\s*(?:[x×х*]|на|by)\s*(?=[0-9])", re.IGNORECASE)


def quoted(text: str) -> str:
    """A user's text for a message: short, and with control characters spelt out."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 9


def is_comment(text: str) -> bool:
    return text.startswith(("#", "//"))


def without_remark(text: str) -> str:
    return _REMARK.split(text, maxsplit=1)[0]


def fields(text: str) -> list[str]:
    """A line's words, without a remark, brackets around them, or a spreadsheet's quotes."""
    return words(_ENCLOSED.sub(r"\1", without_remark(text)).replace('"', " "))


def words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text, maxsplit=MAX_WORDS) if word]


def side(text: str, name: str, line: int | None) -> int:
    if is_number(text) and 1 <= int(text) <= MAX_SIDE:
        return int(text)
    raise SpecError(f"the {name} must be a number from 1 to {MAX_SIDE:,}, not {quoted(text)}", line)


def clue(line: Line) -> Clue:
    """The lengths of black blocks."""
    return tuple(Block(n) for n, _ in signed(fields(line.text), line.number, has_signs=False))


def signed(words: Sequence[str], line: int, has_signs: bool = True) -> list[tuple[int, str]]:
    """Each block's length, and the sign of its colour, which is 1 where it has none."""
    limit("blocks", len(words), line)
    blocks = []
    for word in words:
        if not (match := _BLOCK.fullmatch(word)) or (match[2] and not has_signs):
            mend = "write whole numbers parted by commas or spaces, and 0 for an empty line"
            raise SpecError(f"{quoted(word)} is not a block length", line, mend=mend)
        if length := int(match[1]):
            blocks.append((length, match[2] or "1"))
    return blocks


def not_a_heading(line: Line) -> SpecError:
    cause = f"{quoted(line.text)} is neither a clue nor `rows` or `columns`"
    return SpecError(cause, line.number, mend="mend it, or start a comment with #")


def limit(unit: str, count: int, line: int | None = None) -> None:
    if count > _LIMITS[unit]:
        raise SpecError(f"this is past the limit of {_LIMITS[unit]:,} {unit}", line)


def require_side(count: int, name: str, line: int | None) -> None:
    if not 1 <= count <= MAX_SIDE:
        raise SpecError(f"there must be 1 to {MAX_SIDE:,} {name}, not {count:,}", line)


def trimmed(lines: Sequence[Line]) -> list[Line]:
    """Without the blank lines at either end."""
    filled = [index for index, line in enumerate(lines) if line.text]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def fitted(lines: Sequence[Line], count: int, name: str, start: int | None) -> list[Line]:
    """One line for each of so many rows or columns.

    A blank line is an empty clue only where the count calls for it, and leaves no doubt which.
    """
    filled, inner = [line for line in lines if line.text], trimmed(lines)
    if len(filled) == count:
        return filled
    if len(inner) == count:
        return inner
    if count <= len(lines) and not any(line.text for line in lines[count:]):
        return list(lines[:count])
    cause = f"there should be {count} {name}, but there are clues for {len(filled)}"
    if len(inner) > len(filled):
        cause += f" and {len(lines) - len(filled)} blank lines"
    raise SpecError(cause, start, mend="give each one a line, with 0 for an empty one")
