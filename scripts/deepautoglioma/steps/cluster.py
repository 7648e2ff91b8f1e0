"""Survival subtypes: K-means on the latent features that are associated with survival."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.names import listed
from deepautoglioma.option_names import option_label
from deepautoglioma.stats.cox import expected_deaths
from deepautoglioma.stats.disclosure import MIN_GROUP, to_standard_error
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.risk import known_survival
from deepautoglioma.steps.state import State
from deepautoglioma.steps.survival import Survival

MIN_SUBTYPE_SHARE = 0.05
FALLBACK_FEATURES = 2
PATIENTS_PER_SUBTYPE = 3
RESAMPLES = 30
TRIMMINGS = 10
MOST_FOR_SILHOUETTE = 2000
"""A larger cohort is sampled, since the time grows with the square of its size."""
STABLE = 0.75
"""Hennig's rule of thumb for the mean Jaccard overlap of a cluster that is real."""


@dataclass(kw_only=True, eq=False)
class Cluster(Step):
    """Find survival subtypes, by K-means on the latent features that are associated with survival.

    Subtypes are named S1, S2, ... from the lowest risk to the highest.

    Parameters
    ----------
    k : int, default 0
        The number of subtypes. 0 chooses it by the silhouette and Calinski-Harabasz scores.
    max_k : int, default 6
        The most subtypes to try when `k` is 0.
    adjust_for : sequence of str, default ()
        Clinical columns whose linear effect is projected out of the latent features first. New patients need
        not have them.
    """

    role = "cluster"
    before = ("discover", "classify")

    k: int = 0
    max_k: int = 6
    adjust_for: Sequence[str] = ()

    classes_: list[str] = fitted()
    screened_: bool = fitted()
    """False if no latent feature passed the survival screen, so that the first few stood in."""
    features_: np.ndarray = fitted()
    """The latent features used."""
    projection_: np.ndarray = fitted()
    """From all latent features to the space of the centroids."""
    centroids_: np.ndarray = fitted()
    choice_: dict[str, list[float]] = fitted()
    """For each k tried: k, silhouette, calinski_harabasz and smallest (the smallest subtype's size)."""

    def reads(self) -> tuple[str, ...]:
        return ("encode",)

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        assert state.latent is not None
        check_k(self.k)
        time, event, known = known_survival(state)
        adjustment = self._adjustment(state)
        passed = self._passed(state, state.latent @ adjustment)
        self.screened_ = bool(passed.any())
        self.features_ = np.flatnonzero(passed) if self.screened_ else np.arange(FALLBACK_FEATURES)
        self.projection_ = adjustment[:, self.features_]
        x = state.latent[state.once(state.core)] @ self.projection_
        distinct = len(np.unique(x, axis=0))
        check_k(self.k, distinct)
        most = distinct // PATIENTS_PER_SUBTYPE
        seed = int(rng.integers(2**31))
        ks = [self.k] if self.k else range(2, min(self.max_k, most) + 1)
        fits = {k: _centroids(x, k, seed) for k in ks}
        choice = _compare_clusterings(x, fits)
        self.choice_ = choice.to_dict("list")
        centroids = fits[_best_k(choice, len(x))]
        used = known & state.core
        group = _nearest(state.latent[used] @ self.projection_, centroids)
        risk = _relative_risk(group, len(centroids), time[used], event[used])
        self.centroids_ = centroids[np.argsort(risk)]
        self.classes_ = [f"S{number:0{len(str(len(centroids)))}}" for number in range(1, len(centroids) + 1)]
        counted = np.where(state.core, _nearest(state.latent @ self.projection_, self.centroids_), -1)
        self._count_classes(state, self.classes_, counted)
        return self

    def transform(self, state: State) -> State:
        assert state.latent is not None
        return replace(
            state,
            classes=self.classes_,
            subtypes=np.array(self.classes_)[_nearest(state.latent @ self.projection_, self.centroids_)],
        )

    def stability(self, state: State, rng: np.random.Generator) -> np.ndarray:
        """Measure how well each subtype survives clustering bootstrap resamples of the patients.

        Parameters
        ----------
        state : State
            The training samples.
        rng : Generator

        Returns
        -------
        ndarray of shape (resamples, subtypes)
            Each subtype's Jaccard overlap with its best match in the resample's clustering.
        """
        assert state.latent is not None
        x = state.latent[state.once(state.core)] @ self.projection_
        k = len(self.centroids_)
        original = np.eye(k)[_nearest(x, self.centroids_)]
        overlaps = []
        for _ in range(RESAMPLES):
            again = np.eye(k)[_nearest(x, _k_means(rng.choice(x, len(x)), k, int(rng.integers(2**31))))]
            shared = original.T @ again
            overlaps.append((shared / (original.sum(0)[:, None] + again.sum(0) - shared).clip(1)).max(1))
        return np.array(overlaps)

    def _adjustment(self, state: State) -> np.ndarray:
        """Removes from the latent features all linear association with the covariates."""
        assert state.latent is not None
        identity = np.eye(state.latent.shape[1], dtype=np.float32)
        if not self.adjust_for:
            return identity
        used = state.once(state.core)
        complete, design = adjustment_design(state.cohort.clinical.iloc[state.rows[used]], self.adjust_for)
        effects = state.latent[used][complete].T @ (design - design.mean(0))
        return (identity - effects @ np.linalg.pinv(effects)).astype(np.float32)

    def _passed(self, state: State, adjusted: np.ndarray) -> np.ndarray:
        if self.adjust_for or "latent" not in state.screens.get("survival", {}):
            state = replace(state, latent=adjusted)
            state = Survival().fit(state, np.random.default_rng(0)).transform(state)
        return state.screens["survival"]["latent"].passed


