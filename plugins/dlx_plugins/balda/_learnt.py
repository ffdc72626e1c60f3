"""The words that the user has taught or banned, in a file that every later release must read.

One word a line; `-WORD` is a ban, and `#` starts a comment. The last line about a word wins.
"""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import dlx
from dlx_plugins.balda._board import canonical, entries, flaw, quoted

Verdicts = dict[str, bool]  # True for a learnt word, False for a banned one

_FORMAT = "1"
_HEADING = f"# Balda's learnt words, format {_FORMAT}: one a line. A minus before a word bans it."
_NAMED_FORMAT = re.compile(r"\s*# Balda's learnt words, format (\d+)")
_LOCK_SECONDS = 30


def location() -> Path:
    import platformdirs

    return platformdirs.user_data_path("dlx", appauthor=False) / "balda-words.txt"


def read() -> Verdicts:
    spec = _open(location())
    verdicts: Verdicts = {}
    for line in spec.lines:
        for word, is_learnt in _verdicts_in(line.text):
            if problem := flaw(word):
                spec.warn(f"{quoted(word)} is passed over: {problem}", line.number)
            else:
                verdicts[word] = is_learnt
    return verdicts


def record(words: Sequence[str], is_learnt: bool) -> None:
    """Learn or ban words."""
    _rewrite(set(words), [_entry(word, is_learnt) for word in words])


def forget(words: Sequence[str]) -> None:
    """Leave the words neither learnt nor banned."""
    _rewrite(set(words), [])


def _rewrite(dropped: Collection[str], added: list[str]) -> None:
    """The rest of the file stays, whatever it holds and whoever wrote it."""
    import filelock

    path = Path(os.path.realpath(location()))  # every link to the file must share one lock
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{path}.lock", timeout=_LOCK_SECONDS):
            kept = (_without(dropped, line.text) for line in _open_to_rewrite(path).lines)
            lines = [line for line in kept if line is not None] + added
            dlx.replace_file(path, "\n".join([*lines, ""]).encode(), is_locked=True)
    except filelock.Timeout:
        cause, mend = "another program keeps it locked", "close that one and try again"
        raise dlx.SpecError(cause, mend=mend, file=str(path)) from None
    except OSError as error:
        cause = f"cannot write it: {str(error.strerror).lower()}"
        raise dlx.SpecError(cause, file=str(path)) from None


def _open(path: Path) -> dlx.Spec:
    spec = dlx.Spec.read(path) if os.path.exists(path) else dlx.Spec(_HEADING)
    if (named := _NAMED_FORMAT.match(spec.text)) and named[1] != _FORMAT:
        cause = f"the file is in format {quoted(named[1])}, and this release reads {_FORMAT}"
        raise dlx.SpecError(cause, 1, mend="upgrade dlx", file=spec.name)
    return spec


def _open_to_rewrite(path: Path) -> dlx.Spec:
    """One stray byte garbles every word of UTF-8, and they must not be saved so."""
    spec = _open(path)
    for number, text in spec.lines:
        is_flawed = any(flaw(word) for word, _ in _verdicts_in(text))
        if is_flawed and text.encode() not in path.read_bytes():
            cause, mend = "this line may be garbled", "save the file in UTF-8"
            raise dlx.SpecError(cause, number, mend=mend, file=spec.name)
    return spec


def _without(dropped: Collection[str], line: str) -> str | None:
    """The line's other words and its comment, or None if the words were all that it held."""
    verdicts = _verdicts_in(line)
    others = [_entry(word, is_learnt) for word, is_learnt in verdicts if word not in dropped]
    if len(others) == len(verdicts):
        return line
    _, mark, comment = line.partition("#")
    return " ".join([*others, mark + comment]).strip() or None


def _entry(word: str, is_learnt: bool) -> str:
    return word if is_learnt else f"-{word}"


def _verdicts_in(line: str) -> list[tuple[str, bool]]:
    text = re.sub(r"(?<!\w)-\s+", "-", canonical(line.partition("#")[0]))
    return [(entry.removeprefix("-"), not entry.startswith("-")) for entry in entries(text)]
