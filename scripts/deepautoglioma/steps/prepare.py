"""The first step: filter the features and put every sample on the model's scale."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort, Omic, core_omics
from deepautoglioma.errors import InputError
from deepautoglioma.minimums import MIN_TRAINING_SIZE
from deepautoglioma.names import did_you_mean, joined, match_features
from deepautoglioma.omic_kinds import EXPRESSION, Scale, chosen_omics, kind_of
from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.stats.quantiles import onto_reference, reference_profile
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.digests import fit_digest
from deepautoglioma.steps.gene_length import fit_lengths, for_merged_cohorts, in_training_unit
from deepautoglioma.steps.gene_names import with_usual_names
from deepautoglioma.steps.profile_check import ProfileCheck
from deepautoglioma.steps.state import Digest, Inputs, State, Verdict

DROP_REASONS = ("", "missing in too many samples", "not expressed", "constant", "altered in too few patients")
MOST_LEVELS = 5
"""An omic with no more distinct values than this holds calls, as GISTIC gives them, and not measurements."""
MIN_FEATURES_TO_RANK = 50
VALUES_PER_TASK = 200_000


@dataclass(kw_only=True, eq=False)
class Prepare(Step):
    """Drop unusable features, and normalise expression and miRNA sample by sample onto reference quantiles.

    Each sample's trend in gene length, which sets counts apart from TPM, is first taken out.
    Betas are left as they are: their scale is absolute, and their overall level is biology. So are
    the values of other omics.

    Parameters
    ----------
    omics : str, default "all"
        The omics that the model reads, joined by commas.
    min_expression : float, default 0.1
        The log2 expression under which a gene counts as off.
    max_off : float, default 0.9
        Genes that are off in at least this share of the samples are dropped.
    max_missing : float, default 0.2
        Features that are missing in more than this share of the samples are dropped.
    scaling : {"standard", "minmax", "robust"}, default "standard"
        How later steps scale each feature: by mean and standard deviation, by range (except betas), or by
        median and MAD.
    scale_by_cohort : bool, default False
        Scale a cohort of ten or more samples by its own statistics, as the second paper does. A sample's
        result then depends on the others.
    paired_only : bool, default False
        Train only on the samples that have every omic.
    """

    role = "prepare"

    omics: str = "all"
    min_expression: float = 0.1
    max_off: float = 0.9
    max_missing: float = 0.2
    scaling: str = "standard"
    scale_by_cohort: bool = False
    paired_only: bool = False

    omics_: dict[str, dict[str, Any]] = fitted()
    """By omic: features, dropped (numbers of DROP_REASONS), mean and spread (0 where dropped), a
    ProfileCheck (as "likeness"), a digest, whether it holds alterations (then with no ProfileCheck), and any
    reference quantiles and gene lengths."""

    def reads(self) -> tuple[str, ...]:
        return ()

    def usable(self, cohort: Cohort, rows: np.ndarray) -> np.ndarray:
        """Keep the samples that may train the model: with any of its omics, or all if `paired_only`.

        Parameters
        ----------
        cohort : Cohort
        rows : int array
            Positions in the cohort, of which the usable ones are returned.
        """
        present = np.array([omic.present[rows] for omic in self._chosen(cohort).values()])
        return rows[present.all(0) if self.paired_only else present.any(0)]

    def dropped(self, omic: str) -> pd.Series:
        """Give the reason for each feature that the filters dropped, indexed by feature.

        Parameters
        ----------
        omic : str
        """
        features, dropped = self.omics_[omic]["features"], self.omics_[omic]["dropped"]
        return pd.Series(np.array(DROP_REASONS, object)[dropped[dropped > 0]], features[dropped > 0])

    def check_trained_on(self, cohort: Cohort) -> None:
        """Raise InputError unless the cohort has exactly the features that this step was fitted on.

        Parameters
        ----------
        cohort : Cohort
            The one on which further steps are to be fitted.
        """
        for name, learnt in self.omics_.items():
            if name not in cohort.omics or not cohort.omics[name].features.equals(learnt["features"]):
                raise InputError(
                    f"The cohort's {name} features are not those of the model. Give the cohort and the "
                    "model that came from the same run of prepare."
                )

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        chosen = self._chosen(state.cohort)
        present = {name: omic.present[state.rows] for name, omic in chosen.items()}
        for names in (*([name] for name in present), core_omics(present, state.samples)):
            has = np.all([present[name] for name in names], axis=0)
            if (count := len(np.unique(state.patients[has]))) < MIN_TRAINING_SIZE:
                raise InputError(
                    f"Only {count} training patients have {joined(names)}; a model needs at least "
                    f"{MIN_TRAINING_SIZE}. Add patients, or leave out the omic that few of them have."
                )
        self.omics_, patients, aligned = {}, state.patients, {}
        batches = state.cohort.batches
        for name, omic in chosen.items():
            rows = omic.rows[state.rows]
            once = pd.Series(rows[rows >= 0]).groupby(patients[rows >= 0]).first().to_numpy()
            learnt = self.omics_[name] = self._fit_omic(name, omic, np.sort(once))
            if "lengths" in learnt and name in batches and batches[name].iloc[state.rows].nunique() > 1:
                kept = learnt["dropped"] == 0
                samples = (omic.values[row, kept] for row in once)
                learnt["lengths"] = for_merged_cohorts(learnt["lengths"], samples, learnt["mean"][kept])
            aligned[name] = _align(learnt, omic, state.rows)
            if not learnt["alterations"]:
                learnt["likeness"] = ProfileCheck.fit(aligned[name], patients, rng)
            if not state.in_fold:
                learnt["digest"] = fit_digest(
                    self.as_measured(state, name), patients, kind_of(name).scale is not Scale.LOG2
                )
        self._just_aligned = state, aligned  # ranking every sample is slow, and `transform` comes next
        return self

    def recognise(self, state: State) -> dict[str, list[Verdict]]:
        def verdicts(name: str, inputs: Inputs) -> list[Verdict]:
            if inputs.alterations:
                return [Verdict.FAMILIAR] * len(state.rows)
            learnt, measured = self.omics_[name], partial(self.as_measured, state, name)
            return learnt["likeness"].judge(inputs, measured if "reference" in learnt else None)

        return {name: verdicts(name, inputs) for name, inputs in state.inputs.items()}

    def digests(self, state: State) -> list[tuple[Digest, Inputs]]:
        return [
            (learnt["digest"], self.as_measured(state, name))
            for name, learnt in self.omics_.items()
            if "digest" in learnt
        ]

    def as_measured(self, state: State, omic: str) -> Inputs:
        """One omic on the model's features, before any normalisation.

        Parameters
        ----------
        state : State
        omic : str
        """
        return _as_measured(self.omics_[omic], state.cohort.omics.get(omic), state.rows)

    def transform(self, state: State) -> State:
        if not set(self.omics_) & set(state.cohort.omics):
            raise InputError(
                f"The model was trained on {joined(self.omics_)}, but the samples have only "
                f"{joined(state.cohort.omics)}. Give an omic that the model knows, under the same "
                f"name.{did_you_mean(next(iter(state.cohort.omics)), self.omics_)}"
            )
        fitted_on, inputs = vars(self).pop("_just_aligned", (None, {}))
        if fitted_on is not state:
            state = replace(state, cohort=self._with_usual_names(state.cohort))
            inputs = {
                name: _align(learnt, state.cohort.omics.get(name), state.rows)
                for name, learnt in self.omics_.items()
            }
        return replace(
            state, preparer=self, inputs=inputs, scaling=self.scaling, scale_by_cohort=self.scale_by_cohort
        )

    def _with_usual_names(self, cohort: Cohort) -> Cohort:
        omic, learnt = cohort.omics.get(EXPRESSION), self.omics_.get(EXPRESSION)
        if not omic or not learnt or omic.features.equals(learnt["features"]):
            return cohort
        return replace(cohort, omics=cohort.omics | {EXPRESSION: with_usual_names(omic)})

    def _chosen(self, cohort: Cohort) -> dict[str, Omic]:
        return {name: cohort.omics[name] for name in chosen_omics(self.omics, cohort.omics)}

    def _fit_omic(self, name: str, omic: Omic, rows: np.ndarray) -> dict[str, Any]:
        from deepautoglioma.stats.moments import moments

        found = moments(omic.values, rows)
        mean, spread, count = found.overall_mean, found.overall_sd, found.count[0]
        kind, off = kind_of(name), np.zeros(len(mean), bool)
        ranked, calls = kind.scale is Scale.LOG2, _holds_calls(omic.values, rows)
        # In centred data a low value means "below average", not "off".
        if ranked and (mean.min() >= 0 or np.median(np.abs(mean)) > np.median(spread) / 2):
            off = sum(omic.values[row] < self.min_expression for row in rows) >= self.max_off * count
        rare = count < max(MIN_GROUP, (1 - self.max_missing) * len(rows))
        constant = spread <= 1e-5 * min(1, spread.max())
        # With calls, the sum of squares is about the number of patients who differ from the rest.
        seldom = calls & (spread**2 * count < MIN_GROUP - 1)
        dropped = np.select([rare, off, constant, seldom], [1, 2, 3, 4])
        if (dropped > 0).all():
            raise InputError(
                f"No {name} feature is left after filtering: most are "
                f"{DROP_REASONS[np.bincount(dropped).argmax()]}. Check the table, leave it out, or relax the "
                "filters in prepare."
            )
        learnt = {
            "features": omic.features,
            "alterations": calls or not kind.has_usual_profile,
            "dropped": dropped.astype(np.uint8),
            # The mean of a feature that one patient has, or expresses, is that patient's value.
            "mean": np.where(dropped == 0, mean, 0).astype(np.float32),
            "spread": np.where(dropped == 0, spread, 0).astype(np.float32),
        }
        if ranked and (dropped == 0).sum() >= MIN_FEATURES_TO_RANK:
            learnt["reference"] = reference_profile(mean[dropped == 0], spread[dropped == 0])
            if lengths := fit_lengths(omic.features[dropped == 0], mean[dropped == 0]):
                learnt["lengths"] = lengths
        return learnt


def _holds_calls(values: np.ndarray, rows: np.ndarray) -> bool:
    excerpt = values[rows[:: len(rows) // 50 + 1], :: values.shape[1] // 1000 + 1]
    levels = np.unique(excerpt[~np.isnan(excerpt)])
    return len(levels) <= MOST_LEVELS and bool((levels == levels.round()).all())


def _as_measured(learnt: dict[str, Any], omic: Omic | None, rows: np.ndarray) -> Inputs:
    features, kept = learnt["features"], learnt["dropped"] == 0
    inputs = Inputs(
        np.empty((0, 0), np.float32),
        np.full(len(rows), -1),
        features,
        kept,
        learnt["mean"],
        learnt["spread"],
        alterations=learnt["alterations"],
    )
    if omic is None:
        return inputs
    columns = None if omic.features.equals(features) else match_features(features, omic.features)
    return replace(inputs, values=omic.values, rows=omic.rows[rows], columns=columns)


def _align(learnt: dict[str, Any], omic: Omic | None, rows: np.ndarray) -> Inputs:
    inputs = _as_measured(learnt, omic, rows)
    if omic is None or "reference" not in learnt:
        return inputs
    columns, in_order = np.flatnonzero(inputs.kept), np.argsort(learnt["reference"])
    mean = inputs.mean[columns]
    values = np.full((len(rows), len(inputs.features)), np.nan, np.float32)

    def fill(samples: np.ndarray) -> None:
        some = replace(inputs, rows=inputs.rows[samples]).take(columns)
        for sample, measured in zip(samples, some, strict=True):
            if "lengths" in learnt:
                measured = in_training_unit(measured, mean, learnt["lengths"])
            values[sample, columns] = onto_reference(measured, learnt["reference"], in_order)

    list(in_threads(fill, np.array_split(np.arange(len(rows)), values.size // VALUES_PER_TASK + 1)))
    return replace(
        inputs, values=values, rows=np.where(inputs.present, np.arange(len(rows)), -1), columns=None
    )
