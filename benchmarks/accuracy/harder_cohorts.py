"""Cohorts with what gliomas lack: many patients, unequal classes that overlap, and borders that curve."""

from dataclasses import replace

import numpy as np
import pandas as pd
from deepautoglioma.cohort import Cohort, Omic
from scipy.special import expit
from scipy.stats import rankdata, zscore
from sklearn.cluster import KMeans

GENES, CPGS, PROGRAMMES = 1500, 1000, 150
VARIABLE_GENES, SIGNATURE_GENES = 500, 50
CLASSES = np.array(list("ABCDE"), object)
SHARES = np.array([0.5, 0.2, 0.17, 0.08, 0.05])


def simulated_cohort(shape: str, patients: int, seed: int) -> Cohort:
    """Tumours whose genes and CpGs follow many programmes of falling strength, all with heavy tails."""
    rng = np.random.default_rng(seed)
    strength = 0.85 * np.arange(1, PROGRAMMES + 1) ** -0.6
    loadings = rng.standard_t(4, (PROGRAMMES, GENES + CPGS)) * strength[:, None]
    programmes = zscore(rng.standard_t(5, (patients, PROGRAMMES)))
    noise = rng.standard_t(5, (patients, GENES + CPGS)) * rng.lognormal(0, 0.2, (patients, 1))
    labels = SHAPES[shape](programmes, rng)
    values = programmes @ loadings + noise
    genes = rng.normal(9, 2, GENES) + 0.4 * values[:, :GENES]
    betas = expit(rng.normal(0, 1.2, CPGS) + 0.3 * values[:, GENES:])
    samples = pd.DataFrame({"patient": np.arange(patients)})
    cohort = Cohort(samples, {"expression": _omic(genes, "G"), "methylation": _omic(betas, "cg")})
    if labels is None:
        return by_nearest_centroid(cohort, seed)
    return replace(cohort, samples=samples.assign(label=CLASSES[labels]))


def by_nearest_centroid(cohort: Cohort, seed: int) -> Cohort:
    """Label tumours as PAM50 does: by rank correlation with five centroids over 50 variable genes."""
    expression = cohort.omics["expression"]
    variable = np.argsort(-np.nan_to_num(expression.values.var(0)))[:VARIABLE_GENES]
    genes = expression.values[:, np.random.default_rng(seed).choice(variable, SIGNATURE_GENES, replace=False)]
    genes = genes - np.median(genes, 0)
    centroids = KMeans(len(CLASSES), n_init=1, random_state=seed).fit(genes).cluster_centers_
    tumours, centroids = (zscore(rankdata(values, axis=1), axis=1) for values in (genes, centroids))
    labels = CLASSES[(tumours @ centroids.T).argmax(1)][expression.rows]
    return replace(cohort, samples=cohort.samples.assign(label=np.where(expression.present, labels, np.nan)))


def _omic(values: np.ndarray, prefix: str) -> Omic:
    names = pd.Index([f"{prefix}{number}" for number in range(values.shape[1])])
    return Omic(values.astype(np.float32), names, np.arange(len(values)))


def _continuum(programmes: np.ndarray, rng: np.random.Generator) -> None:
    """A sixth of the tumours lie far from the rest. The classes are left to the genes."""
    programmes[:, 0] += 3 * (rng.random(len(programmes)) < 1 / 6)


def _unequal_spread(programmes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    labels = rng.choice(len(SHARES), len(programmes), p=SHARES)
    spread = rng.lognormal(0, 0.35, (len(SHARES), PROGRAMMES)) * np.c_[[0.7, 1, 1.4, 1.2, 0.8]]
    programmes *= spread[labels]
    programmes[:, :20] += rng.normal(0, 0.5, (len(SHARES), 20))[labels]
    return labels


def _rare_classes(programmes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each of the two smallest classes differs from a large one by a single weak programme."""
    labels = rng.choice(len(SHARES), len(programmes), p=SHARES)
    programmes[:, :10] += rng.normal(0, 0.8, (3, 10))[labels % 3]
    programmes[labels == 3, 100] += 5
    programmes[labels == 4, 140] += 6
    return labels


def _crossed(programmes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    signs = rng.choice([-1, 1], (len(programmes), 2))
    programmes[:, [1, 4]] = 0.6 * programmes[:, [1, 4]] + signs
    return (signs[:, 0] == signs[:, 1]).astype(int)


def _shells(programmes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    radius = np.linalg.norm(programmes[:, [0, 2, 5]], axis=1)
    return np.digitize(radius, np.quantile(radius, [0.45, 0.8]))


SHAPES = {
    "nearest centroid on 50 genes": _continuum,
    "unequal classes of unequal spread": _unequal_spread,
    "rare classes with weak markers": _rare_classes,
    "two programmes that agree or differ": _crossed,
    "nested shells": _shells,
}
"""Each may change the tumours' programmes in place, and gives their classes."""
