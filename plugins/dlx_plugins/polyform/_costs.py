"""What pieces cost: as given, or so that the cheapest packing covers the most."""

import re
from dataclasses import replace

import dlx
from dlx import shapes
from dlx_plugins.polyform._synonyms import usual

_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{1,30})?")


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
