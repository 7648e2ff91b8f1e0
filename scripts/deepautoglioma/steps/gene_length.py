"""Counts against TPM. Counts and CPM grow with a gene's length; TPM, FPKM and array intensities do not.

So the two kinds of unit rank a sample's genes differently. But the sample shows its unit by itself: its
departure from the training samples' mean profile follows gene length. That trend is taken out of each
sample, so that no unit has to be named or guessed. Degraded RNA leaves the same trend.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.names import match_features
from deepautoglioma.steps.pools import LANDMARKS

TABLE = Path(__file__).parents[1] / "data" / "gene-lengths.tsv.gz"
MIN_GENES = 100
LEAST_EXPLAINED = 0.55
"""Of a sample's variance, by the mean profile and length. Under it the sample is of another platform, such
as an array beside RNA-seq, where the trend is no unit's and taking it out does harm."""

Lengths = dict[str, np.ndarray]


@cache
def known_lengths() -> pd.Series:
    """The log2 of human genes' median transcript length, by symbol and by Ensembl id."""
    return pd.read_csv(TABLE, sep="\t", index_col=0, keep_default_na=False)["log2_length"]


def fit_lengths(genes: pd.Index, mean: np.ndarray) -> Lengths | None:
    """Look up lengths for `in_training_unit`; None if the genes are unknown or the data is centred.

    Parameters
    ----------
    genes : Index
        The genes' names.
    mean : ndarray
        Their mean log2 expression in the training samples.
    """
    table = known_lengths()
    found = match_features(genes, table.index)
    # Weak genes sit on the floor of zero, where no unit moves them.
    landmarks = np.flatnonzero((found >= 0) & (mean > max(1, np.quantile(mean, 0.25))))
    if len(landmarks) < MIN_GENES:
        return None
    length = table.to_numpy()[found]
    landmarks = landmarks[:: -(-len(landmarks) // LANDMARKS)]
    return {
        "length": np.where(found >= 0, length - length[landmarks].mean(), 0).astype(np.float32),
        "landmarks": landmarks.astype(np.int32),
    }


def for_merged_cohorts(lengths: Lengths, samples: Iterable[np.ndarray], mean: np.ndarray) -> Lengths:
    """Take the trend out of every sample, if some training samples are under `LEAST_EXPLAINED`.

    Otherwise that limit would divide one platform's samples into two groups, which look like subtypes.

    Parameters
    ----------
    lengths : dict
        From `fit_lengths`.
    samples : iterable of ndarray
        The training samples.
    mean : ndarray
        Their mean.
    """
    if all(length_slope(sample, mean, lengths) for sample in samples):
        return lengths
    return lengths | {"least_explained": np.zeros(1)}


def in_training_unit(sample: np.ndarray, mean: np.ndarray, lengths: Lengths) -> np.ndarray:
    """The sample without its trend in gene length.

    Only the order of the result is meaningful.

    Parameters
    ----------
    sample : ndarray
        One sample's log2 expression, with NaN for missing genes.
    mean : ndarray
        The training samples' mean.
    lengths : dict
        From `fit_lengths`.
    """
    slope = length_slope(sample, mean, lengths)
    if not slope:
        return sample
    if (sample < 0).any():
        return sample - slope * lengths["length"]
    # A unit multiplies x, not x + 1: genes that are off stay off.
    return np.log2((np.exp2(sample) - 1) * np.exp2(-slope * lengths["length"]) + 1)


def length_slope(sample: np.ndarray, mean: np.ndarray, lengths: Lengths) -> float:
    """The slope of log expression on log length, beside the mean profile; 0 if it cannot be told.

    Parameters
    ----------
    sample, mean, lengths
        As for `in_training_unit`.
    """
    genes = lengths["landmarks"][np.isfinite(sample[lengths["landmarks"]])]
    if len(genes) < MIN_GENES / 2:
        return 0.0
    table = np.array([mean[genes], lengths["length"][genes], sample[genes]], float)
    table -= table.mean(1, keepdims=True)
    squares = table @ table.T
    slopes = np.linalg.solve(squares[:2, :2] + 1e-6 * np.eye(2), squares[:2, 2])
    least = lengths.get("least_explained", LEAST_EXPLAINED)
    return float(slopes[1]) if np.all(slopes @ squares[:2, 2] > least * squares[2, 2]) else 0.0
