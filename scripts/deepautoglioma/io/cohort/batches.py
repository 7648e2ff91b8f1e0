"""Which batch each sample is of, and whether the batches can be told from the subtypes."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.omic_samples import Column, Columns
from deepautoglioma.io.tables import ONE_BATCH, Tables
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import find_column, listed
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.option_names import option_label
from deepautoglioma.stats.axes import damped
from deepautoglioma.stats.batch import (
    MIN_BATCH,
    by_size,
    linked_by_class,
    platform_difference,
    within_batches,
)

SINGLE_FILES = "files of one sample"
FEATURES_COMPARED = 2000
PLATFORM_DIFFERENCE = 0.4
"""On `platform_difference`, glioma subtypes of 30 patients reach 0.35, and RNA-seq against arrays 0.9."""


def with_batches(cohort: Cohort, columns: Columns, options: Tables, remarks: Remarks) -> Cohort:
    """Give a training cohort its batches: the values of the batch column, or else each omic's matrices.

    Parameters
    ----------
    cohort : Cohort
    columns : Columns
        Where each sample was read.
    options : Tables
        With `batch`.
    remarks : Remarks

    Raises
    ------
    InputError
        If the batches cannot be told from the subtypes.
    """
    if options.batch and not options.batch_column:
        return cohort
    named = _named_batches(cohort, options, remarks)
    batches = {}
    for omic, measured in cohort.omics.items():
        names = _files(columns[omic]).reindex(cohort.samples.index)
        if named is not None:
            names = named.where(named.notna() | (names.nunique() < 2), names).where(measured.present)
        batch = by_size(names, cohort.samples["patient"].to_numpy())
        if batch.max() < 1:
            if names.nunique() > 1:
                remarks.note(
                    f"The {omic} is not corrected for batch: that takes two batches of {MIN_BATCH} patients."
                )
        elif _can_be_told_apart(cohort, omic, names, batch, None if named is None else named.name, remarks):
            batches[omic] = names
    return replace(cohort, batches=pd.DataFrame(batches, cohort.samples.index, dtype=object))


def _named_batches(cohort: Cohort, options: Tables, remarks: Remarks) -> pd.Series | None:
    if not options.batch_column:
        return None
    named = cohort.clinical[find_column(cohort.clinical, options.batch_column, options.clinical)]
    if 1 < named.nunique() <= cohort.samples["patient"][named.notna()].nunique() / 2:
        return named
    remarks.note(
        f"The batch column '{named.name}' was not used: it does not divide the samples into batches.",
        serious=True,
    )
    return None


def _files(columns: list[Column]) -> pd.Series:
    """By sample, a name for its matrix. Files that each hold one sample count as one matrix."""
    used = [column for column in columns if not column.reason]
    sources = {id(c.matrix): c.matrix.source for c in used if len(c.matrix.samples) > 1}
    names = {key: PurePath(source.name).name for key, source in sources.items()}
    repeated = Counter(names.values())
    names = {
        key: f"{name} ({number})" if repeated[name] > 1 else name
        for number, (key, name) in enumerate(names.items(), 1)
    }
    return pd.Series({c.sample: names.get(id(c.matrix), SINGLE_FILES) for c in used}, dtype=object)


def _can_be_told_apart(
    cohort: Cohort, omic: str, names: pd.Series, batch: np.ndarray, column: object, remarks: Remarks
) -> bool:
    """False for files that merely divide one platform's samples by subtype. Other confounding is refused."""
    if "label" not in cohort.samples:
        if column is None and _difference(cohort, omic, batch) <= PLATFORM_DIFFERENCE:
            remarks.note(
                f"The {omic} files do not differ as two platforms do, but were taken as batches. If they "
                "hold different kinds of tumour, the correction takes out part of that real difference. If "
                f"they were measured and processed together, set {option_label('batch')} to {ONE_BATCH}.",
                serious=True,
            )
        return True
    used = batch >= 0
    counts = pd.crosstab(batch[used], cohort.samples["label"][used].to_numpy())
    groups = pd.Series(linked_by_class(counts.to_numpy()), counts.index)
    if groups.nunique() < 2:
        return True
    one, other = (
        listed(names[np.isin(batch, groups.index[side])].unique()) for side in (groups == 0, groups > 0)
    )
    sides = f"{one} and {other} have next to no subtype in common."
    remedy = f"set {option_label('batch')} to {ONE_BATCH}. Otherwise add patients of one subtype to both"
    if column is not None:
        raise InputError(
            f"The batch column '{column}': batch cannot be told from subtype. If these are no technical "
            f"batches, {remedy}, or learn within one. {sides}"
        )
    if _difference(cohort, omic, batch) > PLATFORM_DIFFERENCE:
        raise InputError(
            f"The {omic} files differ as two platforms do, and batch cannot be told from subtype. If they "
            f"were processed together, {remedy}, or learn within one. {sides}"
        )
    remarks.note(
        f"The {omic} files {sides} They do not differ as two platforms do, and were taken as one batch. "
        "If they were measured apart, the scores may reflect that and not biology.",
        serious=True,
    )
    return False


def _difference(cohort: Cohort, omic: str, batch: np.ndarray) -> float:
    measured, used = cohort.omics[omic], batch >= 0
    columns = np.arange(0, len(measured.features), -(-len(measured.features) // FEATURES_COMPARED))
    values = measured.values[np.ix_(measured.rows[used], columns)]
    means, residuals = within_batches(values, batch[used])
    if not (shared := ~np.isnan(means).any(0) & residuals.any(0)).any():
        return np.inf
    values = values[:, shared]
    if kind_of(omic).scale is Scale.LOG2:  # a sample's overall level is only its depth
        values -= pd.DataFrame(values).mean(axis=1).to_numpy()[:, None]
    return platform_difference(values / damped(residuals[:, shared].std(0)), batch[used])
