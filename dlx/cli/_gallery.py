"""The picture file that `-o` names."""

from pathlib import Path
from typing import Self

from dlx.cli._console import note, unfinished_files
from dlx.cli._files import refuse_unfit, unwritable, write_file
from dlx.cli._session import session
from dlx.errors import SpecError, UsageError
from dlx.picture import FORMATS, MAX_GALLERY, MESHES, Picture, Sizes, encode, mesh


class Gallery:
    """It is written when its `with` block ends, with all that was found, whatever ended it."""

    def __init__(self, path: Path, sizes: Sizes | None = None):
        """With `sizes`, the file may be one for a 3D printer."""
        self.is_open = False
        """Whether there may be more solutions than were added."""
        self._path = path
        self._sizes = sizes.checked() if sizes and path.suffix.lower() in MESHES else None
        self._pictures: list[Picture] = []
        self._total = 0
        if path.suffix.lower() not in FORMATS and not self._sizes:
            mend = f"end its name with {', '.join(FORMATS[:-1])} or {FORMATS[-1]}"
            mend += f"; to print the pieces, with {' or '.join(MESHES)}" * bool(sizes)
            if endings := [end for form in session().registry.writers() for end in form.endings]:
                mend += f"; to write the puzzle itself, with one of {' '.join(endings)}"
            raise SpecError("cannot tell which kind of picture to write", mend=mend, file=str(path))
        refuse_unfit(path)

    def __enter__(self) -> Self:
        unfinished_files.append(self.has_room)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        unfinished_files.remove(self.has_room)
        self.is_open |= failure is not None
        if self._pictures or failure is None:
            self._save()

    def has_room(self) -> bool:
        return self._total < MAX_GALLERY

    def add(self, picture: Picture | None) -> None:
        """Past the cap, solutions are only counted, and need no picture."""
        if picture is not None and self.has_room():
            self._pictures.append(picture)
        self._total += 1

    def _save(self) -> None:
        if self._sizes:
            self._save_pieces(self._sizes)
        elif self._pictures:
            total = f"{self._total:,}{' or more' * self.is_open}"
            cut = f": the first {MAX_GALLERY} of {total}" * (
                self._total + self.is_open > MAX_GALLERY
            )
            data = encode(self._pictures, self._path.suffix, self._total, self.is_open)
            write_file(self._path, data, cut)
        else:
            self._warn_unwritten("a solution")

    def _warn_unwritten(self, lack: str) -> None:
        stale = "; the file of that name is an old one" * self._path.is_file()
        note(f"dlx: warning: {self._path} is not written, for want of {lack}{stale}")

    def _save_pieces(self, sizes: Sizes) -> None:
        solved = (p for p in self._pictures if any(c.piece is not None for c in p.cells.values()))
        if (picture := next(solved, None)) is None:
            self._warn_unwritten("a solution with pieces")
            return
        try:
            data, summary = mesh(picture, self._path.suffix, sizes)
        except UsageError as error:
            raise unwritable(self._path, str(error)) from None
        write_file(self._path, data, f": {summary}{', of the first solution' * (self._total > 1)}")
