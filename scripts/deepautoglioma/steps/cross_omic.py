"""Predicting an omic that a sample lacks from those that it has.

There is one ridge regression for each ordered pair of omics, on their principal coordinates. So any subset of
omics can stand in for the rest, and no patient need have them all.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from deepautoglioma.stats.disclosure import MIN_GROUP, to_standard_error
from deepautoglioma.steps.state import Blocks

Regressions = dict[str, dict[str, dict[str, np.ndarray]]]
"""By the omic predicted, then by the omic read: "coef", whose last row is the intercept, and "trust", the
ratio of explained to unexplained variance on each predicted axis."""
Masks = dict[str, np.ndarray]
"""By omic, whether each sample has it."""


def fit_regressions(
    coordinates: Blocks, present: Masks, once: Callable[[np.ndarray], np.ndarray]
) -> Regressions:
    """Regress each omic on each other one, in the patients who have both.

    Parameters
    ----------
    coordinates : dict
        By omic, samples × axes.
    present : dict
        By omic, a mask of the samples that have it.
    once : callable
        Narrows a mask to one sample for each patient.
    """
    from deepautoglioma.stats.ridge import ridge_regression

    regressions: Regressions = {}
    for pair in combinations(coordinates, 2):
        used = once(present[pair[0]] & present[pair[1]])
        if used.sum() < MIN_GROUP:
            continue
        # Rounded for privacy: the exact means would reveal the patients with one omic, who may be just one.
        mean = {
            name: to_standard_error(coordinates[name][used].mean(0), coordinates[name][used]) for name in pair
        }
        for target, source in (pair, pair[::-1]):
            x, y = (coordinates[name][used] - mean[name] for name in (source, target))
            slopes = ridge_regression(x, y)
            # Adjusted for the slopes' number, or the source with the fewest patients would be trusted most.
            explained = (x @ slopes).var(0) * max(0.01, 1 - x.shape[1] / len(x))
            regressions.setdefault(target, {})[source] = {
                "coef": np.vstack([slopes, mean[target] - mean[source] @ slopes]).astype(np.float32),
                "trust": (explained / ((y - x @ slopes).var(0) + 1e-9) + 1e-6).astype(np.float32),
            }
    return regressions


def with_absent_predicted(regressions: Regressions, coordinates: Blocks, present: Masks) -> Blocks:
    """Replace the coordinates of each absent omic by the weighted mean of the others' predictions.

    Parameters
    ----------
    regressions : dict
        From `fit_regressions`.
    coordinates : dict
        By omic, samples × axes.
    present : dict
        By omic, a mask of the samples that have it.
    """
    filled = {name: scores.copy() for name, scores in coordinates.items()}
    for target in regressions:
        terms = list(_terms(regressions, target, present))
        for _, rows, _, _ in terms:
            filled[target][rows] = 0
        for source, rows, coef, share in terms:
            filled[target][rows] += share * (coordinates[source][rows] @ coef[:-1] + coef[-1])
    return filled


def backpropagate_predictions(regressions: Regressions, gradient: Blocks, present: Masks) -> Blocks:
    """Pass the gradient on each absent omic back to the omics that predicted it.

    Parameters
    ----------
    regressions, present
        As for `with_absent_predicted`.
    gradient : dict
        By omic, samples × axes.
    """
    total = {name: values.copy() for name, values in gradient.items()}
    for target in regressions:
        for source, rows, coef, share in _terms(regressions, target, present):
            total[source][rows] += share * gradient[target][rows] @ coef[:-1].T
    return total


def _terms(
    regressions: Regressions, target: str, present: Masks
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Each source, the samples in which it predicts the target, its coefficients, and its share by axis."""
    sources = regressions[target]
    total = sum(present[source][:, None] * fit["trust"] for source, fit in sources.items())
    for source, fit in sources.items():
        rows = present[source] & ~present[target]
        yield source, rows, fit["coef"], fit["trust"] / np.asarray(total)[rows]
