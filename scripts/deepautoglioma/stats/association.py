"""Tests of association, by SciPy, with R's choices among them."""

from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import stats

SMALLEST_EXPECTED_COUNT = 5
EXACT_BELOW = 50
RANDOM_TABLES = 99_999


class Outcome(NamedTuple):
    """The name of the test that was used, and its p-value."""

    test: str
    p: float


def spearman(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compute Spearman's correlation between matching columns of two matrices.

    Parameters
    ----------
    x, y : arrays of shape (samples, columns)
        A sample is left out of a column where either value is NaN.

    Returns
    -------
    r, p : arrays of shape (columns,)
        The p-value is two-sided, by the t approximation. Both are NaN with under three samples.
    """
    x, y = np.where(np.isnan(x + y), np.nan, np.array([x, y], dtype=float))
    tested = _varies(x) & _varies(y) & (np.isfinite(x).sum(axis=0) > 2)
    r, p = np.full((2, len(tested)), np.nan)
    gappy = np.isnan(x).any(axis=0)
    for columns in (tested & gappy, tested & ~gappy):  # one NaN makes SciPy take all columns one by one
        found = stats.spearmanrho(x[:, columns], y[:, columns], nan_policy="omit")
        r[columns], p[columns] = found.statistic, found.pvalue
    return r, p


def rank_test(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Test each column for a difference between groups, by a large-sample rank test corrected for ties.

    This is Wilcoxon's rank-sum test with continuity correction for two groups, and Kruskal-Wallis for more.

    Parameters
    ----------
    values : array of shape (samples, columns)
        NaN is left out.
    groups : array of shape (samples,)

    Returns
    -------
    array of shape (columns,)
        The p-values; NaN for a column that is constant or known in one group only.
    """
    parts = [values[groups == group].astype(float) for group in np.unique(groups)]
    test = partial(stats.mannwhitneyu, method="asymptotic") if len(parts) == 2 else stats.kruskal
    known = np.column_stack([np.isfinite(part).any(axis=0) & _varies(values) for part in parts])
    p = np.full(len(known), np.nan)
    for present in np.unique(known[known.sum(axis=1) > 1], axis=0):  # SciPy gives NaN if any group is empty
        columns = (known == present).all(axis=1)
        p[columns] = test(*(part[:, columns] for part in compress(parts, present)), nan_policy="omit").pvalue
    return p


def rank_test_name(n_groups: int) -> str:
    """Name the test that `rank_test` runs.

    Parameters
    ----------
    n_groups : int
    """
    return "Wilcoxon" if n_groups == 2 else "Kruskal-Wallis"


def compare_numbers(values: np.ndarray, groups: np.ndarray) -> Outcome:
    """Test one numeric variable for a difference between groups.

    As in R, the test is exact for two groups of under 50 without ties. Otherwise it is `rank_test`.

    Parameters
    ----------
    values, groups : arrays of shape (samples,)
        Without missing values.
    """
    parts = [values[groups == group] for group in np.unique(groups)]
    if len(parts) == 2 and max(map(len, parts)) < EXACT_BELOW and len(np.unique(values)) == len(values):
        return Outcome("Wilcoxon (exact)", float(stats.mannwhitneyu(*parts, method="exact").pvalue))
    return Outcome(rank_test_name(len(parts)), float(rank_test(values[:, None], groups)[0]))


def compare_counts(table: np.ndarray) -> Outcome:
    """Test a contingency table for independence.

    This is Pearson's chi-squared test, with Yates's correction for 2 × 2. If an expected count is under 5 it
    is Fisher's test: exact for 2 × 2, and by seeded Monte Carlo otherwise.

    Parameters
    ----------
    table : array of shape (rows, columns)
        Counts, with no empty row or column. With a single row or column, p is NaN.
    """
    if min(table.shape) < 2:
        return Outcome("chi-squared", np.nan)
    pearson = stats.chi2_contingency(table)
    if pearson.expected_freq.min() >= SMALLEST_EXPECTED_COUNT:
        return Outcome("chi-squared", float(pearson.pvalue))
    if table.shape == (2, 2):
        return Outcome("Fisher (exact)", float(stats.fisher_exact(table).pvalue))
    sampling = stats.MonteCarloMethod(RANDOM_TABLES, batch=10_000, rng=np.random.default_rng(0))
    return Outcome("Fisher (Monte Carlo)", stats.fisher_exact(table, method=sampling).pvalue.item())


def predictability(table: np.ndarray) -> tuple[float, float]:
    """Measure how well the row of a contingency table predicts the column.

    Parameters
    ----------
    table : array of shape (rows, columns)
        Counts.

    Returns
    -------
    accuracy : float
        The share that is right when each row predicts its commonest column.
    lambda : float
        Goodman and Kruskal's lambda: the share of errors that this saves, against always predicting the
        commonest column overall. NaN if only one column has counts.
    """
    accuracy, baseline = table.max(axis=1).sum() / table.sum(), table.sum(axis=0).max() / table.sum()
    return float(accuracy), float((accuracy - baseline) / (1 - baseline)) if baseline < 1 else np.nan


def _varies(values: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
