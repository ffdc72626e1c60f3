"""Choosing among the ways to read clues whose layout is not stated."""

from collections.abc import Callable, Mapping

from dlx import Limits, Spec, SpecError, Stopped
from dlx_plugins.nonogram._clues import Clues

_GLANCE = 1.0  # seconds to rule out a reading


def choose(
    spec: Spec, readings: Mapping[str, Callable[[], Clues]], line: int | None, way_to_choose: str
) -> str:
    """Name the one reading that makes sense. Each is under words that go on from "read"."""
    if len(readings) == 1:
        return next(iter(readings))
    found: dict[Clues, str] = {}
    errors: dict[str, SpecError] = {}
    for words, read in readings.items():
        try:
            found.setdefault(read(), words)
        except SpecError as error:
            errors[words] = error
    if not found:
        raise next(iter(errors.values()))
    if len(found) == 1 and not errors:
        return next(iter(readings))
    flaws = {words: clues.obstacle() or "" for clues, words in found.items()}
    sound = {words: clues for clues, words in found.items() if not flaws[words]}
    if len(sound) > 1:  # counts and sums mostly leave one, and then nothing is searched
        flaws |= {words: "it has no solution" for words in sound if not makes_sense(sound[words])}
    flaws |= {words: error.cause for words, error in errors.items()}
    return spec.choose("how the clues are laid out", flaws, line, mend=way_to_choose)


def makes_sense(clues: Clues) -> bool:
    """Whether neither counting nor a short search rules out a solution."""
    if clues.obstacle():
        return False
    from dlx_plugins.nonogram._search import Search

    limits = Limits(_GLANCE)
    try:
        search = Search(clues, limits)
        search.apply_line_logic()
        return next(search.pictures(), None) is not None
    except Stopped:
        if limits.seconds_left:  # the caller's own time is up
            raise
        return True
