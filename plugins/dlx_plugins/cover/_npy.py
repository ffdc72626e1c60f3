"""NumPy's .npy files. Nothing is unpickled."""

import io
import warnings

import numpy as np
from numpy.lib.format import read_array

import dlx
from dlx_plugins.cover._puzzle import require_size


def read(file: dlx.File) -> dlx.ExactCover:
    try:
        with warnings.catch_warnings(action="ignore"):
            cells = read_array(io.BytesIO(file.data), allow_pickle=False)
    except dlx.Stopped:
        raise
    except Exception:  # the header is Python's syntax, and numpy lets its parsers' errors through
        raise dlx.SpecError("this is no .npy file of numbers, or it is damaged") from None
    if cells.ndim != 2 or cells.dtype.kind not in "biuf":
        cause = f"an array of {cells.dtype.name} in the shape {cells.shape} is no matrix"
        raise dlx.SpecError(cause, mend="save a row of 0 and 1 for each option")
    require_size(len(cells), cells.shape[1], cells.size)
    for row, column in np.argwhere((cells != 0) & (cells != 1))[:1]:
        cause = f"the matrix holds {cells[row, column]} in row {row}, column {column}"
        raise dlx.SpecError(cause, mend="use 0 and 1")
    return dlx.ExactCover.from_matrix(cells)
