"""Where Balda keeps its files, and how it writes them."""

import os
import shutil
import uuid
from pathlib import Path

_APPLICATION = "dlx"


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path(_APPLICATION, appauthor=False)


def data_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path(_APPLICATION, appauthor=False)


def replace_file(path: Path, content: bytes, *, is_locked: bool = False) -> None:
    """Whenever the process dies, the file holds either all of the old or all of the new.

    Under a lock every draft has the same name, so that kills leave no heap of them.
    """
    draft = path.with_name(f".{path.name}.{'draft' if is_locked else uuid.uuid4().hex}")
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
