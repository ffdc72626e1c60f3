"""The next cells that a person could fill in."""

from collections.abc import Iterator
from typing import NamedTuple

from dlx_plugins.nonogram._clues import Clues, narrowed

_TRIAL = 16  # the effort of a cell that no line decides, in moves


class Step(NamedTuple):
    known: list[int]  # for each cell, a bit for each colour that it may have after the step
    cells: set[int]
    sentence: str
    effort: float


def steps(clues: Clues, solution: list[int]) -> Iterator[Step]:
    """Each by the line that decides most cells; failing that, one cell of the solution."""
    known, lines = [(1 << len(clues.palette)) - 1] * len(solution), clues.lines()
    for cell, colors in clues.givens:
        known[cell] &= colors
    news: list[dict[int, int]] = [{} for _ in lines]  # the colours that each leaves to some cells
    changed = set(range(len(lines)))
    while True:
        for line in changed:
            clue, cells = lines[line]
            left = zip(cells, narrowed(clue, [known[cell] for cell in cells]), strict=True)
            news[line] = {cell: colors for cell, colors in left if colors != known[cell]}
        new = max(news, key=lambda each: (len(_decided(each)), len(each)))
        if new:
            count = len(_decided(new) or new)
            verb = "decides" if _decided(new) else "rules out colours in"
            name = clues.line_name(news.index(new))
            sentence = f"The clue of {name} {verb} {count:,} cell{'s' * (count > 1)}"
            effort = 1 / sum(map(bool, news))
        elif (cell := next((at for at, it in enumerate(known) if it.bit_count() > 1), -1)) >= 0:
            new, effort = {cell: 1 << solution[cell]}, _TRIAL
            sentence = f"No one line decides a cell. A trial settles {clues.cell_name(cell)}"
        else:
            return
        changed = set()
        for cell, colors in new.items():
            known[cell] = colors
            changed |= {cell // clues.width, clues.height + cell % clues.width}
        yield Step(known, _decided(new), sentence, effort)


def _decided(cells: dict[int, int]) -> set[int]:
    return {cell for cell, colors in cells.items() if colors.bit_count() == 1}
