"""Cox's score test of every column: one pass over a matrix, a tenth of the time that fitting takes."""

import numpy as np
from scipy.special import ndtr

from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.compiled import kernel, read_only
from deepautoglioma.stats.risk_sets import RiskSets

COLUMNS_PER_TASK = 8192


def score_screen(
    matrix: np.ndarray, time: np.ndarray, event: np.ndarray, rows: np.ndarray, centre: np.ndarray
) -> np.ndarray:
    """Compute each column's p-value by the log-rank test for trend; NaN for a constant column.

    Parameters
    ----------
    matrix : array of shape (samples, features)
        A NaN leaves its sample out of that feature's test.
    time, event : arrays of shape (n,)
        With at least one death.
    rows : int array of shape (n,)
        The rows to use.
    centre : array of shape (features,)
        About each column's mean. It is taken off, so that single precision serves.
    """
    sets = RiskSets(time, event == 1, np.arange(len(time)))
    died, ends_tie = np.zeros((2, len(time)), bool)
    died[sets.deaths] = ends_tie[sets.last_at_risk] = True
    values, order, centre = read_only(matrix), rows[sets.order].astype(np.int64), read_only(centre)

    def test(start: int) -> np.ndarray:
        own = centre[start : start + COLUMNS_PER_TASK]
        sums = np.zeros((6, len(own)), np.float32)
        _accumulate(values, order, died, ends_tie, start, own, sums)
        score, variance = sums[-2:].astype(float)
        return np.abs(score) / np.sqrt(np.where(variance > 0, variance, np.nan))

    return 2 * ndtr(-np.concatenate(list(in_threads(test, range(0, len(centre), COLUMNS_PER_TASK)))))


@kernel(error_model="numpy")
def _accumulate(
    values: np.ndarray,
    latest_first: np.ndarray,
    died: np.ndarray,
    ends_tie: np.ndarray,
    start: int,
    centre: np.ndarray,
    sums: np.ndarray,
) -> None:
    at_risk, total, squares, deaths, score, variance = sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]
    zero, one = np.float32(0), np.float32(1)
    for i in range(len(latest_first)):
        row = values[latest_first[i], start : start + len(centre)]
        for j in range(len(row)):
            value = row[j] - centre[j] if row[j] == row[j] else zero
            at_risk[j] += one if row[j] == row[j] else zero
            total[j] += value
            squares[j] += value * value
        for j in range(len(row) if died[i] else 0):
            deaths[j] += one if row[j] == row[j] else zero
            score[j] += row[j] - centre[j] if row[j] == row[j] else zero
        for j in range(len(row) if ends_tie[i] else 0):
            mean = total[j] / max(at_risk[j], one)
            spread = (squares[j] - total[j] * mean) / max(at_risk[j] - one, one)
            score[j] -= deaths[j] * mean
            variance[j] += deaths[j] * spread * (at_risk[j] - deaths[j]) / max(at_risk[j], one)
            deaths[j] = zero
