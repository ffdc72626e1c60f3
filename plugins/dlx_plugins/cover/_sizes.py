"""How large a matrix may be."""

import dlx

_LIMITS = {"rows": 1_000_000, "columns": 1_000_000, "cells": 200_000_000}
MAX_TEXT_BYTES = 200_000_000


def text_of(file: dlx.File) -> str:
    if len(file.data) > MAX_TEXT_BYTES:
        cause = f"a matrix as text is past the limit of {MAX_TEXT_BYTES:,} bytes"
        raise dlx.SpecError(cause, mend="save it as .npy")
    return file.text


def require_size(rows: int, columns: int, cells: int, line: int | None = None) -> None:
    """`cells` are those that the file spells out, which in a sparse format are few."""
    for size, (unit, limit) in zip((rows, columns, cells), _LIMITS.items(), strict=True):
        if size > limit:
            raise dlx.SpecError(f"the matrix is past the limit of {limit:,} {unit}", line)
