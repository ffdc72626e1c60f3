"""Pixel art: a pixel is a cell, or a square of pixels where the art has been enlarged."""

import io
import struct
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from dlx import File, SpecError
from dlx_plugins.nonogram._clues import BLACK, MAX_COLORS, MAX_SIDE, WHITE, Color, Entry
from dlx_plugins.nonogram._formats import common, grids

MAX_PIXELS = 25_000_000

_KINDS = ("PNG", "GIF", "BMP", "PPM", "WEBP", "JPEG")
_WHITE, _BLACK = 0xFFFFFF, 0x000000
_USUAL_SIDE = 25
_LARGE = 100  # pixels a side; a smaller picture is not searched for cells of uneven sizes
_SMALLEST_UNEVEN_CELL = 3  # pixels; any edge lies close to some line of a finer grid

_Pixels = NDArray[np.uint32]  # by row and column, as 0xRRGGBB
_Places = NDArray[np.intp]


def read(file: File, may_be_enlarged: bool) -> Entry:
    pixels = _flattened(_decoded(file), file)
    return _entry(file, _reduced(pixels) if may_be_enlarged else pixels, pixels)


def adapted(file: File, size: tuple[int, ...], colors: int | None) -> Entry:
    """Pixel art stays as it is, unless a size or colours are asked for. Other pictures are scaled.

    A `size` of one number is the longer side. The lightest shade becomes the background.
    """
    image = _decoded(file, may_blur=True)
    pixels = _flattened(image, file)
    cells = _reduced(pixels)
    if not (size or colors) and max(cells.shape) <= _LARGE and len(np.unique(cells)) <= MAX_COLORS:
        return _entry(file, cells, pixels)
    scale = (size or [_USUAL_SIDE])[0] / max(image.size)
    height, width = size if size[1:] else (max(round(side * scale), 1) for side in pixels.shape)
    common.require_side(max(height, width), "cells in a line", None)
    photo = Image.frombytes("RGB", image.size, pixels.astype("<u4").tobytes(), "raw", "BGRX")
    small = photo.resize((width, height), Image.Resampling.LANCZOS)
    inks = colors or 1
    small = small if inks > 1 else small.convert("L").convert("RGB")
    small = small.quantize(inks + 1, Image.Quantize.MAXCOVERAGE, kmeans=1)
    shades = np.reshape(small.getpalette() or [], (-1, 3))
    codes = shades @ [1 << 16, 1 << 8, 1] * (inks > 1)
    codes[(shades @ [299, 587, 114]).argmax()] = _WHITE
    cells = codes.astype(np.uint32)[np.asarray(small)]
    return _entry(file, cells, cells)


def _entry(file: File, cells: _Pixels, pixels: _Pixels) -> Entry:
    shades, picture = _numbered(cells)
    if max(cells.shape) > MAX_SIDE:
        cause = f"the picture has {_size(cells)} cells, past the limit of {MAX_SIDE:,} a side"
        raise SpecError(cause, mend="draw a pixel, or a square of pixels, for each cell")
    if cells.shape != pixels.shape:
        mend = "for a cell a pixel, pass --puzzle nonogram-pixels"
        file.note(f"read {_size(pixels)} pixels as {_size(cells)} cells; {mend}")
    if picture.all():
        file.warn("no cell is white or transparent, so the puzzle has no background")
    inks = [BLACK if rgb == BLACK.rgb else Color("", rgb, rgb) for rgb in shades]
    return grids.entry_of(picture.tolist(), dict(enumerate([WHITE, *inks])))


def _decoded(file: File, may_blur: bool = False) -> Image.Image:
    too_large = SpecError(f"the picture is past the limit of {MAX_PIXELS:,} pixels")
    common.limit("bytes", len(file.data))
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(file.data), formats=_KINDS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if image.format in ("JPEG", "MPO") and not may_blur:
                mend = "save the original as PNG, or give a photograph to `dlx make`"
                raise SpecError("JPEG blurs the cells", mend=mend)
            if getattr(image, "is_animated", False):
                file.warn("the picture has several frames, and only the first is read")
            if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them
                return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA")
            return ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except SpecError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error):
        mend = "save it as PNG, GIF, BMP, PBM or lossless WebP"
        raise SpecError("this is no picture, or a damaged one", mend=mend) from None


def _flattened(image: Image.Image, file: File) -> _Pixels:
    """On white paper. White ink alone on a clear sheet is taken for black."""
    clear = np.asarray(image.getchannel("A")) == 0
    paper = Image.new("RGB", image.size, WHITE.rgb)
    paper.paste(image, mask=image)
    pixels = np.frombuffer(paper.tobytes("raw", "BGRX"), "<u4").reshape(clear.shape) & _WHITE
    white = pixels == _WHITE
    if clear.any() and (white & ~clear).any():
        if white.all():
            file.note("the picture is white on a clear ground, so white is read as filled")
            return np.where(clear, _WHITE, _BLACK).astype(np.uint32)
        file.warn("both white and clear pixels are read as blank; tint the white to keep it")
    return pixels.astype(np.uint32, copy=False)


def _reduced(pixels: _Pixels) -> _Pixels:
    """One pixel from the middle of each cell."""
    height, width = pixels.shape
    down = np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)) + 1
    across = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=0)) + 1
    if not (down.size or across.size):
        return pixels
    scale = int(np.gcd.reduce([height, width, *down, *across]))
    if scale > 1 or max(height, width) <= _LARGE:
        return pixels[::scale, ::scale]
    for columns in range(len(across) + 1, min(MAX_SIDE, width // _SMALLEST_UNEVEN_CELL) + 1):
        rows = round(columns * height / width)
        is_square = rows and abs(rows * width / columns - height) < 1
        if is_square and _lie_on_grid(across, width, columns) and _lie_on_grid(down, height, rows):
            return pixels[np.ix_(_middles(height, rows), _middles(width, columns))]
    return pixels


def _lie_on_grid(edges: _Places, size: int, cells: int) -> bool:
    """Whether each edge is less than a pixel from a line of its own."""
    lines = np.rint(edges * cells / size)
    is_close = np.abs(edges - lines * size / cells) < 1
    return bool(is_close.all() and np.diff(lines, prepend=0, append=cells).all())


def _middles(size: int, cells: int) -> _Places:
    return (2 * np.arange(cells, dtype=np.intp) + 1) * size // (2 * cells)


def _numbered(cells: _Pixels) -> tuple[list[str], NDArray[np.uint8]]:
    """The shades other than white, darkest first, and for each cell its shade's number from 1."""
    seen = np.zeros(_WHITE + 1, np.bool_)
    seen[cells] = True
    shades = np.flatnonzero(seen[:_WHITE])
    if len(shades) > MAX_COLORS:
        cause = f"the picture has {len(shades):,} colours, past the limit of {MAX_COLORS}"
        mend = "draw and enlarge it without smoothing, or give it to `dlx make`"
        raise SpecError(cause, mend=mend)
    numbers = np.zeros(_WHITE + 1, np.uint8)
    numbers[shades] = np.arange(1, len(shades) + 1)
    return [f"#{shade:06x}" for shade in shades], numbers[cells]


def _size(pixels: _Pixels) -> str:
    return f"{pixels.shape[1]}×{pixels.shape[0]}"
