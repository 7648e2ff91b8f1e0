"""The quality checks of `prepare`, put into words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from deepautoglioma import qc
from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.thresholds import DEATHS_FOR_PRECISION
from deepautoglioma.figures.quality import quality_pictures
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.result import Picture

FEW_PATIENTS = 60
FEW_IN_A_CLASS = 15


@dataclass
class Quality:
    """What the quality checks found.

    Attributes
    ----------
    flags : pandas.Series
        For each sample of the cohort, what is odd about it; '' if nothing.
    pictures : list of Picture
        One, or more if the omics are many.
    """

    flags: pd.Series
    pictures: list[Picture]


def check_quality(cohort: Cohort, remarks: Remarks) -> Quality:
    """Check for outliers, missing values, sample swaps and a small cohort.

    No sample is removed.

    Parameters
    ----------
    cohort : Cohort
    remarks : Remarks
        The findings are added to it.
    """
    with threadpool_limits(1):  # the products are small, and BLAS threads would only wait for each other
        overviews = {name: qc.overview(name, omic) for name, omic in cohort.omics.items()}
        profiled = [name for name, found in overviews.items() if found.neighbour_correlation is not None]
        agreements = {
            (profiled[0], name): qc.agreement(overviews[profiled[0]], overviews[name])
            for name in profiled[1:]
        }
    ids = cohort.samples.index
    flags: list[list[str]] = [[] for _ in ids]

    def flag(samples: np.ndarray, what: str, advice: str, *, serious: bool) -> None:
        for sample in samples:
            flags[sample].append(what)
        if len(samples):
            remarks.note(
                f"Flagged, {what}: {counted(len(samples), 'sample')} ({listed(ids[samples])}). {advice}",
                serious=serious,
            )

    for name, overview in overviews.items():
        advice = "Flagged samples stay in use: check their quality."
        flag(overview.samples[overview.outlier], f"outlier in {name}", advice, serious=True)
        flag(overview.samples[overview.missing > 0.5], f"most {name} values missing", advice, serious=False)
    for pair, agreement in agreements.items():
        if agreement is None:
            continue
        advice = "They stay in use: check which patient each sample came from."
        flag(
            agreement.samples[agreement.mismatch],
            f"possible swap between {joined(pair)}",
            advice,
            serious=True,
        )
        for sample, partner in zip(agreement.samples, agreement.partner, strict=True):
            if partner >= 0:
                flags[sample].append(f"its {pair[1]} fits {ids[partner]}")
    _check_size(cohort, remarks)
    return Quality(pd.Series(map("; ".join, flags), ids), quality_pictures(cohort, overviews, agreements))


def _check_size(cohort: Cohort, remarks: Remarks) -> None:
    scored = cohort.samples[cohort.complete].drop_duplicates("patient")
    scarce = []
    if len(scored) < FEW_PATIENTS:
        scarce.append(f"{len(scored)} patients have {joined(cohort.scored_omics)}")
    if "label" in scored:
        sizes = scored["label"].value_counts().reindex(sorted(set(cohort.samples["label"])), fill_value=0)
        if sizes.min() < FEW_IN_A_CLASS:
            scarce.append(f"'{sizes.idxmin()}' has {sizes.min()} patients with {joined(cohort.scored_omics)}")
    elif "event" in scored and scored["event"].sum() < DEATHS_FOR_PRECISION:
        scarce.append(f"there are {counted(int(scored['event'].sum()), 'death')}")
    if scarce:
        remarks.note(
            f"The cohort is small: {' and '.join(scarce)}. Its scores are rough, so go by their intervals.",
            serious=True,
        )
