"""Features that differ between the known subtypes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from deepautoglioma.stats import design_effect
from deepautoglioma.stats.batch import by_size
from deepautoglioma.stats.multiple import fdr, passes_fdr
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.selection import best_first
from deepautoglioma.steps.state import Inputs, Screen, State

if TYPE_CHECKING:
    from deepautoglioma.stats.moments import Moments


@dataclass(kw_only=True, eq=False)
class Differential(Step):
    """Test each gene and CpG for a difference between the known subtypes.

    No feature is dropped here: later steps select theirs by these results.

    Parameters
    ----------
    test : {"anova", "z-per-feature", "z-across-features"}, default "anova"
        What decides whether a feature passes: one-way ANOVA, or the first paper's z rule, with the subtype
        means standardised within each feature or across the features.
    fdr : float, default 0.05
        The ANOVA's false discovery rate. Whatever the test, only features under it are ranked.
    z : float, default 1
        Under a z rule, a feature passes if some subtype's z is larger than this in size.
    """

    role = "differential"
    before = ("encode", "classify")

    test: str = "anova"
    fdr: float = 0.05
    z: float = 1.0

    classes_: list[str] = fitted()
    omics_: dict[str, dict[str, Any]] = fitted()
    """By omic, for each feature: f, p, fdr, z-per-feature and z-across-features (the subtype's z that is
    largest in size), subtype (the one furthest from the rest), effect (its mean less theirs) and passed;
    and rankings. Empty if the cohort has no labels. A model file keeps only passed and rankings,
    and a fold computes no more than it needs for them."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.classes_, labels = state.labels()
        inputs = state.inputs if len(self.classes_) > 1 else {}
        self.omics_ = {}
        for name, omic in inputs.items():
            once = labels_once(state, name, labels)
            counts = counts_by_batch(state, name, once)
            self.omics_[name] = self.score(omic, once, counts, described=not state.in_fold)
        self._count_classes(state, self.classes_, labels)
        return self

    def learnt(self) -> dict[str, Any]:
        """Leave out the statistics: class means and the overall mean could reveal an unlabelled patient."""
        used = {
            name: {part: found[part] for part in ("passed", "rankings")}
            for name, found in (self.omics_ or {}).items()
        }
        return super().learnt() | {"omics_": used}

    def transform(self, state: State) -> State:
        screens = {name: Screen(found["passed"], found["rankings"]) for name, found in self.omics_.items()}
        return replace(state, screens=state.screens | {self.role: screens})

    def score(
        self, inputs: Inputs, labels: np.ndarray, counts: np.ndarray | None = None, described: bool = True
    ) -> dict[str, Any]:
        """Test one omic's features.

        Parameters
        ----------
        inputs : Inputs
        labels : int array of shape (samples,)
            Each sample's class number; -1 leaves it out.
        counts : array of shape (batches, classes), optional
            From `counts_by_batch`. F and p then allow for the correction. The rankings, which only choose a
            model's features, do not.
        described : bool, default True
            False saves the time of the statistics that are only reported.

        Returns
        -------
        dict
            One omic's entry in `omics_`.
        """
        found, f, p = _anova(inputs, labels)
        distinct, ranked_f, significant = _on_distinct_classes(found, inputs.kept, f, p, self.fdr)
        if counts is not None:
            effect = design_effect.of_anova(counts, np.where(found.count > 0, found.mean, found.overall_mean))
            f, p = (np.where(inputs.kept, values, np.nan) for values in found.anova(effect))
        scores = {}
        if described or self.test != "anova":
            scores = {"f": f.astype(np.float32), "p": p, "fdr": fdr(p)} | _describe(found, inputs.kept)
        passed = passes_fdr(p, self.fdr) if self.test == "anova" else np.abs(scores[self.test]) > self.z
        rankings = [best_first(score, significant) for score in (ranked_f, *_specificity(distinct))]
        return scores | {"passed": passed & inputs.kept, "rankings": rankings}


def labels_once(state: State, omic: str, labels: np.ndarray) -> np.ndarray:
    """The labels, with -1 for all but one of a patient's samples of a class.

    Parameters
    ----------
    state : State
        The training samples.
    omic : str
        The omic that a sample needs.
    labels : ndarray
        Each sample's class number.
    """
    return np.where(state.once(state.inputs[omic].present, labels), labels, -1)


