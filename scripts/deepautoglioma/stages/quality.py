"""The quality checks of `prepare`, put into words."""

from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from deepautoglioma import qc
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.evaluation.thresholds import DEATHS_FOR_PRECISION
from deepautoglioma.figures.quality import quality_pictures
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.result import Picture

FEW_PATIENTS = 60
FEW_IN_A_CLASS = 15
Findings = TypeVar("Findings", qc.Overview, qc.Agreement)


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


def check_quality(cohort: Cohort, remarks: Remarks, without_outcome: Cohort | None = None) -> Quality:
    """Check for outliers, missing values, sample swaps and a small cohort.

    No sample is removed.

    Parameters
    ----------
    cohort : Cohort
    remarks : Remarks
        The findings are added to it.
    without_outcome : Cohort, optional
        The other tumours in the files. The checks compare with them too, so that a sample's flags do not
        depend on which outcome was named.
    """
    everyone, omics = _together(cohort, without_outcome)
    with threadpool_limits(1):  # the products are small, and BLAS threads would only wait for each other
        overviews = {name: qc.overview(name, omic) for name, omic in omics.items()}
        profiled = [name for name, found in overviews.items() if found.neighbour_correlation is not None]
        agreements = {
            (profiled[0], name): qc.agreement(overviews[profiled[0]], overviews[name])
            for name in profiled[1:]
        }
    ids = cohort.samples.index
    places = ids.get_indexer(everyone)
    overviews = {name: _in_cohort(found, places) for name, found in overviews.items()}
    agreements = {pair: found and _in_cohort(found, places) for pair, found in agreements.items()}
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
                flags[sample].append(f"its {pair[1]} fits {everyone[partner]}")
    _check_size(cohort, remarks)
    return Quality(pd.Series(map("; ".join, flags), ids), quality_pictures(cohort, overviews, agreements))


def _together(cohort: Cohort, others: Cohort | None) -> tuple[pd.Index, dict[str, Omic]]:
    """The ids of both, in order, and their values of the features that the checks look at."""
    if others is None:
        return cohort.samples.index, cohort.omics
    ids, omics = cohort.samples.index.union(others.samples.index), {}
    for name, omic in cohort.omics.items():
        features = omic.features[:: ceil(len(omic.features) / qc.FEATURES_SAMPLED)]
        values = pd.concat(_values(part, name, features) for part in (cohort, others) if name in part.omics)
        omics[name] = Omic(values.to_numpy(), features, values.index.get_indexer(ids))
    return ids, omics


def _values(cohort: Cohort, name: str, features: pd.Index) -> pd.DataFrame:
    omic = cohort.omics[name]
    columns = omic.features.get_indexer(features)
    values = np.where(columns < 0, np.float32("nan"), omic.values.take(columns, axis=1))
    return pd.DataFrame(values[omic.rows[omic.present]], cohort.samples.index[omic.present])


def _in_cohort(found: Findings, places: np.ndarray) -> Findings:
    """Keep the findings on the cohort's own samples, numbered by their `places` in it (-1 for others)."""
    kept = places[found.samples] >= 0
    by_sample = {
        name: values[kept]
        for name, values in vars(found).items()
        if values is not None and name != "variance"
    }
    return replace(found, **by_sample | {"samples": places[found.samples[kept]]})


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
