"""Giving one patient to the samples that are the same tumour, so that no score counts it twice."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import counted, listed
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.qc import has_profiles, on_one_scale
from deepautoglioma.stats.replicates import replicate_pairs

MOST_NAMED = 10


def join_near_identical(cohort: Cohort, remarks: Remarks) -> tuple[Cohort, pd.Series]:
    """Join the patients of samples that are near-identical in any omic that `has_profiles`.

    Parameters
    ----------
    cohort : Cohort
        Training or new samples.
    remarks : Remarks
        Told which samples they are, and whether their outcomes conflict.

    Returns
    -------
    cohort : Cohort
        In which joined patients, in the controls too, have the first of their names.
    others : pandas.Series
        For each near-identical sample, the ids of the others, as text.
    """
    with threadpool_limits(1):  # the products are small, and BLAS threads would only wait for each other
        found = [_pairs(name, omic) for name, omic in cohort.omics.items() if has_profiles(name, omic)]
    pairs = np.concatenate([np.empty((0, 2), int), *found])
    if not len(pairs):
        return cohort, pd.Series(dtype=object)
    samples = cohort.samples
    groups = [group for _, group in samples.groupby(_components(pairs, len(samples))) if len(group) > 1]
    codes, patients = pd.factorize(samples["patient"], sort=True)
    first = pd.Series(patients, patients).groupby(_components(codes[pairs], len(patients))).transform("first")
    _describe(groups, remarks)
    others = {
        sample: ", ".join([other for other in group.index[: MOST_NAMED + 1] if other != sample])
        for group in groups
        for sample in group.index
    }
    return _renamed(cohort, first), pd.Series(others)


def _pairs(name: str, omic: Omic) -> np.ndarray:
    scale = kind_of(name).scale
    # Failed protein arrays of different patients are as alike as replicates.
    rows = replicate_pairs(on_one_scale(name, omic), scale is Scale.LOG2, copies_only=scale is Scale.AS_GIVEN)
    return _positions(omic.rows)[rows]


def _positions(rows: np.ndarray) -> np.ndarray:
    """For each row of an omic, its sample's position in the cohort."""
    return np.argsort(rows)[np.count_nonzero(rows < 0) :]


def _components(pairs: np.ndarray, count: int) -> np.ndarray:
    return connected_components(coo_array((np.ones(len(pairs)), pairs.T), (count, count)), directed=False)[1]


def _renamed(cohort: Cohort, names: pd.Series) -> Cohort:
    patients = cohort.samples["patient"].map(lambda patient: names.get(patient, patient))
    controls = cohort.controls and _renamed(cohort.controls, names)
    return replace(cohort, samples=cohort.samples.assign(patient=patients), controls=controls)


def _describe(groups: list[pd.DataFrame], remarks: Remarks) -> None:
    def named(some: list[pd.DataFrame]) -> str:
        return listed([" = ".join(group.index) for group in some], 3)

    if merged := [group for group in groups if group["patient"].nunique() > 1]:
        remarks.note(
            f"{sum(map(len, merged)):,} samples are near-identical to another, and are counted as "
            f"{counted(len(merged), 'patient')}: {named(merged)}. The table of samples names them all.",
            serious=True,
        )
    for columns, outcome in ((["label"], "subtypes"), (["time", "event"], "survival")):
        if conflicts := [group for group in merged if group.filter(columns).nunique().max() > 1]:
            remarks.note(
                f"Near-identical samples have different {outcome}: {named(conflicts)}. "
                "One of each is likely to be mislabelled: check which patient it came from.",
                serious=True,
            )
