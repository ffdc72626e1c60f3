"""The next cells that a person could fill in."""

from typing import NamedTuple

from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._lines import narrowed


class Step(NamedTuple):
    known: list[int]
    """For each cell, a bit for each colour that it may have after the step."""
    cells: set[int]
    sentence: str


def next_step(clues: Clues, solution: list[int]) -> Step:
    """From the line that decides most cells; failing that, one cell of the solution."""
    known = [(1 << len(clues.palette)) - 1] * len(solution)
    for cell, colors in clues.givens:
        known[cell] &= colors
    best, decided = 0, list[int]()
    for line, (clue, cells) in enumerate(clues.lines()):
        left = zip(cells, narrowed(clue, [known[cell] for cell in cells]), strict=True)
        new = [cell for cell, colors in left if colors.bit_count() == 1 < known[cell].bit_count()]
        if len(new) > len(decided):
            best, decided = line, new
    if decided:
        count = f"{len(decided):,} cells" if len(decided) > 1 else "1 cell"
        sentence = f"The clue of {clues.line_name(best)} decides {count}, as marked."
    elif decided := [cell for cell, colors in enumerate(known) if colors.bit_count() > 1][:1]:
        row, column = divmod(decided[0], clues.width)
        sentence = (
            f"No one line decides a cell. Row {row + 1}, column {column + 1}, as marked, "
            "leads to a solution."
        )
    else:
        sentence = "Every cell is filled in."
    for cell in decided:
        known[cell] = 1 << solution[cell]
    return Step(known, set(decided), sentence)
