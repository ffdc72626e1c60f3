"""A game that gnonograms has saved: the same clues, among sections of its own."""

import re
from collections.abc import Sequence

from dlx import Line

_HEADING = re.compile(r"\[([a-z ]+)\]")
_KEYS = {"description": ("title", "by"), "license": ("license",), "dimensions": ("height", "width")}
_SOLUTION_MARKS = str.maketrans("12", "01")


def as_non(lines: Sequence[Line]) -> Sequence[Line]:
    """The player's moves may be wrong, so they are left out. Any other file is left as it is."""
    if not {"[dimensions]", "[row clues]"} <= {line.text.lower() for line in lines}:
        return lines
    kept, section, start = [], "", 0
    for index, (number, text) in enumerate(lines):
        if heading := _HEADING.fullmatch(text.lower()):
            section, start = heading[1], index + 1
        if section.endswith(" clues"):
            kept.append(Line(number, text))
        elif section.startswith("solution") and "0" not in text:  # 0 is an unknown cell
            kept.append(Line(number, "goal" if heading else text.translate(_SOLUTION_MARKS)))
        elif 0 <= index - start < len(keys := _KEYS.get(section, ())):
            kept.append(Line(number, f"{keys[index - start]} {text}"))
    return kept
