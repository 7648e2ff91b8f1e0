"""Bringing one sample's values to the scale of its kind of omic, judging by that sample alone."""

from collections.abc import Callable

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.numbers import CORRECT_IT
from deepautoglioma.omic_kinds import OmicKind, Scale
from deepautoglioma.option_names import option_label

Place = Callable[[int], str]
"""Names the file, the sample and the feature at a position."""

LARGEST_LOG = 40
"""No log2 value comes near this, and the top count, TPM or intensity of a sample is far above it."""
BETA_SLACK = 0.01
FEWEST_FOR_A_SHAPE = 50
LOGGED = "log2(x + 1) taken"
FROM_M_VALUES = "M-values turned into betas"
FROM_SHIFTED = "betas less 0.5 turned into betas"
FROM_PERCENTAGES = "percentages turned into betas"
FROM_COUNTS = "counts of mutations turned into 0 or 1"
FROM_COPIES = "absolute copy numbers turned into log2 ratios to the median"
MOST_MUTATIONS = 1000
"""In one gene of one tumour. Larger numbers are something else, such as counts of reads."""
LOWEST_RATIO = 0.25
"""Stands for no copy at all, and so gives a deep deletion the -2 that GISTIC gives it."""


def rescale(kind: OmicKind, values: np.ndarray, place: Place) -> str:
    """Check one sample's values, and bring them to the scale of their kind.

    Parameters
    ----------
    kind : OmicKind
    values : numpy.ndarray of shape (features,)
        Changed in place.
    place : callable
        Names the file, the sample and the feature at a position, for messages.

    Returns
    -------
    str
        What was done; '' if nothing.
    """
    by_scale = {Scale.LOG2: to_log2, Scale.BETA: to_betas, Scale.BINARY: _to_binary, Scale.AS_GIVEN: _finite}
    change = by_scale[kind.scale](values, place)
    return _to_ratios(values) if kind.may_be_absolute else change


def _finite(values: np.ndarray, place: Place) -> str:
    if len(infinite := np.flatnonzero(np.isinf(values))):
        raise InputError(f"{place(int(infinite[0]))}: the value is infinite. {CORRECT_IT}")
    return ""


def _to_binary(values: np.ndarray, place: Place) -> str:
    wrong = np.flatnonzero((values < 0) | (values > MOST_MUTATIONS) | (np.floor(values) < values))
    if len(wrong):
        raise InputError(
            f"{place(int(wrong[0]))}: {values[wrong[0]]:g} is neither 0, 1 nor a count of mutations. "
            f"{CORRECT_IT} If the file holds something else, such as copy number, name the omic so."
        )
    counts = (values > 1).any()
    np.minimum(values, 1, out=values)
    return FROM_COUNTS if counts else ""


def _to_ratios(values: np.ndarray) -> str:
    """GISTIC's calls and log ratios have a median of about 0, and absolute copy numbers one of 2 or more."""
    known = values[~np.isnan(values)]
    if len(known) < FEWEST_FOR_A_SHAPE or known.min() < 0 or (ploidy := np.median(known)) < 1.5:
        return ""
    values[:] = np.log2(np.maximum(values / ploidy, LOWEST_RATIO))
    return FROM_COPIES


def to_log2(values: np.ndarray, place: Place) -> str:
    """Take log2(x + 1) of one sample's expression, unless it is on a log scale already.

    Parameters
    ----------
    values : numpy.ndarray of shape (features,)
        Changed in place. They count as unlogged if any exceeds `LARGEST_LOG`; negative ones keep their sign.
        Minus infinity, the log of zero, becomes the smallest finite value.
    place : callable
        Names the file, the sample and the feature at a position, for messages.

    Returns
    -------
    str
        What was done; '' if no logarithm was taken.

    Raises
    ------
    InputError
        If a value is impossible beside the others, such as 9999 among logarithms.
    """
    if (values == -np.inf).any():  # the log of zero
        finite = values[np.isfinite(values)]
        values[values == -np.inf] = finite.min() if len(finite) else np.nan
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    known = np.count_nonzero(~np.isnan(values))
    unlogged = high > LARGEST_LOG
    # One huge value among logs, such as 9999 for missing, must not make the sample pass for counts.
    stray = high > 5 * LARGEST_LOG and known >= 50 and np.sum(values > 25) == 1 and np.nanmedian(values) > 3
    if high == np.inf or stray:
        at = int(np.nanargmax(values))
        raise InputError(
            f"{place(at)}: {high:g} is impossible beside the sample's other values. {CORRECT_IT}"
        )
    # Intensities with the background taken off have many negative values; a lone one is a mistake.
    lone_negative = unlogged and low <= -1 and np.sum(values < 0) < max(2, known / 200)
    if lone_negative or (not unlogged and low < -LARGEST_LOG):
        at = int(np.nanargmin(values))
        raise InputError(f"{place(at)}: {low:g} is impossible as an expression value. {CORRECT_IT}")
    if not unlogged:
        return ""
    values[:] = np.sign(values) * np.log2(np.abs(values, dtype=np.float64) + 1)
    return LOGGED


