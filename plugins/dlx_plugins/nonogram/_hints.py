"""The next cells that a person could fill in."""

from collections.abc import Iterator
from typing import NamedTuple

from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._lines import narrowed

_TRIAL = 16  # the effort of a cell that no line decides, in moves


class Step(NamedTuple):
    known: list[int]
    """For each cell, a bit for each colour that it may have after the step."""
    cells: set[int]
    sentence: str
    effort: float


def steps(clues: Clues, solution: list[int]) -> Iterator[Step]:
    """Each by the line that decides most cells; failing that, one cell of the solution."""
    known, lines = [(1 << len(clues.palette)) - 1] * len(solution), clues.lines()
    for cell, colors in clues.givens:
        known[cell] &= colors
    news: dict[int, dict[int, int]] = {}  # by line: the colours that it leaves to some cells
    changed = set(range(len(lines)))
    while True:
        for line in changed:
            clue, cells = lines[line]
            left = zip(cells, narrowed(clue, [known[cell] for cell in cells]), strict=True)
            news[line] = {cell: colors for cell, colors in left if colors != known[cell]}
        counts = {
            line: sum(it.bit_count() == 1 for it in new.values()) for line, new in news.items()
        }
        best = max(sorted(news), key=lambda line: (counts[line], len(news[line])))
        if new := news[best]:
            count = f"{counts[best] or len(new):,} cell{'s' * ((counts[best] or len(new)) > 1)}"
            verb = "decides" if counts[best] else "rules out colours in"
            sentence = f"The clue of {clues.line_name(best)} {verb} {count}"
            effort = 1 / sum(map(bool, news.values()))
        elif (cell := next((at for at, it in enumerate(known) if it & it - 1), -1)) >= 0:
            (row, column), new, effort = (
                divmod(cell, clues.width),
                {cell: 1 << solution[cell]},
                _TRIAL,
            )
            sentence = (
                f"No one line decides a cell. A trial settles row {row + 1}, column {column + 1}"
            )
        else:
            return
        for cell, colors in new.items():
            known[cell] = colors
        changed = {
            line for at in new for line in (at // clues.width, clues.height + at % clues.width)
        }
        yield Step(known, {at for at, it in new.items() if it.bit_count() == 1}, sentence, effort)
