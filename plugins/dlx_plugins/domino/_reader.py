"""From a domino spec to its regions, given pips and sums."""

import re
import string
from itertools import chain, count

import dlx
from dlx import shapes

Point = tuple[int, ...]

SET_OF_CELLS = {(highest + 1) * (highest + 2): highest for highest in range(10)}

_ENGLISH = {
    "равные": "equal",
    "поровну": "equal",
    "нет": "none",
    "части": "parts",
    "буквы": "letters",
}
_SUM = r"([^\s0-9,;])\s*[:=]?\s*([0-9]{1,9})[\s,;]*"


def pips_of(cells: int) -> int:
    """Of the whole set that has so many cells, or 0 if none has."""
    return cells * SET_OF_CELLS.get(cells, 0) // 2


def read_layout(spec: dlx.Spec) -> tuple[dict[Point, str], dict[Point, int], dict[str, int], bool]:
    """The fields of a `Domino`."""
    grid = _as_regions(spec.grid())
    lines = [line.number for line in spec.body if line.text]
    regions: dict[Point, str] = {}
    given: dict[Point, int] = {}
    for row, marks in enumerate(grid):
        for column, mark in enumerate(marks):
            if mark != ".":
                if not (match := re.fullmatch("([^0-9.])?([0-9])?", mark)):
                    mend = "give a cell one character, or a region and its pips as in A5"
                    raise dlx.SpecError(f"{mark[:40]!r} is not a cell", lines[row], mend=mend)
                regions[row, column] = match[1] or ""
                if match[2]:
                    given[row, column] = int(match[2])
    if not regions:
        raise dlx.SpecError("the figure is empty", lines[0], mend="draw its cells as letters")
    highest = SET_OF_CELLS.get(len(regions), 9)
    for (row, _), pips in given.items():
        if pips > highest:
            cause = f"{len(regions)} cells take the double-{highest} set, which has no {pips}"
            raise dlx.SpecError(cause, lines[row])
    setting = _english(spec.get("sums", "equal"))
    if _goes_by_parts(spec):
        regions = _lettered_parts(regions)
    _adopt_digits(regions, lines, must=setting != "none")
    sums = _sums(setting, spec.line_of("sums"), regions)
    if sums and "regions" not in spec and len(regions) in SET_OF_CELLS:
        _warn_of_scattered_regions(spec, regions, lines)
    return regions, given, sums, setting == "equal"


def _english(value: str) -> str:
    """A keyword in lower case. Anything else stays as it is, since regions' names have case."""
    word = _ENGLISH.get(value.lower(), value.lower())
    return word if word in _ENGLISH.values() else value


def _goes_by_parts(spec: dlx.Spec) -> bool:
    setting = _english(spec.get("regions", "letters"))
    if setting not in ("letters", "parts"):
        cause = f"regions must be letters or parts, not {setting[:40]!r}"
        raise dlx.SpecError(cause, spec.line_of("regions"))
    return setting == "parts"


def _lettered_parts(regions: dict[Point, str]) -> dict[Point, str]:
    """A, B, C and so on, from left to right."""
    parts = sorted(shapes.parts(regions), key=lambda part: min(cell[::-1] for cell in part))
    letters = string.ascii_uppercase + string.ascii_lowercase
    names = chain(letters, map("#{}".format, count(len(letters) + 1)))
    return regions | {cell: name for part, name in zip(parts, names, strict=False) for cell in part}


def _warn_of_scattered_regions(spec: dlx.Spec, regions: dict[Point, str], lines: list[int]) -> None:
    """One mark for a whole word, or a letter that occurs twice, makes one sum of several."""
    parts = shapes.parts(regions)
    for name in dict.fromkeys(regions.values()):
        own = [part for part in parts if any(regions[cell] == name for cell in part)]
        if len(own) > 1:
            cause = f"{len(own)} separate parts are one region, with one sum"
            choice = "`regions: parts` to make each its own, or `regions: letters` if that is meant"
            spec.warn(f"{cause}; add {choice}", lines[own[0][0][0]])
            return


def _as_regions(grid: list[list[str]]) -> list[list[str]]:
    """No set above double-1 can show only 0 and 1, so such a grid draws a figure, not pips."""
    marks = [mark for row in grid for mark in row]
    if set(marks) <= {"0", "1"} and len(marks) > 6:
        return [["#" if mark == "1" else "." for mark in row] for row in grid]
    return grid


def _adopt_digits(regions: dict[Point, str], lines: list[int], must: bool) -> None:
    """Give each patch of bare digits to the one region that it touches, or the only one."""
    names = set(regions.values()) - {""}
    for patch in shapes.parts(cell for cell, region in regions.items() if not region):
        around = [beside for cell in patch for beside in shapes.SQUARE.neighbours(cell)]
        owners = {regions.get(cell, "") for cell in around} - {""} or names or {"#"}
        if len(owners) > 1 and must:
            (row, column), rivals = patch[0], " or ".join(sorted(owners)[:9])
            cause = f"the digit in column {column + 1} could belong to {rivals}"
            mend = f"part the cells by spaces and write its region first, as in {min(owners)}5"
            raise dlx.SpecError(cause, lines[row], mend=mend)
        regions.update(dict.fromkeys(patch, owners.pop() if len(owners) == 1 else "?"))


def _sums(text: str, line: int | None, regions: dict[Point, str]) -> dict[str, int]:
    names = dict.fromkeys(regions.values())
    if text == "none":
        return {}
    if text == "equal":
        return dict.fromkeys(names, pips_of(len(regions)) // len(names))
    if re.fullmatch("[0-9]{1,9}", text):
        return dict.fromkeys(names, int(text))
    if not text or re.sub(_SUM, "", " ".join(text.split())):
        mend = "give `equal`, `none`, one number for all, or sums such as A=10 B=14"
        raise dlx.SpecError(f"cannot read the sums {text[:40]!r}", line, mend=mend)
    sums: dict[str, int] = {}
    for region, total in re.findall(_SUM, text):
        if region not in names:
            mend = f"the grid has {' '.join(list(names)[:40])}"
            raise dlx.SpecError(f"there is no region {region!r}", line, mend=mend)
        if region in sums:
            raise dlx.SpecError(f"region {region!r} has two sums", line, mend="keep one")
        sums[region] = int(total)
    return sums
