"""`dlx balda` and `dlx balda words`. Most runs of dlx import this, so the game's imports wait."""

import os
import sys
from pathlib import Path

import click

import dlx
from dlx.cli import note, show
from dlx_plugins.balda import _learnt
from dlx_plugins.balda._board import (
    MAX_SIDE,
    MIN_SIDE,
    Board,
    canonical,
    entries,
    flaw,
    quoted,
    scripts,
    spelt,
)
from dlx_plugins.balda._dictionary import VOCABULARIES, Dictionary
from dlx_plugins.balda._levels import LEVELS

_USUAL_SIDE = 5
_PLAYERS = ("computer", "me")


@click.group(
    invoke_without_command=True,
    epilog="The nouns come from OpenCorpora (CC BY-SA 3.0) and Alexander I. Lebedev's spelling "
    "dictionary (BSD), and their frequencies from Robyn Speer's wordfreq (CC BY-SA 4.0).",
)
@click.option("--start", metavar="WORD", help="The starting word.  [default: a random one]")
@click.option(
    "--size",
    type=click.IntRange(MIN_SIDE, MAX_SIDE),
    metavar="N",
    help=f"The board's side.  [default: {_USUAL_SIDE}, or the starting word's length]",
)
@click.option("--level", type=click.Choice(LEVELS, False), default="greedy", show_default=True)
@click.option(
    "--vocabulary",
    type=click.Choice(VOCABULARIES, False),
    help="The nouns that the computer plays; you may play any.  "
    "[default: familiar, or common at the easy level]",
)
@click.option("--first", type=click.Choice(_PLAYERS, False), default="computer", show_default=True)
@click.option("--diagonals", is_flag=True, help="Diagonal cells are neighbours too.")
@click.option("--seed", type=int, help="The same seed and moves give the same game.")
@click.option(
    "--words",
    "word_list",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A word list, in any alphabet, in place of the Russian dictionary.",
)
@click.option("--plain", is_flag=True, help="Play by typed lines, as when there is no terminal.")
@click.pass_context
def balda(
    context: click.Context,
    start: str | None,
    size: int | None,
    level: str,
    vocabulary: str | None,
    first: str,
    diagonals: bool,
    seed: int | None,
    word_list: Path | None,
    plain: bool,
) -> None:
    """Play the word game Balda against the computer.

    In turn, put a letter next to the others and name a word that runs through it, up, down, left
    or right. A word scores a point a letter, and is used only once.
    """
    if context.invoked_subcommand:
        return
    from random import Random

    from dlx_plugins.balda import _plain
    from dlx_plugins.balda._match import COMPUTER, PERSON, Match

    seed = Random().randrange(1_000_000) if seed is None else seed
    if word_list and vocabulary not in (None, "all"):
        raise click.UsageError(f"--vocabulary {vocabulary} needs frequencies, which --words lacks")
    if word_list:
        listed = openers = Dictionary.from_file(word_list)
    else:
        listed = Dictionary.built_in(vocabulary or ("common" if level == "easy" else "familiar"))
        openers = Dictionary.built_in("common")
    dictionary = listed.amended(_learnt.read())
    if start is None:
        word = Random(seed).choice(_starts(openers.words & dictionary.words, size or _USUAL_SIDE))
    else:
        word = _given_start(start, size, listed.alphabet)
    _require_printable(word)
    board, opener = Board.starting_with(word, diagonals), PERSON if first == "me" else COMPUTER
    match = Match(board, dictionary, level=level, seed=seed, first=opener)
    if plain or not _has_terminal():
        _plain.play(match)
    else:
        from dlx_plugins.balda import _screen

        _screen.play(match)
    show(match.summary())


@balda.group()
def words() -> None:
    """Manage the words that the computer has learnt."""


