"""Any exact-cover problem as a puzzle, and how large its matrix may be."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import dlx

_LIMITS = {"rows": 1_000_000, "columns": 1_000_000, "cells": 200_000_000}
MAX_TEXT_BYTES = 200_000_000


@dataclass
class Cover(dlx.Puzzle):
    """Any exact-cover problem, in Knuth's DLX text or as a matrix.

    A file whose name ends in .dlx needs no header. The first line names the primary items, then
    perhaps a lone | and the secondary ones. `2|a` and `1:3|a` bound how often a primary item is
    covered. Each later line is an option: `x:c` colours a secondary item, and `a*3` takes three
    units of a bounded one. `|7` gives the option a cost. Lines that start with | are comments.

    A matrix of 0 and 1, or True and False, has a row for each option and a column for each item.
    It may be CSV, plain text, .npy or Matrix Market. OR-Library's set partitioning and covering
    files, and integer programmes in MPS or LP, are read as they are.
    """

    name = "cover"
    aliases = ("exact cover", "покрытие", "точное покрытие")
    endings = (".dlx",)
    example = "puzzle: cover\na b 1:2|c | x\na x:red\nb c x:red\nc\na b x:blue\n"

    problem: dlx.ExactCover
    seeks_cheapest: bool = False
    names: Sequence[str] = ()  # of the options, if the file has any

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        return spec.text[:1000].lstrip().startswith("|")

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        problem = dlx.ExactCover.from_dlx(spec)
        is_like_a_row = not any(str(item).strip("01,;") for item in problem.primary)
        if is_like_a_row and not spec.text.lstrip().startswith("|") and spec.ending != ".dlx":
            mend = "if it is an option, pass --puzzle matrix"
            spec.warn(f"the first row is read as items' names; {mend}")
        return cls(problem)

    def model(self) -> dlx.ExactCover:
        return self.problem

    def answer(self, solution: tuple[int, ...]) -> dict[str, list[Any]]:
        names = {"names": [self.names[index] for index in solution]} if self.names else {}
        return {"options": list(solution), **names}

    def describe_option(self, label: int) -> str:
        return f"option {label}" + (f" ({self.names[label]})" if self.names else "")

    def with_givens(self, givens: Sequence[int]) -> str:
        """Each gets an item that no other option covers."""
        old, marks = self.problem, {option: f"given{option}" for option in givens}
        problem = dlx.ExactCover([*old.primary, *marks.values()], old.secondary, old.bounds)
        for (items, colors, weights, index), cost in zip(old.options(), old.costs, strict=True):
            items += (marks[index],) if index in marks else ()
            problem.add(items, colors=colors, weights=weights, cost=cost)
        return "puzzle: cover\n" + dlx.export(problem)

    def check(self, answer: Any) -> bool:
        problem, chosen = self.problem, answer["options"]
        if len(set(chosen)) < len(chosen) or not all(0 <= each < len(problem) for each in chosen):
            return False
        units, colors = Counter[Hashable](), defaultdict(set)
        primary = frozenset(problem.primary)
        for option in problem.options(chosen):
            if primary.isdisjoint(option.items) and not option.weights:
                return False
            units.update(option.items)
            units.update(option.weights)
            for item, color in option.colors.items():
                colors[item].add(color)
        bounds = dict.fromkeys(primary, (1, 1)) | problem.bounds
        clash = any(units[item] + len(colors[item]) > 1 for item in {*units, *colors} - primary)
        return not clash and all(low <= units[it] <= high for it, (low, high) in bounds.items())

    def draw_partial(self, labels: tuple[int, ...]) -> dlx.Picture:
        return self.draw(self.answer(labels))

    def draw(self, answer: Any) -> dlx.Picture:
        lines = []
        for option in self.problem.options(answer["options"]):
            words = [str(item) for item in option.items]
            words += [f"{item}*{weight}" for item, weight in option.weights.items()]
            words += [f"{item}:{color}" for item, color in option.colors.items()]
            lines.append(f"{self.describe_option(option.label)}: {' '.join(words)}")
        return dlx.Picture(notes=lines or ["no options: nothing needs covering"])


def text_of(file: dlx.File) -> str:
    if len(file.data) > MAX_TEXT_BYTES:
        cause = f"a matrix as text is past the limit of {MAX_TEXT_BYTES:,} bytes"
        raise dlx.SpecError(cause, mend="save it as .npy")
    return file.text


def require_size(rows: int, columns: int, cells: int, line: int | None = None) -> None:
    """`cells` are those that the file spells out, which in a sparse format are few."""
    for size, (unit, limit) in zip((rows, columns, cells), _LIMITS.items(), strict=True):
        if size > limit:
            raise dlx.SpecError(f"the matrix is past the limit of {limit:,} {unit}", line)
