"""`dlx make`."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from random import Random, SystemRandom
from typing import Any

import click

from dlx._cover.solver.progress import Meter
from dlx._dispatch import PuzzleSearch, Settings
from dlx._dispatch.making import Maker
from dlx._dispatch.rating import rating_of
from dlx._plugins.reading import parse_with
from dlx.cli._console import note, progress_bar, show
from dlx.cli._files import formats_for, output_option, refuse_unfit, write_file, write_puzzle
from dlx.cli._options import spec_argument, threads_option, timeout_option
from dlx.cli._session import Status, session, session_options
from dlx.errors import SpecError, Stopped, UsageError, blamed_on, counted
from dlx.limits import Limits, clock
from dlx.picture import FORMATS
from dlx.puzzle import Puzzle, implements
from dlx.spec import File, Spec

_MOST_TRIES, _PATIENCE = 1000, 30.0  # in a row that fail; and seconds, where there is no timeout


@click.command()
@spec_argument
@click.option("--seed", type=int, metavar="S", help="The same seed makes the same puzzles.")
@click.option("--level", type=click.Choice(["easy", "medium", "hard"]), help="As `dlx rate` tells.")
@click.option("--number", type=click.IntRange(1), default=1, metavar="N", help="Make so many.")
@click.option("--size", metavar="N|RxC", help="Of a named puzzle, or of one from a picture.")
@click.option("--colors", type=click.IntRange(1, 8), metavar="N", help="Of one from a picture.")
@output_option("Write the puzzles there.")
@threads_option
@timeout_option
@session_options
def make(spec: str, seed: int | None, level: str | None, number: int, **options: Any) -> Status:
    """Add givens to SPEC until one solution is left, and none can be spared.

    SPEC is a file, a picture, or the name of a puzzle, as in `dlx make sudoku`.
    """
    output, threads, timeout = map(options.pop, ("output", "threads", "timeout"))
    if output:
        refuse_unfit(output, spec)
        if output.suffix.lower() in FORMATS:
            raise UsageError("make writes a spec; name a .txt file, and give that to `dlx sheet`")
    if seed is None:
        note(f"dlx: the seed is {(seed := SystemRandom().randrange(10**9))}")
    limits, made = Limits(timeout), list[str]()
    maker = Maker(_source(spec, **options), Settings(threads=threads), limits)
    try:
        with progress_bar("puzzles") as bar:
            for text in _specs(maker, Random(seed), level, number, Meter(bar), limits):
                made.append(text)
                if not output:
                    show("\n" * (len(made) > 1) + text.rstrip("\n"))
    finally:
        if made and output and formats_for(output):
            write_puzzle([*map(maker.parsed, made)], output)
        elif made and output:
            write_file(output, "\n".join(made).encode(), f": {counted(len(made), 'puzzle')}")
    if not made:
        note("dlx: it has no solution, so no puzzle can be made; `dlx solve` tells why")
    return Status.ANSWERED if made else Status.IMPOSSIBLE


def _specs(
    maker: Maker, rng: Random, level: str | None, number: int, meter: Meter, limits: Limits
) -> Iterator[str]:
    """All different. One that is cut short is given too, since its solution is unique."""
    seen, misses, made, since = set[str](), Counter[str](), 0, clock()
    while made < number:
        givens = None
        try:
            for givens, left in maker.drafts(rng):  # noqa: B007
                meter.report_if_due(made, (number - made - (0 if level else 1 - left)) / number)
        except (Stopped, KeyboardInterrupt):
            if givens is not None and not level and not made:
                yield maker.spec(givens)
                note("dlx: this puzzle has one solution, but some of its givens could be spared")
            raise
        if givens is None:
            return
        verdict = "repeats" if (text := maker.spec(givens)) in seen else level
        if level and text not in seen:
            puzzle = maker.parsed(text)
            rating = rating_of(PuzzleSearch(puzzle, Settings(threads=1), limits), puzzle)
            verdict = rating.level if rating else "impossible"
        if not seen:  # once is enough to show that a plugin writes what it is given
            maker.verify(text)
        seen.add(text)
        if verdict == level:
            made, misses, since = made + 1, Counter(), clock()
            yield text
            continue
        misses[str(verdict)] += 1
        is_late = limits.seconds_left == math.inf and clock() > since + _PATIENCE
        if misses.total() == _MOST_TRIES or is_late:
            kind, found = f"{'further ' * (made > 0)}{level or ''}".strip(), misses.most_common()
            tally = ", ".join(f"{count:,} {what}" for what, count in found)
            raise Stopped(f"having found no {kind} puzzle in {misses.total():,} tries ({tally})")


def _source(spec: str, name: str | None, size: str | None, colors: int | None) -> Puzzle:
    registry = session().registry
    if spec != "-" and not os.path.isfile(spec) and not {".", "/", os.sep} & set(spec):
        kind = registry.named(spec)
        text = f"size: {size}" if size else kind.blank_spec or kind.example
        return parse_with(kind, Spec(text, f"--size {size}" if size else spec))[0]
    file, sides = File.read(spec), Spec(f"size: {size}").size("size", 1, 2) if size else ()
    session().spec_name = file.name
    for form in registry.formats.values():
        if name in (None, *form.puzzles) and implements(form, "adapt") and form.recognises(file):
            with blamed_on(form.name, "adapt"):
                return form.adapt(file, sides, colors)
    if size or colors:
        raise UsageError("--size is for a picture or a puzzle's name, and --colors for a picture")
    puzzle, *more = registry.parse(file, name)
    if more:
        raise SpecError(f"it holds {len(more) + 1} puzzles", mend="give one to start from")
    return puzzle