def counts_by_batch(state: State, omic: str, labels: np.ndarray) -> np.ndarray | None:
    """Count each class's patients in each batch; None unless known classes guided the omic's correction.

    Parameters
    ----------
    state : State
        The training samples.
    omic : str
    labels : int array of shape (samples,)
        The class numbers of the samples to test, which have the omic, and otherwise -1.
    """
    inputs, used = state.inputs[omic], labels >= 0
    if omic not in state.cohort.batches or inputs.alterations or state.subtypes is not None or not used.any():
        return None
    names = state.cohort.batches[omic].iloc[state.rows[used]]
    batch = by_size(names, np.arange(len(names))).clip(0)  # a small batch has no offset of its own
    return np.eye(batch.max() + 1)[batch].T @ np.eye(labels.max() + 1)[labels[used]]


def anova_screen(inputs: Inputs, labels: np.ndarray) -> Screen:
    """Screen one omic by ANOVA at the default FDR: quicker than `Differential`, and ranked by F alone.

    Parameters
    ----------
    inputs : Inputs
    labels : int array of shape (samples,)
        Each sample's class number; -1 leaves it out.
    """
    found, f, p = _anova(inputs, labels)
    _, f, significant = _on_distinct_classes(found, inputs.kept, f, p, Differential.fdr)
    return Screen(significant, [best_first(f, significant)])


def _on_distinct_classes(
    found: "Moments", kept: np.ndarray, f: np.ndarray, p: np.ndarray, level: float
) -> tuple["Moments", np.ndarray, np.ndarray]:
    """The moments, F and significance, once the classes that do not differ are taken as one."""
    from deepautoglioma.stats.class_contrasts import merge_alike

    distinct = merge_alike(found, kept)
    if distinct is not found:
        f, p = (np.where(kept, values, np.nan) for values in distinct.anova())
    return distinct, f, passes_fdr(p, level)


def class_moments(inputs: Inputs, labels: np.ndarray) -> "Moments":
    """Compute each class's moments. The latest are remembered, since the markers need them again.

    Parameters
    ----------
    inputs : Inputs
    labels : int array of shape (samples,)
        Each sample's class number; -1 leaves it out.
    """
    from deepautoglioma.stats.moments import moments  # slow to import, and `predict` does not need it

    used = inputs.present & (labels >= 0)
    if not np.array_equal(labels, inputs.computed.get("moments", [None])[0]):
        inputs.computed["moments"] = labels.copy(), moments(inputs.values, inputs.rows[used], labels[used])
    return inputs.computed["moments"][1]


def _anova(inputs: Inputs, labels: np.ndarray) -> tuple["Moments", np.ndarray, np.ndarray]:
    found = class_moments(inputs, labels)
    f, p = (np.where(inputs.kept, values, np.nan) for values in found.anova())
    return found, f, p


def _describe(found: "Moments", kept: np.ndarray) -> dict[str, np.ndarray]:
    seen, total = found.count > 0, found.count.sum(0)
    deviation = (found.mean - found.overall_mean) * seen
    means = found.mean[:, kept]
    across = (found.mean - means.mean(1, keepdims=True)) / (means.std(1, keepdims=True) + 1e-12) * seen
    against_rest = deviation * total / np.maximum(total - found.count, 1)
    return {
        "z-per-feature": _largest(deviation / (found.overall_sd + 1e-12)),
        "z-across-features": _largest(across),
        "subtype": np.abs(against_rest).argmax(0).astype(np.uint8),
        "effect": _largest(against_rest),
    }


def _largest(values: np.ndarray) -> np.ndarray:
    high, low = values.max(0), values.min(0)
    return np.where(high >= -low, high, low).astype(np.float32)


def _specificity(found: "Moments") -> list[np.ndarray]:
    """For each subtype, how far every feature sets it apart from its nearest other subtype.

    By F alone, one dominant contrast (IDH, in gliomas) would fill the whole budget.
    """
    if len(found.mean) < 3:
        return []
    within = np.sqrt(found.squares.sum(0) / np.maximum(found.count.sum(0), 1)) + 1e-6
    return [np.abs(np.delete(found.mean, k, 0) - mean).min(0) / within for k, mean in enumerate(found.mean)]
