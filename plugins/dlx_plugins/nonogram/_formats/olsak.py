"""Olšák's `.g`: prose, colours below `#d`, and the rows and columns between lines of `:`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Color, Entry
from dlx_plugins.nonogram._formats import common, grids
from dlx_plugins.nonogram._formats.common import quoted

_COLOR = re.compile(r"([^\s2-9,]):.\s*(\S+)\s*(.*)")
_CLUE = re.compile(r"(?:[^\w\s]?[0-9]++\D?+[\s,]*+)*+")
_GLUE = re.compile(r"[<>]{2}(?:\s|$)")
_BACKGROUND, _DEFAULT = "0", "1"  # keys


def recognises(lines: Sequence[Line]) -> bool:
    colons = _marks(lines, ":")
    rows = lines[colons[0] + 1 : colons[1]] if len(colons) > 1 else []
    return any(line.text for line in rows) and all(_CLUE.fullmatch(line.text) for line in rows)


def read(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    colons = _marks(lines, ":")
    if len(colons) < 2:
        mend = "begin the rows, and then the columns, with a line that starts with a colon"
        raise SpecError(f"the {'columns' if colons else 'rows'} are missing", mend=mend)
    prologue = lines[: colons[0]]
    if len(colons) > 3 and (mark := _marks(prologue, "#t")):
        raise SpecError("only grids can be solved, not a triddler", prologue[mark[0]].number)
    marks = _marks(prologue, "#d")
    colors = _colors(prologue[marks[-1] + 1 :]) if marks else {_BACKGROUND: WHITE, _DEFAULT: BLACK}
    groups = [lines[above + 1 : below] for above, below in pairwise([*colons[:4], len(lines)])]
    if len(colons) == 2 and groups[1] and not groups[1][-1].text:
        spec.warn("skipping the last blank lines; close the columns with a colon", lines[-1].number)
        groups[1] = groups[1][: max((n for n, c in enumerate(groups[1], 1) if c.text), default=0)]
    if len(colons) > 2 and (more := common.trimmed(groups[2])) and _CLUE.fullmatch(more[0].text):
        spec.warn("skipping these clues, which follow the end of the columns", more[0].number)
    common.require_side(len(groups[0]), "rows", lines[colons[0]].number)
    common.require_side(len(groups[1]), "columns", lines[colons[1]].number)
    rows, columns = ([_blocks(line, colors) for line in group] for group in groups[:2])
    return [Entry(grids.Draft(rows, columns, colors).clues())]


def _marks(lines: Sequence[Line], start: str) -> list[int]:
    return [index for index, line in enumerate(lines) if line.text[:2].lower().startswith(start)]


def _colors(lines: Sequence[Line]) -> dict[str, Color]:
    """By key, with the background first."""
    colors: dict[str, Color] = {}
    for number, text in lines:
        if match := _COLOR.fullmatch(text):
            key, word, remark = match.groups()
            if _GLUE.match(remark):
                raise SpecError("triangles that are glued to a block are not supported", number)
            if key in colors:
                cause = f"the colour {key!r} is declared twice"
                raise SpecError(cause, number, mend="keep one of the two")
            shade = _shade(word, list(colors.values()), number)
            colors[key] = Color(BLACK.letter if shade == BLACK.rgb else key, quoted(word), shade)
            common.limit("declared colours", len(colors), number)
        elif text and not common.is_comment(text):
            mend = "give a key, a colon, a sign and a shade, as in `r:* red`"
            raise SpecError(f"{quoted(text)} is not a colour", number, mend=mend)
    return {_BACKGROUND: WHITE} | colors


def _shade(word: str, others: Sequence[Color], line: int) -> str:
    """A triangle, `black/orange`, is one more colour. Its first half weighs more."""
    shades = [
        grids.rgb(half, line) if half.startswith("#") else grids.shade_for(half, others)
        for half in re.split(r"[/\\]", word, maxsplit=1)
    ]
    first, second = bytes.fromhex(shades[0][1:]), bytes.fromhex(shades[-1][1:])
    return "#" + bytes((2 * a + b) // 3 for a, b in zip(first, second, strict=True)).hex()


def _blocks(line: Line, colors: dict[str, Color]) -> grids.Blocks:
    words = line.text.replace(",", " ").split(maxsplit=common.MAX_WORDS)
    blocks = common.signed(words, line.number)
    for length, key in blocks:
        if key not in colors:
            word = f"{length}{key}" if key != _DEFAULT else str(length)
            mend = f"declare it below a line #d, as in `{key}:* red`"
            raise SpecError(f"the colour of {quoted(word)} is unknown", line.number, mend=mend)
    return blocks