def to_betas(values: np.ndarray, place: Place) -> str:
    """Turn one sample's betas, M-values, percentages or betas less 0.5 into betas.

    Parameters
    ----------
    values : numpy.ndarray
        Changed in place.
    place : callable
        Names the file, the sample and the feature at a position, for messages.

    Returns
    -------
    str
        What was done; '' if they were betas.

    Raises
    ------
    InputError
        If the values are on none of these scales, as after centring.
    """
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not (low < 0 or high > 1):
        return ""
    outside = (values < -BETA_SLACK) | (values > 1 + BETA_SLACK)
    if not outside.any():
        np.clip(values, 0, 1, out=values)
        return ""
    known = np.count_nonzero(~np.isnan(values))
    widespread = outside.sum() > max(1, known / 4)
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    signed = np.sum(values < -BETA_SLACK) > max(1, known / 20)
    if signed and _has_shape_of_shifted_betas(values, known):
        np.clip(values + 0.5, 0, 1, out=values)
        return FROM_SHIFTED
    if signed and _has_shape_of_logged_betas(values, known):
        raise InputError(
            f"{place(int(np.nanargmin(values)))}: the sample's values, from {low:g} to {high:g}, look like "
            "logarithms of betas, since none is above 0. Give the betas from before that, or M-values."
        )
    if signed and widespread and largest < LARGEST_LOG and _has_shape_of_m_values(values, known):
        values[:] = 0.5 + 0.5 * np.tanh(values.astype(np.float64) * (np.log(2) / 2))  # 2^M / (1 + 2^M)
        return FROM_M_VALUES
    if widespread and low >= 0 and LARGEST_LOG < high <= 100:
        values /= 100
        return FROM_PERCENTAGES
    at = int(np.nanargmax(np.abs(values - 0.5)))
    if signed and largest < LARGEST_LOG:
        raise InputError(
            f"{place(at)}: the sample's values, from {low:g} to {high:g}, are neither betas nor M-values. "
            "They look centred, scaled or batch-corrected: give the values from before that. "
            "If only this sample is so, its array may have failed: remove it."
        )
    if widespread:
        raise InputError(
            f"{place(at)}: the sample's values, from {low:g} to {high:g}, are neither betas nor M-values. If "
            f"this is expression, the two files are swapped: give it as {option_label('expression')}."
        )
    raise InputError(
        f"{place(at)}: {values[at]:g} is impossible among betas, which lie between 0 and 1. {CORRECT_IT}"
    )


def _has_shape_of_shifted_betas(values: np.ndarray, known: int) -> bool:
    """Many CpGs are close to 0% or 100% methylated, whereas centred values gather around zero."""
    size = np.abs(values)
    reaches_floor = known < FEWEST_FOR_A_SHAPE or np.nanmin(values) <= -0.46  # or another shift would fit too
    return bool(np.nanmax(size) <= 0.501 and np.sum(size > 0.35) >= known / 10 and reaches_floor)


def _has_shape_of_logged_betas(values: np.ndarray, known: int) -> bool:
    """Methylated CpGs pile up just under 0, where M-values are sparse and carry on above it."""
    piled = np.sum(values > -0.5) >= known / 10
    return bool(known >= FEWEST_FOR_A_SHAPE and np.nanmax(values) <= BETA_SLACK and piled)


def _has_shape_of_m_values(values: np.ndarray, known: int) -> bool:
    """An M-value of -2 is a beta of 0.2. In TCGA's gliomas, at least 15% of a sample's CpGs lie below it."""
    if known < FEWEST_FOR_A_SHAPE:
        return bool((np.abs(values) > 1 + BETA_SLACK).any())
    return bool(np.sum(values < -2) >= known / 10 or np.sum(values > 2) >= known / 2)
