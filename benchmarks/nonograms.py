"""Nonograms: dlx against an order encoding on CaDiCaL, warm, on one thread, in CPU seconds.

python -m benchmarks.nonograms [random] [drawn] [hard] [large] [memory] [FILE or FOLDER ...]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from pathlib import Path
from random import Random

import dlx
from benchmarks import nonogram_peer
from benchmarks.nonogram_peer import Run
from dlx_plugins.nonogram import Nonogram

Grid = list[list[bool]]
Named = tuple[str, Nonogram]


def noise(random: Random, height: int, width: int, filled: float) -> Grid:
    return [[random.random() < filled for _ in range(width)] for _ in range(height)]


def drawing(random: Random, height: int, width: int, shapes: int) -> Grid:
    """Discs, rings and thin strokes, which stall line logic much as people's pictures do."""
    grid = [[False] * width for _ in range(height)]
    for _ in range(shapes):
        y, x = random.uniform(0, height), random.uniform(0, width)
        if random.random() < 0.5:
            radius, ink = random.uniform(2, min(height, width) / 4), random.random() < 0.8
            hole = random.choice((0, radius - 1.2))
            for row in range(height):
                for column in range(width):
                    if hole <= abs(complex(row - y, column - x)) <= radius:
                        grid[row][column] = ink
        else:
            heading, turn = 1j ** random.uniform(0, 4), 1j ** random.gauss(0, 0.05)
            for _ in range(random.randint(5, max(height, width))):
                if 0 <= y < height and 0 <= x < width:
                    grid[int(y)][int(x)] ^= not grid[int(y)][int(x)] or random.random() < 0.3
                y, x, heading = y + heading.imag, x + heading.real, heading * turn
    return grid


def dominoes(count: int) -> Grid:
    """A staircase of bars: unique, with almost nothing for line logic or probing to hold on to."""
    side = 2 * count + 1
    grid = [[False] * side for _ in range(side)]
    for step in range(count):
        row, column = 2 * step, side - 3 - 2 * step
        for offset in range(3):
            grid[row][column + offset] = True
        grid[row + 1][column + 2] = grid[row + 2][column + 2] = True
    return grid


def spec_of(grid: Grid) -> str:
    def clue(line: list[bool] | tuple[bool, ...]) -> str:
        return " ".join(str(len([*run])) for filled, run in groupby(line) if filled) or "0"

    return "\n".join(["rows", *map(clue, grid), "columns", *map(clue, zip(*grid, strict=True))])


def puzzle_of(grid: Grid) -> Nonogram:
    return Nonogram.parse(dlx.Spec(spec_of(grid)))


def random_grids(seed: int) -> Iterator[Named]:
    random = Random(seed)
    for percent in range(38, 58):
        for copy in "ab":
            yield f"{percent}% {copy}", puzzle_of(noise(random, 25, 25, percent / 100))


def drawn_grids(seed: int) -> Iterator[Named]:
    random = Random(seed)
    for height, width, shapes in (30, 30, 14), (40, 45, 20), (55, 60, 30), (59, 99, 50):
        for copy in "abcde":
            yield f"{width}x{height} {copy}", puzzle_of(drawing(random, height, width, shapes))


def hard_grids(seed: int) -> Iterator[Named]:
    random = Random(seed)
    for count in 7, 8, 9, 10:
        yield f"{count} dominoes", puzzle_of(dominoes(count))
    for side, percent in (20, 20), (25, 25), (30, 15), (30, 42), (35, 46), (40, 50), (50, 54):
        yield f"{side}x{side} {percent}%", puzzle_of(noise(random, side, side, percent / 100))


def large_grids(seed: int) -> Iterator[Named]:
    for side in 100, 200:
        yield f"{side}x{side}", puzzle_of(noise(Random(seed), side, side, 0.8))


GENERATED: dict[str, Callable[[int], Iterator[Named]]] = {
    "random": random_grids,
    "drawn": drawn_grids,
    "hard": hard_grids,
    "large": large_grids,
}


