"""Fit the suite's glioma reference on public cohorts: `make reference DATA=folder`."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma import read_tables
from deepautoglioma.names import feature_key
from deepautoglioma.recognition.control_check import HALFWAY, ControlCheck
from deepautoglioma.recognition.reference import FILE, OmicReference, Reference, save_reference
from deepautoglioma.stats.disclosure import MIN_GROUP

GLIOMA = "diffuse glioma"
BRAIN, CEREBELLUM = "normal brain", "normal cerebellum"
EMBRYONAL, EPENDYMOMA, PILOCYTIC = "embryonal tumour", "ependymoma", "pilocytic astrocytoma"
NOT_BRAIN, NOT_GLIAL = "tissue from outside the brain", "a tumour of other than glial cells"
KINDS = {
    "Normal brain": BRAIN,
    "Normal cortex": BRAIN,
    "Cerebellum": CEREBELLUM,
    "Normal cerebellum": CEREBELLUM,
    "Non-tumor": CEREBELLUM,
    "Ependymoma": EPENDYMOMA,
    "Pilocytic astrocytoma": PILOCYTIC,
    "Papillary kidney cancer": NOT_BRAIN,
}
"""By the tissue in controls/samples.tsv. The others are medulloblastomas, PNETs and rhabdoid tumours."""
FILES = {
    "expression": {
        "tcga": "tcga-glioma/expression.tsv.gz",
        "tcga-gbm": "tcga-gbm/expression.tsv.gz",
        **{
            name: f"external/{name}-expression.tsv.gz"
            for name in ("ucsf", "ducray", "gleize", "freije", "nutt")
        },
        **{name: f"controls/{name}-expression.tsv.gz" for name in ("brain", "debont", "lambert", "pomeroy")},
    },
    "methylation": {
        "tcga": "tcga-glioma/methylation.tsv.gz",
        **{name: f"controls/{name}-methylation.tsv.gz" for name in ("brain", "kidney")},
    },
}
UNUSED = "pomeroy"
"""No glioma cohort shares its array, so it would teach the platform and little else. It is only scored."""
LEAST_SHARE_OF_COHORTS = 0.85
GLIAL_GENES_SHARE = 0.03
NOT_GLIAL_LIMIT = 0.45
BRAIN_GENES = """
    AQP4 ASCL1 ASTN1 ATP1A2 ATP1B2 BAALC BCAN CHL1 CSPG5 CTNND2 FABP7 FOXG1 GAP43 GFAP GPM6A GPM6B
    GPR37L1 GRIA2 HEPACAM KCNJ10 KIF1A KIF5C LHX2 MAP2 MLC1 MT3 NCAM1 NCAN NKX2-2 NLGN3 NOVA1 NRCAM
    NRXN1 OLIG1 OLIG2 OMG PLP1 PMP2 POU3F2 PTPRZ1 S100B SCG3 SLC1A2 SLC1A3 SOX2 SOX8 TTYH1 TUBB2B WSCD1
"""
"""Known markers of glia and neurons (a model's choice), since the data has no expression of other organs."""
RANK_WHEN_OFF = 0.2


@dataclass(frozen=True)
class Source:
    """One public cohort in one omic."""

    name: str
    omic: str
    values: pd.DataFrame
    kinds: pd.Series


def read_sources(data: Path) -> list[Source]:
    """Every cohort, with each feature spelt alike in all of them."""
    tissues = pd.read_csv(data / "controls/samples.tsv", sep="\t", index_col="sample")
    sources = []
    for omic, files in FILES.items():
        spelling: dict[str, str] = {}
        for name, file in files.items():
            cohort = read_tables(training=False, **{omic: data / file})
            measured = cohort.omics[omic]
            keys = feature_key(measured.features)
            names = [spelling.setdefault(key, own) for key, own in zip(keys, measured.features, strict=True)]
            values = pd.DataFrame(measured.values[measured.rows], cohort.samples.index, names)
            kinds = pd.Series(GLIOMA, values.index)
            if file.startswith("controls/"):
                own = tissues["tissue"][tissues["file"] == f"{name}-{omic}"]
                # The reader shortens TCGA's barcodes, and such a cohort is of one tissue.
                own = own.reindex(values.index, fill_value=own.iloc[0])
                kinds = own.map(KINDS).fillna(EMBRYONAL)
            sources.append(Source(name, omic, values.loc[:, ~keys.duplicated()], kinds))
    return sources


def fit_reference(sources: list[Source], unseen: Callable[[Source], pd.Index] | None = None) -> Reference:
    """`unseen` names the samples of each cohort to leave out, for scoring."""
    reference = {}
    for omic in FILES:
        own = [source for source in sources if source.omic == omic and source.name != UNUSED]
        tumours, controls = [], []
        for source in own:
            values = source.values.drop(unseen(source) if unseen else [], errors="ignore")
            groups = dict(list(values.groupby(source.kinds[values.index])))
            if GLIOMA in groups:
                tumours.append(groups[GLIOMA])
            elif kinds := {kind: frame for kind, frame in groups.items() if len(frame) >= MIN_GROUP}:
                controls.append(kinds)
        reference[omic] = OmicReference.fit(tumours, controls, _features(own), BRAIN, omic == "expression")
    reference["expression"].check = _with_lineage(reference["expression"].check)
    return reference


def _with_lineage(check: ControlCheck) -> ControlCheck:
    """Two kinds that are told by what they lack, and so stand for tumours that the data has none of."""
    if EMBRYONAL in check.kinds:
        embryonal = check.kinds.index(EMBRYONAL)
        weights = check.weights[:, embryonal]
        glial = np.minimum(weights - np.quantile(weights, GLIAL_GENES_SHARE), 0)
        check = check.with_kind(NOT_GLIAL, check.contrasts[:, embryonal], glial, NOT_GLIAL_LIMIT)
    off = np.where(feature_key(check.features).isin(feature_key(BRAIN_GENES.split())), RANK_WHEN_OFF, np.nan)
    contrast = np.nan_to_num((off - check.centre) / check.scale)
    return check.with_kind(NOT_BRAIN, contrast, contrast, HALFWAY)


def _features(sources: list[Source]) -> pd.Index:
    """Those that most cohorts have, and all of the smallest glioma cohort's, so that it can be checked."""
    share = pd.concat([source.values.columns.to_series() for source in sources]).value_counts() / len(sources)
    panel = min((s.values.columns for s in sources if (s.kinds == GLIOMA).all()), key=len)
    return panel.union(share.index[(share >= LEAST_SHARE_OF_COHORTS) | share.index.isin(BRAIN_GENES.split())])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder laid out as docs/accuracy.md says")
    save_reference(fit_reference(read_sources(parser.parse_args().data)), FILE)
    print(f"Wrote {FILE} ({FILE.stat().st_size:,} bytes).")
