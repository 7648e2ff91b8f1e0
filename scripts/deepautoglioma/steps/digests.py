"""One-way digests, which tell whether a sample trained the model.

Features are read four at a time. Each four values are put into coarse bins and hashed to one bit of a table
that all patients share (a Bloom filter). The table is so small that one pattern in 16 finds its bit set by
chance: thousands of patterns fit each bit, and nothing links one set of four to the next. So neither values
nor ids can be read back, yet a training sample finds all of its bits set.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from deepautoglioma.steps.base import Step
from deepautoglioma.steps.state import Digest, Inputs, State

TOGETHER = 4
MAX_SETS = 1000
BITS_PER_PATTERN = 16
BETA_BIN = 0.01
LOG_RATIO_BIN = 0.125
TO_LOG2 = (1.0, 1 / np.log(2), 1 / np.log10(2))
MAX_SHARED = 0.2
"""A set is of no use if more patients than this share their pattern on it with another."""
FALSE_ALARM = 1e-6


def seen(steps: Sequence[Step], state: State) -> np.ndarray | None:
    """Whether each sample trained the model, by any of its omics and whatever its id.

    Parameters
    ----------
    steps : sequence of Step
        A fitted model's steps.
    state : State
        What those steps made of the samples.

    Returns
    -------
    ndarray or None
        A boolean for each sample; None if the model cannot tell. It may have been saved without digests, or
        the samples may have only omics whose patterns many patients share, such as mutations.
    """
    digests = [entry for step in steps for entry in step.digests(state)]
    found = [
        matches(digest, inputs) for digest, inputs in digests if _can_tell(digest) and inputs.present.any()
    ]
    return np.any(found, axis=0) if found else None


def fit_digest(inputs: Inputs, patients: np.ndarray, absolute: bool) -> Digest:
    """Make the digest of one omic's training samples.

    Parameters
    ----------
    inputs : Inputs
        The omic as it was measured.
    patients : ndarray
        Each sample's patient.
    absolute : bool
        False for logs of abundance, where only ratios count, which no library size changes.
    """
    kept = np.flatnonzero(inputs.kept)
    # The betas that vary most differ most between patients; the highest genes suffer least from rounding.
    best = kept[np.argsort(-(inputs.spread if absolute else inputs.mean)[kept], kind="stable")]
    columns = np.sort(best[: min(len(best) // TOGETHER, MAX_SETS) * TOGETHER]).astype(np.int32)
    values, patients = inputs.take(columns)[inputs.present], patients[inputs.present]
    scale = "absolute" if absolute else "log" if (values < 0).any() else "log(x + 1)"
    patterns, known = _patterns(values, scale, columns)
    shared, distinct = _shared_patterns(patterns, known, pd.factorize(patients)[0])
    useful = shared.sum(0) <= MAX_SHARED * known.sum(0)
    known, shared = known & useful, shared & useful
    bits = np.zeros(BITS_PER_PATTERN * max(1, distinct[useful].sum()), bool)
    bits[patterns[known] % np.uint64(len(bits))] = True
    alike = np.quantile(shared.sum(1) / known.sum(1).clip(1), 0.9)
    chance = float(min(0.9, 1.5 * (1 / BITS_PER_PATTERN + alike)))  # with room for a very typical patient
    return {
        "columns": columns.reshape(-1, TOGETHER)[useful].ravel(),
        "scale": scale,
        "bits": np.packbits(bits),
        "chance": chance,
    }


def matches(digest: Digest, inputs: Inputs) -> np.ndarray:
    """Whether each sample finds more of its bits set than a new patient could.

    Parameters
    ----------
    digest : dict
        From `fit_digest`.
    inputs : Inputs
        The omic as it was measured.
    """
    bits, chance = np.unpackbits(digest["bits"]).view(bool), digest["chance"]
    found = np.zeros(len(inputs.rows), bool)
    for values in _in_each_log_base(inputs.take(digest["columns"]), digest["scale"]):
        patterns, known = _patterns(values, digest["scale"], digest["columns"])
        hits, tried = (bits[patterns % np.uint64(len(bits))] & known).sum(1), known.sum(1)
        found |= (bdtrc(hits - 1, tried, chance) < FALSE_ALARM) & (hits > tried * (chance + (1 - chance) / 8))
    return found


def _shared_patterns(
    patterns: np.ndarray, known: np.ndarray, owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Samples × sets: whether another patient has that pattern; and each set's number of patterns.

    It goes set by set, since one table of a large cohort's patterns would outgrow the processor's cache.
    """
    shared, distinct = np.zeros(known.shape, bool), np.zeros(known.shape[1], int)
    for at, rows in enumerate(map(np.flatnonzero, known.T)):
        codes, kinds = pd.factorize(patterns[rows, at])
        any_owner = np.empty(len(kinds), int)
        any_owner[codes] = owners[rows]
        shared[rows, at] = np.bincount(codes, any_owner[codes] != owners[rows])[codes] > 0
        distinct[at] = len(kinds)
    return shared, distinct


def _can_tell(digest: Digest) -> bool:
    return digest["chance"] ** (len(digest["columns"]) // TOGETHER) < FALSE_ALARM


def _in_each_log_base(values: np.ndarray, scale: str) -> Iterator[np.ndarray]:
    """The values, as they would be if their logarithm had been taken to each usual base."""
    for factor in TO_LOG2[: 1 if scale == "absolute" else None]:
        yield values * np.float32(factor)


def _patterns(values: np.ndarray, scale: str, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Samples × sets: a hash of each set's binned values, and whether all of them are known."""
    sets = values.reshape(len(values), len(columns) // TOGETHER, TOGETHER)
    with np.errstate(all="ignore"):  # a gene that is off has no ratio
        if scale == "log(x + 1)":
            sets = np.log2(np.exp2(sets) - 1)
        bins = sets / BETA_BIN if scale == "absolute" else (sets[..., 1:] - sets[..., :1]) / LOG_RATIO_BIN
    known = np.isfinite(bins).all(2)
    # The edges lie just off the halves, where values with few decimals would sit.
    bins = np.floor(np.where(known[..., None], bins, 0) + 0.51).astype(np.int64)
    keys = np.broadcast_to(columns[::TOGETHER].astype(np.int64), known.shape)
    for place in range(bins.shape[2]):
        keys = keys * 1021 + bins[..., place]
    return pd.util.hash_array(keys.ravel()).reshape(known.shape), known
