"""Writing a file so that no crash or full disk can cost what it held."""

import os
import stat
from contextlib import suppress
from zlib import crc32


def replace_file(path: str | os.PathLike[str], content: bytes, *, is_locked: bool = False) -> None:
    """Write `content` so that, after any crash, `path` holds all of the old or all of the new.

    A link stays a link, and a file keeps its permissions. If the caller says it `is_locked`,
    drafts share one name, so that kills leave no heap of them. Raises `OSError` as `open` does.

    >>> dlx.replace_file("words.txt", b"cat")
    """
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe cannot be replaced
        with open(path, "wb") as file:
            file.write(content)
        return

    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    # The file's own name may be as long as a name can be.
    tag = f"{crc32(os.fsencode(name)):08x}" if is_locked else os.urandom(8).hex()
    draft = os.path.join(folder, f".{tag}.dlx-draft")
    _discard(draft)
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                with suppress(OSError):  # some file systems have no permissions
                    os.chmod(draft, stat.S_IMODE(mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        _discard(draft)
        raise


def _discard(draft: str) -> None:
    with suppress(OSError):
        os.unlink(draft)
