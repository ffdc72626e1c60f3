"""JSON: `{"rows": [[2], [1]], "columns": [[1], [2]]}`, perhaps with given cells as `content`."""

import json
import re
from typing import Any

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clue, Clues, Entry
from dlx_plugins.nonogram._formats import common, grids
from dlx_plugins.nonogram._formats.common import quoted
from dlx_plugins.nonogram._formats.non.outline import KEYS

_REMARK = r"(?://|```).*+"  # or the fence that comes along from a page in Markdown
_GAP = rf"(?:\s++|{_REMARK})*+"
_START = re.compile(rf'{_GAP}(?:\[{_GAP})?\{{{_GAP}["}}]')
_TYPED = re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{_REMARK}|(?<=[\]}}"\w]),(?={_GAP}[\]}}])')
_LIST = re.compile(r'"([^"]{1,20})"\s*+:\s*+\[')
_CELLS = {"-1": 0b01, "0": grids.UNKNOWN, "1": 0b10}
_KEYS = KEYS | {"content": "content", "name": "title"}
_USED = ("rows", "columns", "content", "width", "height")


def is_meant(text: str) -> bool:
    """Python's tuples are no JSON."""
    return bool(_START.match(text)) and not re.search(r"[\[:]\s*+\([0-9)(]", text)


def recognises(head: str, whole: bool) -> bool:
    keys = {_KEYS.get(name.lower()) for name in _LIST.findall(head)}
    return len(keys & {"rows", "columns", "content"}) >= (2 if whole else 1)


def read(spec: Spec) -> list[Entry]:
    common.limit("characters of JSON", len(spec.text))
    strict = _TYPED.sub(r"\1", spec.text)  # without the remarks and last commas that people type
    try:
        found = json.loads(strict, object_pairs_hook=_members, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise SpecError(f"the JSON is broken: {error.msg.lower()}", error.lineno) from None
    except RecursionError:
        raise SpecError("the JSON is nested too deeply") from None
    puzzles = found if isinstance(found, list) else [found]
    common.limit("puzzles", len(puzzles))
    entries = []
    for number, puzzle in enumerate(puzzles, 1):
        try:
            entries.append(_entry(spec, puzzle))
        except SpecError as error:
            where = f"in puzzle {number}, " if len(puzzles) > 1 else ""
            raise SpecError(where + error.cause, mend=error.mend) from None
    return entries


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        key = _KEYS.get(name.lower(), name)
        if key in members and key in _USED:
            raise SpecError(f"{quoted(name)} is given twice", mend="keep one of the two")
        members.setdefault(key, value)
    return members


def _entry(spec: Spec, puzzle: Any) -> Entry:
    members = puzzle if isinstance(puzzle, dict) else {}
    rows, columns = _side(members, "rows", "height"), _side(members, "columns", "width")
    nested = [key for key, value in members.items() if isinstance(value, list | dict)]
    if unread := [key for key in nested if key not in _USED]:
        mend = 'given cells go under "content"'
        spec.warn(f"skipping {', '.join(map(quoted, unread[:5]))}; {mend}")
    cells = _content(members.get("content"))
    givens = grids.givens(spec, cells, len(rows) * len(columns), None) if cells else []
    clues, author = Clues(rows, columns, givens=tuple(givens)), _text(members, "author")
    return Entry(clues, _text(members, "title"), _text(members, "by") or author)


def _text(members: dict[str, Any], key: str) -> str:
    """JSON can spell half of a surrogate pair, which no terminal or file takes."""
    text = members.get(key)
    return text.encode(errors="replace").decode() if isinstance(text, str) else ""


def _side(members: dict[str, Any], name: str, side: str) -> tuple[Clue, ...]:
    lines = members.get(name)
    if not isinstance(lines, list):
        mend = f'list their clues, as in "{name}": [[2, 1], [], [3]]'
        raise SpecError(f"the {name} are missing", mend=mend)
    common.require_side(len(lines), name, None)
    if (stated := _word(members.get(side, len(lines)))) != str(len(lines)):
        raise SpecError(f"the {side} is {quoted(stated)}, but {len(lines)} {name} are listed")
    return tuple(_clue(line, f"{name[:-1]} {number}") for number, line in enumerate(lines, 1))


def _clue(line: Any, name: str) -> Clue:
    try:
        return common.clue(Line(0, " ".join(map(_word, _listed(line)))))
    except SpecError as error:
        raise SpecError(f"in {name}, {error.cause}") from None


def _content(content: Any) -> list[int]:
    """One flat list, or a list for each row."""
    rows = [] if content is None else [*map(_listed, _listed(content))]
    if len(set(map(len, rows))) > 1:
        raise SpecError('the rows of "content" are not equally long')
    cells = [_word(cell) for row in rows for cell in row]
    if strays := [cell for cell in cells if cell not in _CELLS]:
        mend = "write 1 for a filled cell, -1 for a blank, 0 for the rest"
        raise SpecError(f'{quoted(strays[0])} in "content" is not a cell', mend=mend)
    return [_CELLS[cell] for cell in cells]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _word(value: Any) -> str:
    """Programs write 2 as `2.0` or `"2"` too."""
    return value.removesuffix(".0") if isinstance(value, str) else json.dumps(value)
