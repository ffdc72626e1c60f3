"""Huge counts of tilings: on one thread and on two, by cost, and beside a peer's program."""

import argparse
import resource
from functools import partial

import peers
from entrants import existing_folder, warm_up
from families.packings import strip
from measuring import figure, heading, machine, row, timed

import dlx

TILINGS = {
    "Dominoes 20×20": (20, 20, 2, 2),
    "Monomers and dominoes 18×18": (18, 18, 1, 2),
    "Trominoes 12×12": (12, 12, 3, 3),
    "Tetrominoes 10×10": (10, 10, 4, 4),
}
CAP = 60.0  # seconds for a peer


def count(text: str, threads: int) -> int:
    return dlx.count(dlx.ExactCover.from_dlx(text), threads=threads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=existing_folder, metavar="FOLDER", help="as for race.py")
    folder = parser.parse_args().peers
    print(machine())
    warm_up(["auto"])
    heading("Tilings", "1 thread", "2 threads", "Gain", "Best peer", "dlx / peer")
    for name, sizes in TILINGS.items():
        text, programs = strip(*sizes).text(), peers.programs_in(folder) if folder else []
        one, two = (timed(partial(count, text, threads), 4).seconds for threads in (1, 2))
        theirs = [peers.count_with_program(program, text, CAP) for program in programs]
        best = min((timing.seconds for timing in theirs if timing), default=None)
        row(name, one, two, one / two, best or "-", one / best if best else "-")
    board = strip(12, 12, 2, 2).for_dlx()
    for cell in board.primary:
        board.add([cell], cost=1)
    by_cost = timed(partial(dlx.count_by_cost, board, threads=1)).seconds
    print(f"\nMonomers and dominoes on 12×12, by the monomers: {figure(by_cost)} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB on Linux")


if __name__ == "__main__":
    main()
