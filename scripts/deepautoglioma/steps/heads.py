"""The classifiers behind the classify step. Each is stored as plain arrays, never as patients' rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from deepautoglioma.networks.classifier import Classifier
from deepautoglioma.networks.layers import Weights
from deepautoglioma.stats.calibration import fit_inverse_temperature
from deepautoglioma.stats.disclosure import past_one_patient, to_standard_error
from deepautoglioma.stats.discriminant import averaged_discriminant
from deepautoglioma.stats.ridge import tuned_logistic_regression

Fit = tuple[Weights, np.ndarray]
"""The final model's weights, and held-out scores as copies × samples × classes."""

TREES = 150
NETWORK_SHARES = (0.25, 0.5, 1.0)
SVM_COST = 1.0
FOREST_GRID = 0.125
"""In standard deviations. Without it, a split is the mean of two patients' exact values."""


@dataclass(frozen=True)
class TrainingData:
    """What a head is fitted on: inputs, labels, sample weights and inner folds."""

    copies: np.ndarray
    """Copies × samples × inputs: the samples as they are, then masked."""
    labels: np.ndarray
    weights: np.ndarray
    held_out: np.ndarray
    """Fits × samples. The first fit, which holds nobody out, is the final model; the rest are inner folds."""
    classes: int
    omic_of_input: np.ndarray
    """For a head on genes and CpGs, the number of the omic that each input belongs to."""

    def held_out_scores(self, scores: np.ndarray) -> np.ndarray:
        """Pick each sample's scores from the fit that did not see it.

        Parameters
        ----------
        scores : ndarray of shape (fits, copies, samples, classes)

        Returns
        -------
        ndarray of shape (copies, samples, classes)
        """
        return np.einsum("fcsk,fs->csk", scores, self.held_out.astype(np.float32))


class HeadSettings(Protocol):
    """The settings of `Classify` that heads read, beside those of a network's `Schedule`."""

    method: str
    top_features: int
    shortcut: bool
    convolutions: int
    filters: int
    kernel_size: int
    hidden: int
    activation: str


@dataclass(frozen=True)
class Head:
    """One kind of classifier: a row of `HEADS`."""

    title: str
    """What the report calls it, at the start of a sentence."""
    on_latent: bool
    """Whether it reads latent features, rather than genes and CpGs."""
    fit: Callable[[HeadSettings, TrainingData, np.random.Generator], Fit]
    score: Callable[[HeadSettings, Weights, np.ndarray], np.ndarray]
    """From the final model's weights and samples × inputs, the uncalibrated samples × classes."""
    citation: str = ""
    """The key of the reference that the methods paragraph cites."""
    network: bool = False
    out_of_bag: bool = False
    """Whether it is calibrated on out-of-bag samples, rather than on the inner folds."""
    top_by_anova: bool = False
    """Whether it reads only each omic's `top_features` by ANOVA."""


def _final_model(weights: Weights) -> Weights:
    return {name: value[:1] for name, value in weights.items()}


def _linear_scores(weights: Weights, copies: np.ndarray) -> np.ndarray:
    return copies[None] @ weights["linear"][:, None] + weights["linear_bias"][:, None, None]


def _rounded_linear_fit(coef: np.ndarray, intercept: np.ndarray, data: TrainingData) -> Fit:
    """Exact coefficients on genes and CpGs could reveal one patient. Those on latent features cannot."""
    linear = {"linear": past_one_patient(coef, data.weights.sum()), "linear_bias": intercept}
    return _final_model(linear), data.held_out_scores(_linear_scores(linear, data.copies))


