"""Domino words: the first layout from dlx, beside OR-Tools CP-SAT with one worker."""

import argparse
from functools import partial
from itertools import product, zip_longest

from measuring import heading, machine, row, timed
from ortools.sat.python import cp_model

import dlx
from dlx_plugins.domino import Domino

# Each letter's rows, parted by spaces.
FONT = {
    "И": "#....# #....# #..### #.##.# ###..# #....#",
    "Г": "### #.. #.. #.. #.. #..",
    "Р": "#### #..# #..# #### #... #...",
    "А": "#### #..# #..# #### #..# #..#",
    "О": "#### #..# #..# #..# #..# ####",
    "П": "#### #..# #..# #..# #..# #..#",
    "С": "#### #... #... #... #... ####",
    "Н": "#..# #..# #### #..# #..# #..#",
    "Е": "#### #... ###. #... #... ####",
    "У": "#..# #..# #### ...# ...# ####",
    "Ч": "#..# #..# #..# #### ...# ...#",
    "Ь": "#... #... #### #..# #..# ####",
}
WORDS = ["ИГРА", "ПЕНЬ", "СЕНО", "НОЧЬ", "СПОР", "ОПУС", "СЕРА", "СНОП"]
TIME_CAP = 20


def spec_of(word: str) -> str:
    letters = [FONT[letter].replace("#", "ABCDEFG"[k]).split() for k, letter in enumerate(word)]
    return "\n".join("..".join(rows) for rows in zip_longest(*letters))


def solve_with_dlx(spec: str) -> bool | None:
    try:
        puzzle = Domino.parse(dlx.Spec(spec))
        return dlx.solve(puzzle, threads=1, timeout=TIME_CAP) is not None
    except dlx.Stopped:
        return None


def solve_with_cp_sat(spec: str) -> bool | None:
    """A number for each cell, and a Boolean for each way to lay each tile."""
    regions = {
        (r, c): mark
        for r, line in enumerate(spec.split())
        for c, mark in enumerate(line)
        if mark != "."
    }
    pairs = [(a, b) for a in regions for b in [(a[0] + 1, a[1]), (a[0], a[1] + 1)] if b in regions]
    model = cp_model.CpModel()
    pips = {cell: model.new_int_var(0, 6, "") for cell in regions}
    joined = {pair: model.new_bool_var("") for pair in pairs}
    ways = {(low, high): [] for low in range(7) for high in range(low, 7)}
    for (a, b), is_tile in joined.items():
        model.add(pips[a] == pips[b]).only_enforce_if(~is_tile)
        here = []
        for x, y in product(range(7), repeat=2):
            here.append(laid := model.new_bool_var(""))
            ways[min(x, y), max(x, y)].append(laid)
            model.add(pips[a] == x).only_enforce_if(laid)
            model.add(pips[b] == y).only_enforce_if(laid)
        model.add(sum(here) == is_tile)
    for choices in ways.values():
        model.add_exactly_one(choices)
    for cell in regions:
        model.add_exactly_one(is_tile for pair, is_tile in joined.items() if cell in pair)
    names = set(regions.values())
    for name in sorted(names):
        model.add(sum(pips[cell] for cell in regions if regions[cell] == name) == 168 // len(names))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, TIME_CAP
    verdicts = {cp_model.OPTIMAL: True, cp_model.FEASIBLE: True, cp_model.INFEASIBLE: False}
    return verdicts.get(solver.solve(model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words", nargs="*", default=WORDS, help=f"of 56 cells, from {''.join(FONT)}"
    )
    print(machine())
    solve_with_dlx(spec_of(WORDS[0]))
    heading("Word", "Solvable", "dlx", "CP-SAT", "CP-SAT / dlx")
    for word in parser.parse_args().words:
        ours, theirs = (
            timed(partial(f, spec_of(word))) for f in (solve_with_dlx, solve_with_cp_sat)
        )
        if {ours.result, theirs.result} == {True, False}:
            raise SystemExit(f"{word}: the solvers disagree")
        row(
            word,
            "yes" if ours.result or theirs.result else "no",
            ours,
            theirs,
            theirs.seconds / ours.seconds,
        )


if __name__ == "__main__":
    main()
