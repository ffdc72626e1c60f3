"""What race.py and estimates.py share: the choice of problems, and how dlx is run on them."""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from families import Problem, classics
from families.catalogue import Instance, instances

import dlx
from dlx._cover.engines import CHOICES
from dlx._precompiling.exercises import of_engines

FORCED_ENGINES = [name for name in CHOICES if name not in ("auto", "reference")]
_SETS = {"tuning": [False], "held-back": [True], "all": [False, True]}
_SOLVE_ONLY = ".solve"


def add_problem_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--set", choices=_SETS, default="tuning", help="of generated families")
    source.add_argument(
        "--files",
        type=existing_folder,
        metavar="FOLDER",
        help=f"its *.dlx files instead; *{_SOLVE_ONLY}.dlx are not counted",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="names that contain this")
    parser.add_argument("--cap", type=float, default=10.0, help="CPU seconds for each run")


def existing_folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name)


def chosen_instances(arguments: argparse.Namespace) -> list[Instance]:
    if arguments.files:
        chosen = [*_read(arguments.files, arguments.only)]
    else:
        chosen = [each for held in _SETS[arguments.set] for each in instances(held, arguments.only)]
    if not chosen:
        raise SystemExit("no problem matches; see --set, --files and --only")
    return chosen


def write(chosen: list[Instance], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text, is_countable, _ in chosen:
        (folder / f"{name}{'' if is_countable else _SOLVE_ONLY}.dlx").write_text(text, "utf-8")


def _read(folder: Path, only: str) -> Iterator[Instance]:
    for path in sorted(folder.glob("*.dlx")):
        if only in path.name:
            try:
                text = path.read_text("utf-8")
                dlx.ExactCover.from_dlx(text)
            except (dlx.SpecError, UnicodeError) as error:
                raise SystemExit(f"{path}: {error}") from None
            name = path.stem.removesuffix(_SOLVE_ONLY)
            yield Instance(name, text, is_countable=name == path.stem)


def count_with_dlx(text: str, engine: str = "auto", timeout: float | None = None) -> int | None:
    """Reading is part of the work, as it is for a program. None if the engine declines."""
    with suppress(dlx.UsageError):
        problem = dlx.ExactCover.from_dlx(text)
        return dlx.count(problem, engine=engine, threads=1, symmetries=[], timeout=timeout)
    return None


def solve_with_dlx(
    problem: Problem, engine: str = "auto", timeout: float | None = None
) -> bool | None:
    """Building is part of the work, as it is for the peers. None if the engine declines."""
    with suppress(dlx.UsageError):
        settings = {"engine": engine, "threads": 1, "symmetries": [], "timeout": timeout}
        return dlx.solve(problem.for_dlx(), **settings) is not None
    return None


def warm_up(engines: list[str]) -> None:
    """Import the modules and load the kernels once, rather than in every forked run."""
    for _, exercise in of_engines():
        exercise()
    problems = classics.queens(12), classics.word_squares(4, 150), classics.partridge(5)
    for problem, engine in product(problems, engines):
        with suppress(dlx.Stopped):
            count_with_dlx(problem.text(), engine, timeout=0.5)
        with suppress(dlx.Stopped):
            solve_with_dlx(problem, engine, timeout=0.5)
