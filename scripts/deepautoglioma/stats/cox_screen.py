"""One Cox model for each of very many features."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from deepautoglioma.errors import InputError
from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.cox_kernel import LANES, NO_DEATHS, STATUSES, fit_blocks, new_workspace
from deepautoglioma.stats.risk_sets import RiskSets

BLOCKS_PER_TASK = 16


def cox_screen(
    matrix: ArrayLike, time: ArrayLike, event: ArrayLike, rows: ArrayLike | None = None
) -> pd.DataFrame:
    """Fit a univariate Cox model to every column of a matrix, as R's coxph would.

    Ties are handled by Efron's method. The matrix is read a few columns at a time and never copied whole.

    Parameters
    ----------
    matrix : array or pandas.DataFrame of shape (samples, features)
        A NaN leaves its sample out of that feature's model.
    time, event : arrays of shape (samples,)
        Follow-up times, and 1 for a death or 0 for a censored time. A NaN in either leaves its sample out of
        all models.
    rows : int array, optional
        Use only these rows of the matrix. `time` and `event` then have one entry for each.

    Returns
    -------
    pandas.DataFrame
        A row for each feature, with `coef` (the log hazard ratio per unit), `se`, `z`, Wald's `p` and
        `status`. The numbers are NaN unless the status is "ok". The others are "constant", "separated" (the
        feature orders the deaths perfectly, so its coefficient is infinite), "no deaths", "infinite values"
        and "not converged".

    Raises
    ------
    InputError
        If the arguments are not numbers, do not match in size or order, or hold an impossible time or event.
    """
    values = _numbers(matrix, "matrix", dimensions=2)
    used = _rows(rows, len(values))
    _check_same_samples(matrix, used, time, event)
    times, events = _outcome(time, event, len(used))
    n_blocks = -(-values.shape[1] // LANES)
    status = np.full((n_blocks, LANES), NO_DEATHS, dtype=np.int8)
    found = np.full((n_blocks, LANES, 2), np.nan)

    known = np.flatnonzero(~np.isnan(times + events))
    if events[known].any():
        sets = RiskSets(times, events == 1, known)
        ties = np.column_stack([sets.deaths[sets.first_of_tie], sets.last_at_risk[sets.first_of_tie] + 1])
        latest_first = used[sets.order[: ties[-1, 1]]]

        def fit(first: int) -> None:
            last = first + BLOCKS_PER_TASK
            blocks = _in_blocks(values[latest_first, first * LANES : last * LANES])
            fit_blocks(blocks, ties, new_workspace(), status[first:last], found[first:last])

        list(in_threads(fit, range(0, n_blocks, BLOCKS_PER_TASK)))

    coef, se = found.reshape(-1, 2)[: values.shape[1]].T
    names = np.array(STATUSES, dtype=object)[status.ravel()[: len(coef)]]
    return pd.DataFrame(
        {"coef": coef, "se": se, "z": coef / se, "p": 2 * ndtr(-np.abs(coef / se)), "status": names},
        index=matrix.columns if isinstance(matrix, pd.DataFrame) else None,
    )


def _in_blocks(columns: np.ndarray) -> np.ndarray:
    if short := -columns.shape[1] % LANES:
        columns = np.pad(columns, ((0, 0), (0, short)))
    return np.ascontiguousarray(columns.reshape(len(columns), -1, LANES).swapaxes(0, 1), dtype=float)


def _numbers(given: Any, name: str, dimensions: int) -> np.ndarray:
    try:
        values = np.asarray(given)
        if values.dtype.kind not in "fiub":
            values = np.where(pd.isna(values), np.nan, values.astype(object)).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"cox_screen: {name} must hold only numbers, with NaN for missing ({error})."
        ) from None
    if values.ndim != dimensions:
        wanted = "samples × features" if dimensions == 2 else "one value for each sample"
        raise InputError(f"cox_screen: {name} has shape {values.shape}. Give {wanted}.")
    return values


def _rows(rows: ArrayLike | None, size: int) -> np.ndarray:
    used = np.arange(size) if rows is None else np.asarray(rows)
    if used.ndim != 1 or (
        len(used) and (used.dtype.kind not in "iu" or used.min() < 0 or used.max() >= size)
    ):
        raise InputError(f"cox_screen: rows must be row numbers of the matrix, from 0 to {size - 1}.")
    return used


def _check_same_samples(matrix: Any, used: np.ndarray, *outcomes: Any) -> None:
    """Arguments are matched by position, which would be silently wrong for labels in different orders."""
    labels = [outcome.index for outcome in outcomes if isinstance(outcome, pd.Series)]
    if isinstance(matrix, pd.DataFrame):
        labels.append(matrix.index[used])
    for index in labels[1:]:
        if not index.equals(labels[0]) and set(index) == set(labels[0]):
            raise InputError(
                "cox_screen: matrix, time and event list their samples in different orders. "
                "Put them in one order, for example with time.loc[matrix.index]."
            )


def _outcome(time: ArrayLike, event: ArrayLike, size: int) -> tuple[np.ndarray, np.ndarray]:
    times, events = _numbers(time, "time", 1).astype(float), _numbers(event, "event", 1).astype(float)
    if not len(times) == len(events) == size:
        raise InputError(
            f"cox_screen: there are {size} samples, {len(times)} times and {len(events)} events. "
            "Give one time and event for each sample, with the samples in the matrix's rows."
        )
    if len(wrong := times[(times < 0) | np.isinf(times)]):
        raise InputError(f"cox_screen: time holds {wrong[0]:g}. Give finite times of zero or more.")
    if len(wrong := events[~np.isin(events, (0, 1)) & ~np.isnan(events)]):
        raise InputError(
            f"cox_screen: event holds {wrong[0]:g}. Give 1 for a death and 0 for a censored time."
        )
    return times, events
