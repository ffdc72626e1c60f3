"""NumPy's .npy files. Nothing is unpickled."""

import io
import warnings

from numpy.lib.format import read_array

import dlx
from dlx_plugins.cover._sizes import require_size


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
    try:
        return dlx.ExactCover.from_matrix(cells)
    except dlx.ModelError as error:
        raise dlx.SpecError(str(error)) from None
