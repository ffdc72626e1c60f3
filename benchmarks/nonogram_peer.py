"""The peer for nonograms: an order encoding of block starts, solved by CaDiCaL.

It shares nothing with dlx's own hand-over but the reader of the clues. The encoding is the compact
one, with no variables for "this block covers this cell", and CaDiCaL runs uninterrupted.
"""

import multiprocessing
import time
from collections.abc import Iterator
from itertools import combinations, count
from multiprocessing.connection import Connection
from typing import NamedTuple

from pysat.solvers import Cadical195

from dlx_plugins.nonogram._clues import Clue, Clues, packed_starts

TRUE = 1


class Run(NamedTuple):
    solutions: int | None  # None if the time ran out
    seconds: float
    encoding_seconds: float = 0.0  # the part of `seconds` that went into writing clauses


def run(clues: Clues, wanted: int, timeout: float) -> Run:
    """Look for `wanted` solutions in a process of its own, since CaDiCaL has no timeout."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_solve, args=(clues, wanted, sender))
    process.start()
    try:
        receiver.recv()  # the clock starts once the process is warm
        return receiver.recv() if receiver.poll(timeout) else Run(None, timeout)
    finally:
        process.kill()
        process.join()


def _solve(clues: Clues, wanted: int, sender: Connection) -> None:
    with Cadical195(bootstrap_with=[[TRUE]]) as warm_up:
        warm_up.solve()
    sender.send(None)
    start = time.process_time()
    solver, fresh, colors = Cadical195(), count(TRUE + 1), len(clues.palette)
    solver.add_clause([TRUE])
    cells = []  # by cell and colour, a literal
    for _ in range(clues.height * clues.width):
        literals = [next(fresh) for _ in range(colors if colors > 2 else 1)]
        cells.append(literals if colors > 2 else [-literals[0], literals[0]])
        if colors > 2:
            solver.append_formula([literals, *([-a, -b] for a, b in combinations(literals, 2))])
    for clue, line in clues.lines():
        for clause in _clauses(clue, [cells[cell] for cell in line], fresh):
            if TRUE not in clause:
                solver.add_clause(clause)
    encoded, found = time.process_time(), 0
    while found < wanted and solver.solve():
        found += 1
        holds = set(solver.get_model())
        solver.add_clause([-literal for cell in cells for literal in cell[1:] if literal in holds])
    sender.send(Run(found, time.process_time() - start, encoded - start))


def _clauses(clue: Clue, cells: list[list[int]], fresh: Iterator[int]) -> Iterator[list[int]]:
    """`begun[at]` says that a block starts at that cell or before it; `ended[at]`, before it."""
    size, starts = len(cells), packed_starts(clue)
    slack = size - starts[-1]
    ended, front = [TRUE] * size, 0
    for (length, color), first in zip(clue, starts, strict=False):
        begun = [-TRUE] * first + [next(fresh) for _ in range(slack)] + [TRUE] * size
        for at in range(first, first + slack):
            yield [-begun[at], begun[at + 1]]
            yield [-begun[at], ended[at - (first - front)]]
        for at in range(front, first + slack):
            yield [-ended[at], begun[at], cells[at][0]]
        ended, front = [-TRUE] * length + begun, first + length
        for at in range(first, front + slack):
            yield [-begun[at], ended[at], cells[at][color]]
    for at in range(front, size):
        yield [-ended[at], cells[at][0]]
