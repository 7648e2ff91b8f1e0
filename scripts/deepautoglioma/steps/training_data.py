"""What a classifier head is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from deepautoglioma.networks.layers import Weights
from deepautoglioma.steps.memo import Memo

Fit = tuple[Weights, np.ndarray]
"""The final model's weights, and held-out scores as copies × samples × classes."""


@dataclass(frozen=True)
class TrainingData:
    """What a head is fitted on: inputs, labels, sample weights and inner folds."""

    copies: np.ndarray
    """Copies × samples × inputs: the samples as they are, then masked."""
    labels: np.ndarray
    weights: np.ndarray
    held_out: np.ndarray
    """Fits × samples. The first fit, which holds nobody out, is the final model; the rest are inner folds."""
    classes: int
    features: Iterator[np.ndarray]
    """Each copy's samples × selected features. They can be large, so are made one at a time, if asked for."""
    omic_of_feature: np.ndarray
    """The number of the omic that each selected feature belongs to."""
    omic_weights: np.ndarray
    """By number, how much each omic counts."""
    memo: Memo
    """Shared with a variant of the model that has the same `features`, and all else but `copies`."""

    @property
    def prior(self) -> np.ndarray:
        """The classes' log shares."""
        return np.log(np.bincount(self.labels, self.weights) / self.weights.sum())

    def held_out_scores(self, x: np.ndarray, coef: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        """Score each sample by the linear model that did not see it.

        Parameters
        ----------
        x : ndarray of shape (..., samples, inputs)
        coef : ndarray of shape (fits, inputs, classes)
        intercept : ndarray of shape (fits, classes)

        Returns
        -------
        ndarray of shape (..., samples, classes)
        """
        scores = np.zeros((*x.shape[:-1], self.classes), np.float32)
        for fit, rows in enumerate(self.held_out):
            scores[..., rows, :] = x[..., rows, :] @ coef[fit] + intercept[fit]
        return scores

    def linear_fit(self, coef: np.ndarray, intercept: np.ndarray) -> Fit:
        """Make a head's result from linear models on `copies`.

        Parameters
        ----------
        coef, intercept
            As for `held_out_scores`.
        """
        final = {"linear": coef[:1], "linear_bias": intercept[:1]}
        return final, self.held_out_scores(self.copies, coef, intercept)


class HeadSettings(Protocol):
    """The settings of `Classify` that heads read, beside those of a network's `Schedule`."""

    method: str
    top_features: int
    shortcut: bool
    convolutions: int
    filters: int
    kernel_size: int
    hidden: int
    activation: str
