"""Wrong scales that only a whole matrix shows, and not one sample."""

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.omic_samples import Column
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.option_names import option_label
from deepautoglioma.source import Source

FEATURES_CHECKED = 2000
FEWEST_VALUES = 50
UNLOGGED_SPAN = 1000
"""Positive values whose largest is this many times their median are likely to need a logarithm."""


def check_scale(omic: str, columns: list[Column], training: bool, remarks: Remarks) -> None:
    """Check each matrix of an omic against the scale of its kind.

    Parameters
    ----------
    omic : str
        Its name, which gives its kind.
    columns : list of Column
        The matrices that they come from are checked.
    training : bool
        For training, centred or z-scored abundances only draw a warning, and abundances that look like
        betas are refused.
    remarks : Remarks
        Takes the warnings.

    Raises
    ------
    InputError
        If a matrix holds another kind of omic, or has lost its level to centring or z-scores.
    """
    scale = kind_of(omic).scale
    for matrix in {id(column.matrix): column.matrix for column in columns}.values():
        source, values = matrix.source, matrix.excerpt(FEATURES_CHECKED)
        known = values[~np.isnan(values)]
        if scale in (Scale.LOG2, Scale.BETA):
            _refuse_calls(source, omic, known, 0 if scale is Scale.BETA else FEWEST_VALUES)
            if _is_standardised(values) and not (training and scale is Scale.LOG2):
                raise InputError(
                    f"{source}: these are z-scores (every feature has mean 0 and SD 1), which depend on the "
                    "other samples. Give the values from before scaling: counts, TPM, RSEM or intensities, "
                    "or betas or M-values."
                )
        if scale is Scale.BETA and _is_zero_centred(values):
            raise InputError(
                f"{source}: every CpG is centred on 0, so its level of methylation is lost. "
                "Give the betas or M-values from before centring."
            )
        if scale is Scale.BINARY and 0 < len(known) < values.size / 2 and known.all():
            raise InputError(
                f"{source}: most cells are empty and none is 0, but an empty cell means that the gene was "
                "not sequenced. Write 0 where it has no mutation."
            )
        if training and len(known) > FEWEST_VALUES and scale is Scale.LOG2:
            _refuse_betas(source, omic, known)
        if training and len(known) > FEWEST_VALUES and scale is Scale.AS_GIVEN:
            _warn_if_unlogged(source, omic, known, remarks)
        if training and scale is Scale.LOG2 and _is_centred(values):
            remarks.note(
                f"The {omic} in {source} is centred gene by gene. The model can be trained on it, "
                "but cannot call new samples reliably: for that, train on uncentred values.",
                serious=True,
            )


def _refuse_calls(source: Source, omic: str, known: np.ndarray, fewest: int) -> None:
    """Mutations would pass for betas, and GISTIC's calls for logarithms."""
    if len(known) <= fewest or not np.isin(known, (-2, -1, 0, 1, 2)).all() or not np.ptp(known):
        return
    held, name = ("whole numbers from -2 to 2", "copy-number")
    if np.isin(known, (0, 1)).all():
        held, name = ("0 and 1", "mutations")
    raise InputError(
        f"{source}: it was given as {omic}, but holds only {held}. If these are calls of "
        f"{name.replace('-', ' ')}, give it with {option_label('omic')} under the name {name}. Other calls "
        "can have any name that is no kind of omic, such as 'calls'."
    )


def _refuse_betas(source: Source, omic: str, known: np.ndarray) -> None:
    if known.min() >= 0 and known.max() <= 1 and known.mean() > 0.1:
        raise InputError(
            f"{source}: given as {omic}, its values lie between 0 and 1 like betas. If the files are "
            f"swapped, give it as {option_label('methylation')}; otherwise give {omic} before scaling."
        )


def _warn_if_unlogged(source: Source, omic: str, known: np.ndarray, remarks: Remarks) -> None:
    if known.min() >= 0 and known.any() and known.max() > UNLOGGED_SPAN * np.median(known[known > 0]):
        remarks.note(
            f"The {omic} values in {source} are used as they are, and reach {known.max():.3g}. If they are "
            "intensities or counts, give their logarithms: otherwise a few large values outweigh the rest.",
            serious=True,
        )


def _is_zero_centred(values: np.ndarray) -> bool:
    """Tell whether each feature's mean or median was taken off.

    Parameters
    ----------
    values : numpy.ndarray of shape (samples, features)
        NaN where missing.

    Returns
    -------
    bool
        True if the centres are far nearer to zero than chance would put them.
    """
    values = values[:, np.isfinite(values).sum(axis=0) > max(1, len(values) / 2)]
    if values.shape[1] < 5 or np.nanmin(values) >= 0:
        return False
    limit = 0.05 / np.sqrt(len(values)) * np.median(np.nanstd(values, axis=0))
    return any(np.median(np.abs(centre(values, axis=0))) < limit for centre in (np.nanmean, np.nanmedian))


def _is_standardised(values: np.ndarray) -> bool:
    """Whether each feature was z-scored: its mean and SD are nearer to 0 and 1 than chance would put them.

    Parameters
    ----------
    values : numpy.ndarray of shape (samples, features)
        Features with a missing value are ignored.
    """
    values = values[:, np.isfinite(values).all(axis=0)].astype(np.float64)
    count = len(values)
    if count < 3 or values.shape[1] < 5:
        return False
    spread = values.std(axis=0, ddof=1)
    off_one = np.minimum(np.abs(spread - 1), np.abs(values.std(axis=0) - 1))
    # Standard normal noise gives medians of about 0.67 and 0.45 over the square root of the count.
    limit = 0.1 / np.sqrt(count)
    return bool(np.median(np.abs(values.mean(axis=0))) < limit and np.median(off_one) < limit)


def _is_centred(values: np.ndarray) -> bool:
    """Whether features were roughly centred: their means are typically under half of their SDs.

    Parameters
    ----------
    values : numpy.ndarray of shape (samples, features)
        Features with a missing value are ignored. Fewer than 10 samples give False.
    """
    values = values[:, np.isfinite(values).all(axis=0)]
    if len(values) < 10 or values.shape[1] < 5:
        return False
    return bool(np.median(np.abs(values.mean(axis=0))) < 0.5 * np.median(values.std(axis=0)))
