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
from deepautoglioma.stats.survival import log_rank

FEW_PATIENTS = 60
FEW_IN_A_CLASS = 15
CONFOUNDED = 0.25
"""The Goodman-Kruskal lambda above which a batch can count as confounded with the subtype."""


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


def check_quality(cohort: Cohort, batch: str | None, remarks: Remarks) -> Quality:
    """Check for outliers, missing values, sample swaps, a small cohort and a confounded batch.

    No sample is removed.

    Parameters
    ----------
    cohort : Cohort
    batch : str or None
        The clinical column to test against the outcome.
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
    if batch:
        _check_batch(cohort, batch, remarks)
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
    elif scored["event"].sum() < DEATHS_FOR_PRECISION:
        scarce.append(f"there are {counted(int(scored['event'].sum()), 'death')}")
    if scarce:
        remarks.note(
            f"The cohort is small: {' and '.join(scarce)}. Its scores are rough, so go by their intervals.",
            serious=True,
        )


def _check_batch(cohort: Cohort, column: str, remarks: Remarks) -> None:
    # Imported here, since scipy.stats is slow to load and few runs name a batch.
    from deepautoglioma.stats.association import compare_counts, predictability

    samples = cohort.samples.assign(batch=cohort.clinical[column]).dropna(subset="batch")
    samples = samples.drop_duplicates("patient")  # the tests need independent rows
    if not 1 < samples["batch"].nunique() <= len(samples) / 2:
        remarks.note(
            f"The batch column '{column}' was not checked: it does not divide the samples into batches."
        )
        return
    if "label" in samples:
        table = pd.crosstab(samples["batch"], samples["label"]).to_numpy()
        p = compare_counts(table).p
        right, gain = predictability(table)
        outcome, serious = "the subtype", p < 0.01 and gain > CONFOUNDED
        detail = f"the batch alone tells the subtype of {right:.0%} of patients, p = {p:.2g}"
    else:
        p = log_rank(samples["time"], samples["event"], samples["batch"]).p
        outcome, serious, detail = "survival", p < 0.001, f"log-rank p = {p:.2g}"
    if serious:
        text = f"is confounded with {outcome} ({detail}). The scores may reflect batch and not biology."
    else:
        text = f"is {'linked with' if p < 0.01 else 'not clearly linked with'} {outcome} ({detail})."
    remarks.note(f"The batch column '{column}' {text}", serious=serious)
