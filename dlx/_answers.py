"""Answers that draw themselves in a notebook, and are otherwise the plain data they were."""

from typing import Any

from dlx.puzzle import Puzzle


class _Drawable:
    _puzzle: Puzzle

    def _repr_svg_(self) -> str:
        return self._puzzle.draw(self)._repr_svg_()


class _Dict(_Drawable, dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _List(_Drawable, list[Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def drawable(answer: Any, puzzle: object) -> Any:
    if type(answer) not in (dict, list) or not isinstance(puzzle, Puzzle):
        return answer
    twin = _Dict(answer) if type(answer) is dict else _List(answer)
    twin._puzzle = puzzle
    return twin
