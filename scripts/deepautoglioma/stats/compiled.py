"""Kernels that numba compiles once, and that let other threads run."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np


def kernel(**options: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a decorator that compiles a function with numba, releasing the GIL and caching on disk if it can.

    Parameters
    ----------
    **options
        Passed to `numba.njit`.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        try:
            return numba.njit(nogil=True, cache=True, **options)(function)
        except RuntimeError:  # Neither the package's folder nor the home folder can be written to.
            return numba.njit(nogil=True, **options)(function)

    return decorate


def read_only(values: np.ndarray) -> np.ndarray:
    """View values as read-only float32, so that one compiled signature serves arrays and memory maps alike.

    Parameters
    ----------
    values : ndarray
        It is copied only if it is not contiguous float32.
    """
    view = np.ascontiguousarray(values, np.float32).view()
    view.flags.writeable = False
    return view
