"""Choosing among the ways to read clues whose layout is not stated."""

from collections.abc import Callable, Mapping

from dlx import Limits, Spec, SpecError, Stopped
from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._formats.grids import Draft

_GLANCE = 1.0  # seconds to rule out a reading


def choose(
    spec: Spec, readings: Mapping[str, Callable[[], Draft]], line: int | None, mend: str
) -> Draft:
    """The one reading that makes sense. Each is under words that go on from "read"."""
    if len(readings) == 1:
        return next(iter(readings.values()))()
    drafts: dict[str, Draft] = {}
    found: dict[Clues, str] = {}  # readings that agree count as one
    errors: dict[str, SpecError] = {}
    for words, read in readings.items():
        try:
            drafts[words] = read()
            found.setdefault(drafts[words].clues(), words)
        except SpecError as error:
            errors[words] = error
    if not found:
        raise next(iter(errors.values()))
    if len(found) == 1 and not errors:
        return next(iter(drafts.values()))
    flaws = {words: clues.obstacle() or "" for clues, words in found.items()}
    sound = {words: clues for clues, words in found.items() if not flaws[words]}
    if len(sound) > 1:  # counts and sums mostly leave one, and then nothing is searched
        flaws |= {words: "it has no solution" for words in sound if not makes_sense(sound[words])}
    flaws |= {words: error.cause for words, error in errors.items()}
    return drafts[spec.choose("how the clues are laid out", flaws, line, mend=mend)]


def makes_sense(clues: Clues) -> bool:
    """Whether neither counting nor a short search rules out a solution."""
    if clues.obstacle():
        return False
    from dlx_plugins.nonogram._search import pictures, settled

    limits = Limits(_GLANCE)
    try:
        return any(pictures(settled(clues, limits), limits))
    except Stopped:
        if limits.seconds_left:  # the caller's own time is up
            raise
        return True