def check_k(k: int, patients: int | None = None) -> None:
    """Raise InputError if a number of subtypes is impossible.

    Parameters
    ----------
    k : int
        0 lets the data choose.
    patients : int, optional
        How many there are to divide, if that is known yet.
    """
    if k == 1:
        raise InputError(
            f"One subtype is no grouping. Set {option_label('k')} to 2 or more, or to 0 to let the data "
            "choose."
        )
    if patients is not None and max(k, 2) > patients // PATIENTS_PER_SUBTYPE:
        raise InputError(
            f"{patients} patients are too few for {max(k, 2)} subtypes. Lower {option_label('k')}, or add "
            "patients."
        )


def adjustment_design(clinical: pd.DataFrame, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Code the columns to adjust for, or raise InputError if they set no patients apart.

    Parameters
    ----------
    clinical : DataFrame
        Text, with a row for each patient.
    names : sequence of str

    Returns
    -------
    complete : bool array of shape (patients,)
        Those who have every column.
    design : array of shape (complete patients, terms)
    """
    from deepautoglioma.io.clinical.covariates import typed_covariates

    table = typed_covariates(clinical, names, "The clinical table")
    complete = table.notna().all(axis=1).to_numpy()
    design = pd.get_dummies(table[complete], drop_first=True).to_numpy(float)
    remedy = f"Name others in {option_label('adjust_for')}."
    if not design.size:
        raise InputError(f"The columns {listed(table)} are empty or constant. {remedy}")
    # For privacy: the effect of a category that only a few patients have, or lack, is their profile.
    commonest = np.array([np.unique(column, return_counts=True)[1].max() for column in design.T])
    design = design[:, len(design) - commonest >= MIN_GROUP]
    if not design.size:
        raise InputError(f"The columns {listed(table)} set fewer than {MIN_GROUP} patients apart. {remedy}")
    return complete, design


def _centroids(x: np.ndarray, k: int, seed: int) -> np.ndarray:
    """K-means without the outliers that would take a centroid for themselves.

    The centroids are rounded for privacy: their exact mean could reveal a patient who has only one omic.
    """
    used, centroids = x, _k_means(x, k, seed)
    for _ in range(TRIMMINGS):
        group = _nearest(used, centroids)
        sizeable = np.bincount(group)[group] >= MIN_GROUP
        if sizeable.all() or len(np.unique(used[sizeable], axis=0)) < k * MIN_GROUP:
            break
        used = used[sizeable]
        centroids = _k_means(used, k, seed)
    rounded = to_standard_error(centroids, x)
    return rounded if len(np.unique(_nearest(x, rounded))) == k else centroids


def _k_means(x: np.ndarray, k: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    return KMeans(k, n_init=10, random_state=seed).fit(x).cluster_centers_


def _nearest(x: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return ((x[:, None] - centroids) ** 2).sum(2).argmin(1)


def _compare_clusterings(x: np.ndarray, fits: dict[int, np.ndarray]) -> pd.DataFrame:
    """A row of `Cluster.choice_` for each k and its centroids."""
    from sklearn.metrics import calinski_harabasz_score, silhouette_score

    rows = []
    for k, centroids in fits.items():
        group = _nearest(x, centroids)
        smallest = np.bincount(group, minlength=k).min()
        spaced = np.arange(0, len(x), -(-len(x) // MOST_FOR_SILHOUETTE))
        some = np.union1d(spaced, np.unique(group, return_index=True)[1])
        rows.append((k, silhouette_score(x[some], group[some]), calinski_harabasz_score(x, group), smallest))
    return pd.DataFrame(rows, columns=["k", "silhouette", "calinski_harabasz", "smallest"])


def _best_k(choice: pd.DataFrame, patients: int) -> int:
    """The best mean rank of the two scores, silhouette breaking ties. Tiny subtypes are a last resort."""
    ranked = choice.assign(
        large_enough=choice["smallest"] >= max(MIN_GROUP, MIN_SUBTYPE_SHARE * patients),
        both=choice["silhouette"].rank() + choice["calinski_harabasz"].rank(),
    )
    return int(ranked.sort_values(["large_enough", "both", "silhouette"])["k"].iloc[-1])


def _relative_risk(group: np.ndarray, k: int, time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Deaths in each group over those expected if the groups did not differ."""
    expected = expected_deaths(time, event)
    return (np.bincount(group, event, k) + 0.5) / (np.bincount(group, expected, k) + 0.5)
