"""The `colors:` setting: letters that stand for coloured cells."""

import re
from collections.abc import Collection, Mapping

import dlx
from dlx_plugins.polyform._synonyms import synonyms, usual

_NAMED = {name: color for name, color in synonyms("color").items() if name.isascii()}


def read_colors(spec: dlx.Spec, taken: Collection[str]) -> dict[str, str]:
    """Each letter's colour. The `taken` letters mean something else."""
    line, given = spec.line_of("colors"), dict[str, str]()
    for entry in re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", spec.get("colors", ""))):
        letter, _, word = entry.partition("=")
        color = usual("color", word.lower().replace("ё", "е"))
        if len(letter) != 1 or not letter.isalpha() or not re.fullmatch("(#[0-9a-f]{6})?", color):
            mend = f"write a letter, as in b, b=#102030 or b=NAME, with {', '.join(_NAMED)}"
            raise dlx.SpecError(f"{entry[:40]!r} is no colour", line, mend=mend)
        if letter in taken or letter in given:
            cause = f"the letter {letter} already has a meaning"
            raise dlx.SpecError(cause, line, mend="give this colour another")
        if color and color in given.values():
            raise dlx.SpecError(f"two letters stand for {word}", line, mend="keep one")
        given[letter] = color
    spare = [color for color in dict.fromkeys(_NAMED.values()) if color not in given.values()]
    if len(spare) < [*given.values()].count(""):
        raise dlx.SpecError("so many colours must be given", line, mend="write b=#102030")
    return {letter: color or spare.pop(0) for letter, color in given.items()}


def take_colors(drawing: dlx.Figure, colors: Mapping[str, str]) -> dict[tuple[int, ...], str]:
    """The coloured cells. The names that are left in the drawing are those of pieces."""
    painted = [cell for cell, name in drawing.names.items() if name.text in colors]
    return {cell: colors[drawing.names.pop(cell).text] for cell in painted}
