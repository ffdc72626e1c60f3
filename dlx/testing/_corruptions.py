"""Small changes to plain data, which should turn a right answer into a wrong one."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import Any

Path = tuple[Any, ...]

_OTHER_VALUES, _SWAPS = 3, 10


def canonical(answer: Any) -> str:
    return json.dumps(answer, sort_keys=True)


def unordered(answer: Any) -> str:
    """The same for answers that differ only in the order of their lists."""
    if isinstance(answer, dict):
        return canonical({key: unordered(value) for key, value in answer.items()})
    if isinstance(answer, list | tuple):
        return canonical(sorted(map(unordered, answer)))
    return canonical(answer)


def damaged(answer: Any) -> Iterator[Any]:
    """One entry of a list or string is dropped, or becomes another value from a like place."""
    seen: dict[Path, list[Any]] = defaultdict(list)
    leaves = [(path, value) for path, value in _places(answer) if _is_leaf(value)]
    for path, value in leaves:
        if value not in seen[_kind(path)]:
            seen[_kind(path)].append(value)
    for path, value in leaves:
        others = [other for other in seen[_kind(path)] if other != value]
        for other in others[:_OTHER_VALUES] or _unlike(value):
            yield _with(answer, path, other)
    for path, value in _places(answer):
        if isinstance(value, list | tuple) and value:
            yield _with(answer, path, value[:-1])


def reordered(answer: Any, answers: Iterable[Any]) -> Iterator[Any]:
    """Two values change places, in each list whose order tells some of the answers apart."""
    orders = defaultdict(set)
    for each in answers:
        for path, value in _places(each):
            if _is_flat(value):
                orders[path, unordered(list(value))].add(canonical(value))
    ordered = {path for (path, _), found in orders.items() if len(found) > 1}
    for path, value in _places(answer):
        if path in ordered and _is_flat(value):
            for one, other in islice(combinations(range(len(value)), 2), _SWAPS):
                swapped = _with(_with(value, (one,), value[other]), (other,), value[one])
                yield _with(answer, path, swapped)


def _places(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _places(member, (*path, key))
    elif isinstance(value, list | tuple) or (isinstance(value, str) and len(value) > 1):
        for index, member in enumerate(value):
            yield from _places(member, (*path, index))


def _is_leaf(value: Any) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and len(value) == 1)


def _is_flat(value: Any) -> bool:
    return isinstance(value, list | tuple | str) and len(value) > 1 and all(map(_is_leaf, value))


def _kind(path: Path) -> Path:
    return tuple(step if isinstance(step, str) else None for step in path)


def _unlike(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    return [chr(ord(value) ^ 1)] if isinstance(value, str) else [value + 1]


def _with(whole: Any, path: Path, new: Any) -> Any:
    """A copy in which one place has a new value."""
    if not path:
        return new
    step, member = path[0], _with(whole[path[0]], path[1:], new)
    if isinstance(whole, dict):
        return {**whole, step: member}
    middle = member if isinstance(whole, str) else type(whole)([member])
    return whole[:step] + middle + whole[step + 1 :]
