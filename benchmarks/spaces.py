"""Plain state spaces beside compiled ones, on sliding tiles and on peg solitaire.

python benchmarks/spaces.py          the same searches in both forms
python benchmarks/spaces.py korf     Korf's first 15-puzzle, with the process's peak memory
"""

import random
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import dlx
from dlx.jit import trailing_zeros
from dlx.space import Compiled

KORF_1 = 14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3
GOAL = bytes(range(16))

APART = [[abs(a // 4 - b // 4) + abs(a % 4 - b % 4) for b in range(16)] for a in range(16)]
DISTANCE = [[0, *row[1:]] for row in APART]  # by place and tile; the gap's does not count
NEAR = [[other for other in range(16) if row[other] == 1] for row in APART]
SWAP = [bytes.maketrans(bytes([0, tile]), bytes([tile, 0])) for tile in range(16)]


class BlindTiles:
    """As quick as plain Python gets: a board is bytes, and all else is in tables."""

    def __init__(self, start: bytes):
        self.start = start

    def moves(self, board: bytes) -> list[tuple[int, bytes]]:
        return [(at, board.translate(SWAP[board[at]])) for at in NEAR[board.index(0)]]

    def is_goal(self, board: bytes) -> bool:
        return board == GOAL


class Tiles(BlindTiles):
    def heuristic(self, board: bytes) -> int:
        return sum(map(list.__getitem__, DISTANCE, board))


# Compiled, a board has four bits a place. Guided, a second word has the gap's place, and above
# that the tiles' total distance from home, which each move changes by one tile's.
DISTANCES = np.array(DISTANCE, np.int8)
NEIGHBOURS = np.array([[*near, -1, -1][:4] for near in NEAR], np.int8)
Board = tuple[int, int]


def slides(state: Board) -> Iterator[tuple[int, Board]]:
    board, gap, distance = state[0], state[1] & 15, state[1] >> 4
    for k in range(4):
        at = NEIGHBOURS[gap, k]
        if at >= 0:
            tile = board >> 4 * at & 15
            after = distance - DISTANCES[at, tile] + DISTANCES[gap, tile]
            yield at, (board ^ tile << 4 * at ^ tile << 4 * gap, after << 4 | at)


def is_home(state: Board) -> bool:
    return state[1] < 16


def distance_left(state: Board) -> int:
    return state[1] >> 4


def blind_slides(board: int) -> Iterator[tuple[int, int]]:
    gap = trailing_zeros(~(board | board >> 1 | board >> 2 | board >> 3) & 0x1111111111111111) >> 2
    for k in range(4):
        at = NEIGHBOURS[gap, k]
        if at >= 0:
            tile = board >> 4 * at & 15
            yield at, board ^ tile << 4 * at ^ tile << 4 * gap


def is_in_order(board: int) -> bool:
    return board == PACKED_GOAL


def packed(board: bytes) -> int:
    return int(np.uint64(sum(tile << 4 * at for at, tile in enumerate(board))).astype(np.int64))


PACKED_GOAL = packed(GOAL)


def compiled_tiles(start: bytes, is_guided: bool) -> Compiled:
    if not is_guided:
        return Compiled(packed(start), blind_slides, is_in_order)
    state = packed(start), Tiles(start).heuristic(start) << 4 | start.index(0)
    return Compiled(state, slides, is_home, distance_left)


def shuffled(moves: int, seed: int) -> bytes:
    boards, choose = [GOAL, GOAL], random.Random(seed).choice
    for _ in range(moves):
        onward = [board for _, board in Tiles(GOAL).moves(boards[-1]) if board != boards[-2]]
        boards.append(choose(onward))
    return boards[-1]


class Pegs:
    """A board of 5 x 5 that cannot be solved, so that every state is searched. A peg is a bit."""

    def __init__(self) -> None:
        lines = [
            [1 << (row + down * k) * 5 + column + right * k for k in range(3)]
            for row in range(5)
            for column in range(5)
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if 0 <= row + 2 * down < 5 and 0 <= column + 2 * right < 5
        ]
        self.jumps = [(number, sum(line), sum(line[:2])) for number, line in enumerate(lines)]
        self.start = (1 << 25) - 1 - (1 << 12)

    def moves(self, pegs: int) -> list[tuple[int, int]]:
        return [(number, pegs ^ line) for number, line, pair in self.jumps if pegs & line == pair]

    def is_goal(self, pegs: int) -> bool:
        return pegs == 1 << 12


def jumps(pegs: int, table: Any) -> Iterator[tuple[int, int]]:
    for at in range(0, len(table), 2):
        if pegs & table[at] == table[at + 1]:
            yield at // 2, pegs ^ table[at]


def is_last_peg(pegs: int, _: Any) -> bool:
    return pegs == 1 << 12


def compiled_pegs(plain: Pegs) -> Compiled:
    table = [mask for _, *masks in plain.jumps for mask in masks]
    return Compiled(plain.start, jumps, is_last_peg, data=table)


def timed(space: Any, engine: str, rounds: int) -> tuple[float, int | None]:
    seconds = []
    for _ in range(rounds):
        started = time.process_time()
        path = dlx.solve(space, engine=engine)
        seconds.append(time.process_time() - started)
    return statistics.median(seconds), path and len(path)


def compare() -> None:
    near, far, pegs = shuffled(18, 1), shuffled(80, 7), Pegs()
    for name, engine, plain, compiled in [
        ("15-puzzle, blind", "bfs", BlindTiles(near), compiled_tiles(near, False)),
        ("Peg solitaire 5x5", "bfs", pegs, compiled_pegs(pegs)),
        ("15-puzzle", "astar", Tiles(far), compiled_tiles(far, True)),
        ("15-puzzle", "ida", Tiles(far), compiled_tiles(far, True)),
    ]:
        (slow, length), (fast, same) = timed(plain, engine, 1), timed(compiled, engine, 15)
        if length != same:
            raise SystemExit(f"{name}: {length} moves, but compiled {same}")
        print(
            f"{name:18} {engine:6} {length} moves: {slow:.2f} s, {fast:.4f} s, {slow / fast:.0f}x"
        )


def korf() -> None:
    seconds, length = timed(compiled_tiles(bytes(KORF_1), True), "ida", 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    print(f"{length} moves in {seconds:.1f} s and {megabytes} MB")


if __name__ == "__main__":
    korf() if sys.argv[1:] == ["korf"] else compare()