def _score_linear(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    return _linear_scores(weights, x[None])[0, 0]


def _discriminant(data: TrainingData) -> Weights:
    coef, intercept = averaged_discriminant(data.copies[0], data.labels, data.weights, data.held_out)
    return {"linear": coef, "linear_bias": intercept}


def _fit_discriminant(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    linear = _discriminant(data)
    return _final_model(linear), data.held_out_scores(_linear_scores(linear, data.copies))


def _fit_ridge(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    found = tuned_logistic_regression(data.copies[0], data.labels, data.weights, data.held_out)
    return _rounded_linear_fit(*found, data)


def _architecture(step: HeadSettings) -> Classifier:
    return Classifier(step.convolutions if step.method == "cnn" else 0, step.activation)


def _network_scores(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    pieces = np.array_split(x, len(x) // 256 + 1)  # small enough to stay in the cache
    return np.concatenate([_architecture(step).scores(np, weights, piece) for piece in pieces], axis=1)


def _score_network(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    linear = _score_linear(step, weights, x) if "linear" in weights else np.zeros(1, np.float32)
    return linear + _network_scores(step, weights, x)[0]


def _fit_network(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """With a shortcut, the network learns a linear discriminant's residual, and a share of that is added."""
    from deepautoglioma.networks.training import Schedule, train

    fits, (copies, samples, width) = len(data.held_out), data.copies.shape
    linear = _discriminant(data) if step.shortcut else {}
    offset = (
        _linear_scores(linear, data.copies) if linear else np.zeros((fits, copies, samples, data.classes))
    )
    start = _architecture(step).start(
        rng, width, data.classes, step.filters, step.kernel_size, step.hidden, gain=float(not linear)
    )
    shown = copies if step.shortcut else 1  # the papers do not train under masks
    arrays = {
        "input": data.copies[:shown].reshape(-1, width),
        "offset": offset[:, :shown].reshape(fits, -1, data.classes).swapaxes(0, 1),
        "target": np.eye(data.classes)[data.labels],
        "weight": (data.weights * ~data.held_out).T,
    }
    stacked = {name: np.repeat(value[None], fits, axis=0) for name, value in start.items()}
    weights, _ = train(_architecture(step), stacked, arrays, Schedule.of(step), rng)
    residual = np.zeros(offset.shape[1:], np.float32)
    for fit, rows in enumerate(data.held_out[1:], 1):
        fold_model = {name: value[fit : fit + 1] for name, value in weights.items()}
        x = data.copies[:, rows].reshape(-1, width)
        residual[:, rows] = _network_scores(step, fold_model, x).reshape(copies, -1, data.classes)
    base = data.held_out_scores(offset)
    shares = NETWORK_SHARES if linear else (1.0,)
    share = min(
        shares, key=lambda s: fit_inverse_temperature((base + s * residual)[0], data.labels, data.weights)[1]
    )
    weights |= {name: weights[name] * share for name in ("scores", "scores_bias")}
    return _final_model(weights | linear), base + share * residual


def _fit_svm(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """Linear, one class against the rest, on each omic's top features by ANOVA, chosen anew in each fit."""
    from sklearn.svm import SVC

    from deepautoglioma.stats.moments import moments

    x, fits = data.copies[0], len(data.held_out)
    coef = np.zeros((fits, x.shape[1], data.classes), np.float32)
    intercept = np.full((fits, data.classes), -1, np.float32)
    for fit, held_out in enumerate(data.held_out):
        rows = np.flatnonzero(~held_out)
        labels = data.labels[rows]
        order = np.argsort(-np.nan_to_num(moments(x, rows, labels).anova()[0]), kind="stable")
        omics = data.omic_of_input[order]
        top = np.concatenate([order[omics == omic][: step.top_features] for omic in np.unique(omics)])
        chosen = x[rows][:, top].astype(np.float64)
        size = (chosen**2).sum(1).mean() + 1e-9
        kernel = chosen @ chosen.T / size
        for label in np.unique(labels) if np.ptp(labels) else ():
            svm = SVC(C=SVM_COST, kernel="precomputed", random_state=0)
            svm.fit(kernel, labels == label, sample_weight=data.weights[rows])
            coef[fit, top, label] = svm.dual_coef_[0] @ chosen[svm.support_] / size
            intercept[fit, label] = svm.intercept_[0]
    return _rounded_linear_fit(coef, intercept, data)


def _fit_forest(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """A random forest, calibrated on each tree's out-of-bag samples."""
    from sklearn.ensemble import RandomForestClassifier

    x = np.round(data.copies[0] / FOREST_GRID) * FOREST_GRID
    forest = RandomForestClassifier(TREES, random_state=int(rng.integers(2**31))).fit(x, data.labels)
    trees: list[Any] = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    means = np.array([x[data.labels == label].mean(0) for label in range(data.classes)])
    means = to_standard_error(means - means.mean(0), x)  # exact means could reveal a patient
    weights = {
        "roots": roots,
        "children": np.concatenate(
            [np.where(c < 0, -1, c + root) for c, root in zip(children, roots, strict=True)]
        ),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "votes": np.concatenate([tree.value[:, 0] for tree in trees]).astype(np.float32),
        # Trees have no gradient; explanations use importance, signed by where the class lies.
        "linear": (means * forest.feature_importances_).T[None].astype(np.float32),
    }
    in_bag = np.array([np.bincount(bag, minlength=len(x)) for bag in forest.estimators_samples_])
    unseen = in_bag[..., None] == 0
    votes = [(_leaves(weights, copy) * unseen).sum(0) / unseen.sum(0).clip(1) for copy in data.copies]
    return weights, _vote_scores(np.array(votes))


def _score_forest(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    return _vote_scores(_leaves(weights, x).mean(0))


def _leaves(weights: Weights, x: np.ndarray) -> np.ndarray:
    """Trees × samples × classes."""
    node = np.repeat(weights["roots"][:, None], len(x), axis=1)
    while True:
        goes_right = x[np.arange(len(x)), weights["feature"][node]] > weights["threshold"][node]
        child = weights["children"][node, goes_right.astype(int)]
        if not (child > node).any():
            return weights["votes"][node]
        node = np.maximum(child, node)


def _vote_scores(votes: np.ndarray) -> np.ndarray:
    return np.log(votes + 0.02)


HEADS = {
    "cnn": Head(
        "A convolutional neural network", True, _fit_network, _score_network, "munquad2023", network=True
    ),
    "ann": Head("A dense neural network", True, _fit_network, _score_network, "munquad2023", network=True),
    "discriminant": Head("A shrunken linear discriminant", True, _fit_discriminant, _score_linear),
    "svm": Head(
        "A linear support vector machine", False, _fit_svm, _score_linear, "pedregosa2011", top_by_anova=True
    ),
    "ridge": Head("A ridge logistic regression", False, _fit_ridge, _score_linear),
    "forest": Head("A random forest", False, _fit_forest, _score_forest, "pedregosa2011", out_of_bag=True),
}
"""By method. To offer a new one, also list it in the classify command, and its settings in `READ_BY`."""
