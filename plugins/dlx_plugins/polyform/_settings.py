"""A polyform spec's settings: its pieces, grid, figure, colours and costs."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import dlx
from dlx import shapes
from dlx_plugins.polyform._synonyms import synonyms, usual

_NAMED = {name: color for name, color in synonyms("color").items() if name.isascii()}

_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{1,30})?")

Grids = Mapping[str, shapes.Lattice]

Copies = tuple[int, int | None]

_COPIES = r"any|любое|любые|([0-9]{1,9})(?:\s*(\+)|\s*(?:[-–]|\.\.)\s*([0-9]{1,9}))?"
_ENTRY = re.compile(
    rf"(?:(?P<copies>{_COPIES})\s*[x×х*]?\s+)?"
    r"(?P<side>(?:one[- ]sided|односторонние)\s+)?(?P<set>\S+)(?P<picks>.*)",
    re.IGNORECASE,
)
_PLURALS = {"omino": "ominoes", "amond": "amonds", "hex": "hexes", "cube": "cubes"}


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


def covers_most(spec: dlx.Spec) -> bool:
    if (word := usual("cover", spec.get("cover", "all"))) not in ("most", "all"):
        raise dlx.SpecError("cover must be most or all", spec.line_of("cover"))
    return word == "most"


def read_cost(text: str, line: int | None) -> float:
    if not (match := _NUMBER.fullmatch(text.replace("−", "-"))):
        raise dlx.SpecError(f"{text[:40]!r} is no cost", line, mend="give a number, such as -2.5")
    return float(match[0]) if match[1] else int(match[0])


def with_costs(spec: dlx.Spec, pieces: list[shapes.Piece]) -> list[shapes.Piece]:
    costs = _listed_costs(spec, pieces)
    pieces = [replace(piece, cost=costs.get(piece.name, piece.cost)) for piece in pieces]
    if not covers_most(spec):
        return pieces
    if any(piece.cost for piece in pieces):
        mend = "keep one; with `optional: all`, a negative cost is what a piece is worth"
        raise dlx.SpecError("there are costs, and `cover: most`", spec.line_of("cover"), mend=mend)
    return [replace(p, copies=_at_most(*p.copies), cost=-len(p.cells)) for p in pieces]


def _at_most(low: int, high: int | None) -> tuple[int, int | None]:
    return 0 if low == high else low, high


def _listed_costs(spec: dlx.Spec, pieces: list[shapes.Piece]) -> dict[str, float]:
    names, line, costs = [piece.name for piece in pieces], spec.line_of("costs"), {}
    mend = f"write NAME=COST, with names from {' '.join(names[:40])}"
    for entry in re.sub(r"\s*=\s*", "=", spec.get("costs", "")).split():
        name, _, number = entry.rstrip(",;").rpartition("=")
        if not name:
            raise dlx.SpecError(f"{entry[:40]!r} names no piece", line, mend=mend)
        if name not in names:
            raise dlx.SpecError(f"there is no piece called {name!r}", line, mend=mend)
        if name in costs or pieces[names.index(name)].cost:
            raise dlx.SpecError(f"the cost of {name!r} is given twice", line, mend="keep one")
        costs[name] = read_cost(number, line)
    return costs


def read_grid(spec: dlx.Spec, grids: Grids, named: Sequence[shapes.Piece]) -> shapes.Lattice | None:
    """As set, or else that of the named pieces. None leaves squares or cubes to the drawings."""
    if "grid" not in spec:
        own = (piece.lattice for piece in named)
        return next((each for each in own if each not in (shapes.SQUARE, shapes.CUBE)), None)
    word = spec.get("grid").lower()
    for name, grid in grids.items():
        if word in (name, f"{name}s") or usual("grid", word) == name:
            return grid
    mend = f"choose from {', '.join(grids)}"
    raise dlx.SpecError(f"there is no grid called {word[:40]!r}", spec.line_of("grid"), mend=mend)


def sized_figure(spec: dlx.Spec, grid: shapes.Lattice | None) -> dlx.Figure | None:
    if "box" in spec and "figure" in spec:
        raise dlx.SpecError("the figure is given twice", spec.line_of("figure"), mend="keep one")
    if "box" in spec:
        name, sides = "box", spec.size("box", 2, 3)
    elif "figure" in spec:
        name, sides = _named_figure(spec)
    else:
        return None
    is_solid = len(sides) == 3 or name == "pyramid"
    grid = grid or (shapes.CUBE if is_solid else shapes.SQUARE)
    try:
        cells = shapes.figure(name, sides, grid)
    except ValueError as error:
        raise dlx.SpecError(str(error), spec.line_of("box") or spec.line_of("figure")) from None
    size = tuple(max(values) + 1 for values in zip(*cells, strict=True)) if name != "box" else sides
    return dlx.Figure(cells, (1, 1, *size)[-grid.dimensions :], grid)


def _named_figure(spec: dlx.Spec) -> tuple[str, tuple[int, ...]]:
    name, _, sides = re.sub(r"\s+", " ", spec.get("figure").lower()).partition(" ")
    try:
        return usual("figure", name), dlx.Spec(f"size: {sides}").size("size", 1, 2, 3, 4)
    except dlx.SpecError:
        cause = "figure must be a name and its sides, such as `hexagon 3` or `parallelogram 4x9`"
        raise dlx.SpecError(cause, spec.line_of("figure")) from None


def read_copies(text: str, line: int | None) -> Copies:
    match = re.fullmatch(_COPIES, text, re.IGNORECASE)
    if match is None or (match[3] and int(match[3]) < int(match[1])):
        mend = "give a number, a range such as 0-2 or 1+, or `any`"
        raise dlx.SpecError(f"{text[:40]!r} is no number of copies", line, mend=mend)
    if match[1] is None:
        return 0, None
    return int(match[1]), None if match[2] else int(match[3] or match[1])


def named_pieces(text: str, line: int | None, copies: Copies) -> list[shapes.Piece]:
    """Where two sets use one name, as for I, each piece gets its size after it: I4 and I5."""
    entries = filter(None, map(str.strip, re.split("[,;]", text)))
    listed = [pair for entry in entries for pair in _entry(entry, line, copies)]
    uses = Counter(piece.name for _, piece in listed)
    pieces = [replace(p, name=_sized(p, of)) if uses[p.name] > 1 else p for of, p in listed]
    grids = Counter(name for name, _ in {(piece.name, piece.lattice) for piece in pieces})
    pieces = [replace(p, name=_with_grid(p)) if grids[p.name] > 1 else p for p in pieces]
    for name, count in Counter(piece.name for piece in pieces).items():
        if count > 1:
            mend = "list it once, with the number of copies before it"
            raise dlx.SpecError(f"the piece {name} is listed twice", line, mend=mend)
    return pieces


def _sized(piece: shapes.Piece, set_name: str) -> str:
    if set_name == "soma":
        return f"{piece.name}s"
    return f"{piece.name}{'.' if piece.name[0].isdigit() else ''}{len(piece.cells)}"


def _with_grid(piece: shapes.Piece) -> str:
    """The square and the hexagonal O4, which can both be of balls, are O4 and O4h."""
    grid = piece.lattice or shapes.SQUARE
    return piece.name if grid == shapes.SQUARE else piece.name + grid.name[0]


def _entry(text: str, line: int | None, copies: Copies) -> list[tuple[str, shapes.Piece]]:
    """Each piece, after the name of its set."""
    match = _ENTRY.fullmatch(" ".join(text.split()))
    assert match is not None  # the pattern takes any words
    name = re.sub(f"({'|'.join(_PLURALS)})e?s?$", lambda m: _PLURALS[m[1]], match["set"].lower())
    name = usual("pieces", name)
    known = [each for each in shapes.SET_NAMES if each != "soma" or not match["side"]]
    if name not in known:
        near = difflib.get_close_matches(name, known, n=1)
        mend = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"
        raise dlx.SpecError(f"there is no set of pieces called {text[:40]!r}", line, mend=mend)
    pieces = {p.name: p for p in shapes.piece_set(f"one-sided {name}" if match["side"] else name)}
    picks = match["picks"].upper().split() or list(pieces)
    if name in ("tetrominoes", "tetracubes"):
        pieces |= {"J": _mirrored(pieces["L"], "J"), "Z": _mirrored(pieces["S"], "Z")}
    for pick in picks:
        if pick not in pieces:
            names = list(pieces)
            choice = " ".join(names) if len(names) <= 20 else f"{names[0]} to {names[-1]}"
            cause = f"there is no piece {pick[:40]!r} among the {name}"
            raise dlx.SpecError(cause, line, mend=f"choose from {choice}, or part sets by commas")
    copies = read_copies(match["copies"], line) if match["copies"] else copies
    return [(name, replace(pieces[pick], copies=copies)) for pick in picks]


def _mirrored(piece: shapes.Piece, name: str) -> shapes.Piece:
    right = max(cell[-1] for cell in piece.cells)
    return replace(piece, name=name, cells=[(*at[:-1], right - at[-1]) for at in piece.cells])
