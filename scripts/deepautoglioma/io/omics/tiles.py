"""Holding a file's values so that each sample's memory can be given back once the cohort has them.

`free` would keep such small pieces for reuse, and a large matrix would then be in memory twice.
"""

import mmap
from collections.abc import Iterable

import numpy as np

TILE_VALUES = 1 << 24
PAGE_VALUES = mmap.PAGESIZE // np.dtype(np.float32).itemsize


def tiled(parts: Iterable[np.ndarray], samples_in_rows: bool) -> list[np.ndarray]:
    """Copy a file's rows into tiles, in which each sample has pages of memory to itself.

    Parameters
    ----------
    parts : iterable of numpy.ndarray
        Consecutive rows, each part of the shape (the file's columns, some of its rows).
    samples_in_rows : bool

    Returns
    -------
    list of numpy.ndarray
        Float32, and shaped like the parts.
    """
    tiles: list[np.ndarray] = []
    rows = free = 0
    for part in parts:
        if samples_in_rows:
            tiles.append(_tile(*part.T.shape).T)
            tiles[-1][:] = part
            continue
        while left := part.shape[1]:
            if not free:  # tiles grow with the file, so that a small one reserves little
                free = _whole_pages(min(max(rows, left), TILE_VALUES // len(part)))
                tiles.append(_tile(len(part), free))
            count = min(left, free)
            tiles[-1][:, -free:][:, :count] = part[:, :count]
            part, rows, free = part[:, count:], rows + count, free - count
    return [*tiles[:-1], tiles[-1][:, :-free]] if free else tiles


def release(values: np.ndarray) -> None:
    """Give back the memory of one sample's part of a tile, which must not be read again.

    Parameters
    ----------
    values : numpy.ndarray of shape (features,)
        If it is no part of a tile, as in a user's own array, it is left alone.
    """
    tile = values.base
    if isinstance(tile, np.ndarray) and isinstance(tile.base, _Pages):
        tile.base.madvise(mmap.MADV_DONTNEED, values.ctypes.data - tile.ctypes.data, tile.strides[0])


class _Pages(mmap.mmap):
    """The memory of a tile, as opposed to a file that a user has mapped."""


def _tile(samples: int, features: int) -> np.ndarray:
    shape = samples, _whole_pages(features)
    size = max(1, samples) * shape[1] // PAGE_VALUES * mmap.PAGESIZE
    try:
        pages = _Pages(-1, size, mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError("The matrix does not fit in memory.") from error
    return np.ndarray(shape, np.float32, pages)[:, :features]


def _whole_pages(values: int) -> int:
    return max(1, -(-values // PAGE_VALUES)) * PAGE_VALUES
