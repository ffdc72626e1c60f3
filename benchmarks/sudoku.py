"""Making, solving and grading Sudokus beside qqwing, which must be installed. Whole processes."""

import json
import subprocess
import sys
from functools import partial
from itertools import combinations, product

from measuring import heading, machine, require_agreement, row, timed

DLX = sys.executable, "-m", "dlx"
QQWING = "qqwing", "--one-line"
GRADES, PER_GRADE = ("easy", "intermediate", "expert"), 150


def run(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def main() -> None:
    print(machine())
    heading("Job", "dlx", "qqwing", "qqwing / dlx")
    ours = timed(partial(run, *DLX, "make", "sudoku", "--number=1000", "--seed=1"), 6)
    theirs = timed(partial(run, *QQWING, "--generate", "1000"), 6)
    row("Make 1,000", ours, theirs, theirs.seconds / ours.seconds)

    puzzles = run(*QQWING, "--generate", "10000")
    ours = timed(partial(run, *DLX, "solve", "-", given=puzzles), 6)
    theirs = timed(partial(run, *QQWING, "--solve", given=puzzles), 6)
    require_agreement("the solutions", [ours.result, theirs.result])
    row("Solve 10,000", ours, theirs, theirs.seconds / ours.seconds)

    scores = {}
    for grade in GRADES:
        puzzles = run(*QQWING, "--generate", str(PER_GRADE), "--difficulty", grade)
        ratings = run(*DLX, "rate", "-", "--json", given=puzzles).splitlines()
        scores[grade] = [json.loads(rating)["score"] for rating in ratings]
    heading("qqwing's grades", "Pairs that dlx orders alike")
    for easier, harder in combinations(GRADES, 2):
        alike = sum(low < high for low, high in product(scores[easier], scores[harder]))
        row(f"{easier}, {harder}", f"{alike / PER_GRADE**2:.1%}")


if __name__ == "__main__":
    main()
