"""Each sample's most similar others, in cohorts of any size.

scikit-learn's search by cosine takes several times as long, and fills a gigabyte with distances.
"""

import numpy as np

from deepautoglioma.runtime import in_threads

SKETCH_AXES = 256
ROWS_PER_TASK = 128


def sketched(profiles: np.ndarray) -> np.ndarray:
    """Centre the features, and project them at random onto `SKETCH_AXES` axes, which keeps cosines roughly.

    Parameters
    ----------
    profiles : float32 array of shape (samples, features)
        Without NaN. With no more features than that, they are only centred.
    """
    centred = profiles - profiles.mean(axis=0)
    if centred.shape[1] <= SKETCH_AXES:
        return centred
    return centred @ np.random.default_rng(0).standard_normal((centred.shape[1], SKETCH_AXES), np.float32)


def unit_rows(points: np.ndarray) -> np.ndarray:
    """Scale each row to length 1, unless it is all zero.

    Parameters
    ----------
    points : array of shape (samples, features)
    """
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)


def nearest(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Find each row's most similar others by cosine, exactly.

    Parameters
    ----------
    points : array of shape (samples, features)
        At least two rows.
    count : int
        How many to find, if there are that many.

    Returns
    -------
    rows, cosines : arrays of shape (samples, count)
        The nearest first.
    """
    unit, count = unit_rows(points), min(count, len(points) - 1)

    def search(start: int) -> tuple[np.ndarray, np.ndarray]:
        cosines = unit[start : start + ROWS_PER_TASK] @ unit.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        rows = np.array([np.argpartition(own, -count)[-count:].copy() for own in cosines])
        rows = np.take_along_axis(rows, np.lexsort((rows, -np.take_along_axis(cosines, rows, 1))), 1)
        return rows, np.take_along_axis(cosines, rows, 1)

    rows, cosines = zip(*in_threads(search, range(0, len(unit), ROWS_PER_TASK)), strict=True)
    return np.concatenate(rows), np.concatenate(cosines)
