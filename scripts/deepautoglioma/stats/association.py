"""Tests of association.

The rank tests take many columns at once and leave out missing values; SciPy's would go column by column.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import chdtrc, ndtr, stdtr

SMALLEST_EXPECTED_COUNT = 5
EXACT_BELOW = 50
RANDOM_TABLES = 99_999


class Outcome(NamedTuple):
    """The name of the test that was used, and its p-value."""

    test: str
    p: float


def _ranks(values: np.ndarray) -> np.ndarray:
    """Mid-ranks down each column, less their mean; 0 where the value is missing."""
    missing = np.isnan(values)
    ranked = stats.rankdata(np.where(missing, np.inf, values).T, axis=1).T
    return np.where(missing, 0.0, ranked - ((~missing).sum(axis=0) + 1) / 2)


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
    missing = np.isnan(x) | np.isnan(y)
    a, b = _ranks(np.where(missing, np.nan, x)), _ranks(np.where(missing, np.nan, y))
    freedom = (~missing).sum(axis=0) - 2
    with np.errstate(divide="ignore", invalid="ignore"):
        r = np.clip((a * b).sum(axis=0) / np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0)), -1, 1)
        r[freedom < 1] = np.nan
        return r, 2 * stdtr(freedom, -np.abs(r) * np.sqrt(freedom / (1 - r * r)))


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
    members = (np.unique(groups)[:, None] == groups).astype(float)
    ranked, sizes = _ranks(values), members @ ~np.isnan(values)
    sums, total, freedom = members @ ranked, sizes.sum(axis=0), (sizes > 0).sum(axis=0) - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = (ranked * ranked).sum(axis=0) / (total - 1)
        if len(members) == 2:
            p = 2 * ndtr(
                -np.maximum(np.abs(sums[0]) - 0.5, 0) / np.sqrt(variance * sizes.prod(axis=0) / total)
            )
        else:
            p = chdtrc(freedom, np.nansum(sums * sums / sizes, axis=0) / variance)
    return np.where(freedom > 0, p, np.nan)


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
