"""The `pieces:` setting, and numbers of copies."""

import difflib
import re
from collections import Counter
from dataclasses import replace

import dlx
from dlx import shapes
from dlx_plugins.polyform._synonyms import usual

Copies = tuple[int, int | None]

_COPIES = r"any|любое|любые|([0-9]{1,9})(?:\s*(\+)|\s*(?:[-–]|\.\.)\s*([0-9]{1,9}))?"
_ENTRY = re.compile(
    rf"(?:(?P<copies>{_COPIES})\s*[x×х*]?\s+)?"
    r"(?P<side>(?:one[- ]sided|односторонние)\s+)?(?P<set>\S+)(?P<picks>.*)",
    re.IGNORECASE,
)
_PLURALS = {"omino": "ominoes", "amond": "amonds", "hex": "hexes", "cube": "cubes"}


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