def from_files(path: Path, pattern: str) -> Iterator[Named]:
    for file in sorted(path.glob(pattern)) if path.is_dir() else [path]:
        puzzles = Nonogram.parse_all(dlx.Spec.read(file))
        for puzzle in puzzles:
            yield file.stem if len(puzzles) == 1 else puzzle.title, puzzle


def run_dlx(puzzle: Nonogram, wanted: int, timeout: float | None) -> Run:
    start = time.process_time()
    try:
        answers = list(islice(puzzle.search(dlx.Limits(timeout)), wanted))
    except dlx.Stopped:
        return Run(None, time.process_time() - start)
    if not all(map(puzzle.check, answers)):
        raise SystemExit("dlx gave a wrong answer")
    return Run(len(answers), time.process_time() - start)


def compare(name: str, puzzles: list[Named], wanted: int, timeout: float) -> None:
    """A run that is out of time counts for the time that it had."""
    print(f"\n{name}\n{'':16}{'dlx':>10} {'CaDiCaL':>10}  solutions")
    pairs = {}
    for title, puzzle in puzzles:
        run_dlx(puzzle, wanted, 1)  # loads the kernels for this size
        ours = run_dlx(puzzle, wanted, timeout)
        theirs = nonogram_peer.run(puzzle._clues, wanted, timeout)
        counts = {ours.solutions, theirs.solutions} - {None}
        if len(counts) > 1:
            raise SystemExit(f"{title}: dlx found {ours.solutions}, CaDiCaL {theirs.solutions}")
        print(f"{title[:16]:16}{_shown(ours)}{_shown(theirs)} {max(counts, default='?')}")
        pairs[title] = ours, theirs
    our_runs, their_runs = zip(*pairs.values(), strict=True)
    our_total, their_total = (sum(run.seconds for run in runs) for runs in (our_runs, their_runs))
    searching = their_total - sum(run.encoding_seconds for run in their_runs)
    print(f"{'total':16}{our_total:10.4f} {their_total:10.4f}")
    print(f"dlx is {their_total / our_total:.1f} times as fast,", end=" ")
    print(f"or {searching / our_total:.1f} times if CaDiCaL's encoding were free")
    ratios = {t: a.seconds / b.seconds for t, (a, b) in pairs.items() if b.solutions is not None}
    if ratios:
        worst = max(ratios, key=ratios.__getitem__)
        print(f"at worst it takes {ratios[worst]:.2f} of CaDiCaL's time, on {worst}")


def _shown(run: Run) -> str:
    return f"{run.seconds:10.4f}{'+' if run.solutions is None else ' '}"


def memory(seed: int) -> None:
    """The peak of a whole process that reads and solves a grid. Line logic settles these."""
    script = (
        "import sys, dlx; dlx.solve(dlx.load(sys.argv[1]));"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    print("\nmemory")
    with tempfile.TemporaryDirectory() as folder:
        for side, filled in (200, 0.85), (500, 0.92):
            file = Path(folder, "grid.non")
            file.write_text(spec_of(noise(Random(seed), side, side, filled)))
            for state in "first", "second":
                start = time.perf_counter()
                peak = int(subprocess.check_output([sys.executable, "-c", script, file])) / 1024
                seconds = time.perf_counter() - start
                print(f"{side}x{side}, {state} run: {peak:.0f} MB, {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*GENERATED, "memory"])
    parser.add_argument("--solutions", type=int, default=2, help="2 checks uniqueness (default)")
    parser.add_argument("--timeout", type=float, default=20, help="for each puzzle and solver")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--match", default="*", help="which of a folder's files to take")
    options = parser.parse_args()
    for name in options.sets:
        if name == "memory":
            memory(options.seed)
            continue
        generate = GENERATED.get(name)
        puzzles = generate(options.seed) if generate else from_files(Path(name), options.match)
        compare(name, list(puzzles), options.solutions, options.timeout)


if __name__ == "__main__":
    main()