@words.command()
@click.argument("given", metavar="WORD...", nargs=-1, required=True)
def add(given: tuple[str, ...]) -> None:
    """Teach words, or lift their ban."""
    wanted, verdicts, built_in = _checked(given), _learnt.read(), Dictionary.built_in().words
    # Only lifting the ban lets a later `remove` ban the word again, where it would forget it.
    if allowed := [word for word in wanted if verdicts.get(word) is False and word in built_in]:
        _learnt.forget(allowed)
        note(f"No longer banned: {' '.join(allowed)}")
    if new := [word for word in wanted if word not in allowed]:
        _learnt.record(new, is_learnt=True)
        note(f"Learnt: {' '.join(new)}")


@words.command()
@click.argument("given", metavar="WORD...", nargs=-1, required=True)
def remove(given: tuple[str, ...]) -> None:
    """Forget learnt words, and ban any others."""
    unwanted, verdicts, built_in = _checked(given), _learnt.read(), Dictionary.built_in().words
    if learnt := [word for word in unwanted if verdicts.get(word)]:
        _learnt.forget(learnt)
        note(f"Forgotten: {' '.join(learnt)}")
    if still_known := [word for word in learnt if word in built_in]:
        note(f"Still in the dictionary, until removed again: {' '.join(still_known)}")
    if banned := [word for word in unwanted if word not in learnt]:
        _learnt.record(banned, is_learnt=False)
        note(f"The computer will not play: {' '.join(banned)}")


@words.command("list")
@click.option("--banned", is_flag=True, help="List the banned words instead.")
def list_words(banned: bool) -> None:
    """List the learnt words, one a line."""
    verdicts = _learnt.read()
    if chosen := sorted(word for word, is_learnt in verdicts.items() if is_learnt != banned):
        _require_printable("".join(chosen))
        show("\n".join(chosen))
    learnt = sum(verdicts.values())
    note(f"{learnt:,} learnt and {len(verdicts) - learnt:,} banned, in {_learnt.location()}")


def _checked(given: tuple[str, ...]) -> list[str]:
    found = entries(canonical(" ".join(given))) or [""]
    for word in found:
        if problem := flaw(word):
            cause = f"{quoted(word)} is not a word: {problem}"
            raise dlx.SpecError(cause, mend="nothing was changed")
    return list(dict.fromkeys(found))


def _starts(words: frozenset[str], size: int) -> list[str]:
    fitting = sorted(word for word in words if len(word) == size)
    if not fitting:
        cause = f"the word list has no word of {size} letters to start with"
        raise dlx.SpecError(cause, mend="pass --start WORD or another --size")
    return fitting


def _given_start(start: str, size: int | None, alphabet: str) -> str:
    word = spelt(start.strip(), alphabet)
    cause = f"{quoted(start)} cannot be the starting word"
    if problem := flaw(word):
        raise dlx.SpecError(f"{cause}: {problem}")
    if not scripts(word) <= scripts(alphabet):
        raise dlx.SpecError(f"{cause}: the dictionary is in another alphabet")
    if not MIN_SIDE <= len(word) <= MAX_SIDE:
        raise dlx.SpecError(f"{cause}: it must have from {MIN_SIDE} to {MAX_SIDE} letters")
    if size not in (None, len(word)):
        raise dlx.SpecError(f"{cause}: it has {len(word)} letters, but --size is {size}")
    return word


def _require_printable(letters: str) -> None:
    """A board of question marks would be of no use."""
    try:
        letters.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        cause = f"the output's encoding, {sys.stdout.encoding}, lacks the letters of these words"
        mend = "use a UTF-8 locale, or set PYTHONIOENCODING=utf-8"
        raise dlx.SpecError(cause, mend=mend) from None


def _has_terminal() -> bool:
    """One that can draw the board: Textual speaks only UTF-8."""
    streams = sys.stdin, sys.stdout, sys.stderr
    is_tty = all(stream and stream.isatty() for stream in streams)
    return is_tty and sys.stdout.encoding.lower() == "utf-8" and os.environ.get("TERM") != "dumb"
