"""How much less is known of a difference between classes once batches' offsets are estimated too.

Where batches differ in their mix of classes, an offset's error passes for a difference between classes
(Nygaard et al. 2016). A test of corrected values is valid if its variance is multiplied by a design effect:
the variance in a linear model of class and batch, over that in a model of class alone.
"""

import numpy as np

LEAST_INFORMATION = 1e-6
"""The share that is left of a difference between classes that have no batch in common."""


def of_contrasts(counts: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """Compute the design effect of each contrast's t test. It is 1 if all batches have one mix.

    Parameters
    ----------
    counts : array of shape (batches, classes)
        Patients.
    contrasts : array of shape (contrasts, classes)
        Each sums to 0.
    """
    alone, with_batches = (
        (contrasts @ np.linalg.pinv(information, 1e-12) * contrasts).sum(1)
        for information in _information(counts)
    )
    return _ratio(with_batches, alone)


def of_anova(counts: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Compute the number by which to divide each feature's F.

    Parameters
    ----------
    counts : array of shape (batches, classes)
        Patients.
    means : array of shape (classes, features)
        Of the corrected values.
    """
    return _ratio(*((information @ means * means).sum(0) for information in _information(counts)))


def _information(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The information matrices of the class means, without and with a term for each batch."""
    alone, with_batches = (
        np.diag(table.sum(0)) - table.T @ (table / table.sum(1, keepdims=True).clip(1))
        for table in (counts.sum(0, keepdims=True), counts)
    )
    return alone, with_batches + LEAST_INFORMATION * (alone - with_batches)


def _ratio(larger: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    return np.divide(larger, smaller, np.ones(len(larger)), where=smaller > 0).clip(1)
