"""A puzzle as a `.non` file or as webpbn XML. Both read back as the same puzzle."""

import html
import re
from collections.abc import Sequence

from dlx import SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Clues, Entry

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\ufffe\uffff]")


def non(entry: Entry) -> str:
    clues, out = entry.clues, []
    signs = _signs(clues)
    for key, text in ("title", entry.title), ("by", entry.author), ("copyright", entry.rights):
        if text:
            out.append(f'{key} "{_escaped(text)}"')
    for sign, color in zip(signs, clues.palette, strict=True):
        if (sign, color.rgb) not in (("0", WHITE.rgb), ("1", BLACK.rgb)):
            out.append(f"color {sign} {color.rgb}")
    out += [f"width {clues.width}", f"height {clues.height}"]
    for name, lines in ("rows", clues.rows), ("columns", clues.columns):
        out += ["", name]
        for clue in lines:
            out.append(",".join(f"{n}{signs[color].strip('1')}" for n, color in clue) or "0")
    if entry.goal:
        out += ["", f'goal "{entry.goal.decode().translate(signs)}"']
    if clues.givens:
        cells = _given_cells(clues, signs)
        if any(len(cell) != 1 for cell in cells):
            cause = "a .non file cannot give a cell a choice of colours, or one that no clue has"
            raise SpecError(cause, mend="write an .xml file")
        out += ["", f'saved "{"".join(cells)}"']
    return "\n".join([*out, ""])


def _signs(clues: Clues) -> str:
    """Other programs take a length without a letter for black, so a lone other shade gets one."""
    if len(clues.palette) == 2 and clues.palette[1].rgb != BLACK.rgb:
        return "0a"
    return clues.letters.replace(WHITE.letter, "0").replace(BLACK.letter, "1")


def xml(entry: Entry) -> str:
    clues = entry.clues
    plain = {(color.letter, color.rgb): color.name for color in (WHITE, BLACK)}
    names = [plain.get((it.letter, it.rgb), f"color{n}") for n, it in enumerate(clues.palette)]
    tags = ["<count>" if n == 1 else f'<count color="{name}">' for n, name in enumerate(names)]
    out = ['<?xml version="1.0" encoding="UTF-8"?>', "<puzzleset>"]
    out.append(f'<puzzle type="grid" backgroundcolor="{names[0]}" defaultcolor="{names[1]}">')
    for tag, text in ("title", entry.title), ("author", entry.author), ("copyright", entry.rights):
        if text:
            out.append(f"<{tag}>{_escaped(text)}</{tag}>")
    for name, color in zip(names, clues.palette, strict=True):
        out.append(f'<color name="{name}" char="{color.letter}">{color.rgb[1:]}</color>')
    for kind, lines in ("columns", clues.columns), ("rows", clues.rows):
        counts = ("".join(f"{tags[color]}{n}</count>" for n, color in clue) for clue in lines)
        out += [f'<clues type="{kind}">', *(f"<line>{it}</line>" for it in counts), "</clues>"]
    if entry.goal:
        out += _image("goal", entry.goal.decode().translate(clues.letters), clues.width)
    if clues.givens:
        out += _image("saved", _given_cells(clues, clues.letters), clues.width)
    return "\n".join([*out, "</puzzle>", "</puzzleset>", ""])


def _image(kind: str, cells: Sequence[str], width: int) -> list[str]:
    rows = (f"|{''.join(cells[at : at + width])}|" for at in range(0, len(cells), width))
    return [f'<solution type="{kind}"><image>', *rows, "</image></solution>"]


def _given_cells(clues: Clues, signs: str) -> list[str]:
    """For each cell `?`, its colour's sign, or in brackets those that it may have."""
    cells = ["?"] * (clues.height * clues.width)
    for given in clues.givens:
        choice = "".join(sign for color, sign in enumerate(signs) if given.allows(color))
        cells[given.cell] = choice if len(choice) == 1 else f"[{choice}]"
    return cells


def _escaped(text: str) -> str:
    return html.escape(_CONTROLS.sub(" ", text)).replace("&#x27;", "'").replace("\\", "&#92;")
