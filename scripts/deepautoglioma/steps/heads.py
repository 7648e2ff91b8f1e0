"""The classifiers behind the classify step. Each is stored as plain arrays, never as patients' rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from deepautoglioma.networks.classifier import Classifier
from deepautoglioma.networks.layers import Weights
from deepautoglioma.stats.disclosure import past_one_patient, to_standard_error
from deepautoglioma.stats.discriminant import averaged_discriminant
from deepautoglioma.stats.ridge import tuned_logistic_regression
from deepautoglioma.steps.stacking import fit_stack
from deepautoglioma.steps.training_data import Fit, HeadSettings, TrainingData

TREES = 150
NETWORK_L1 = 0.003
"""Most latent features are noise, by which a network without this penalty memorises the patients."""
SVM_COST = 1.0
MOST_FOR_KERNEL = 2000
FOREST_GRID = 0.125
"""In standard deviations. Without it, a split is the mean of two patients' exact values."""


@dataclass(frozen=True)
class Head:
    """One kind of classifier: a row of `HEADS`."""

    title: str
    """What the report calls it, at the start of a sentence."""
    on_latent: bool
    """Whether it reads latent features, rather than the omics' own."""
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


def _rounded_linear_fit(coef: np.ndarray, intercept: np.ndarray, data: TrainingData) -> Fit:
    """Exact coefficients on the omics' features could reveal one patient. Those on latent features cannot."""
    return data.linear_fit(past_one_patient(coef, data.weights.sum()), intercept)


def _score_linear(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    return x @ weights["linear"][0] + weights["linear_bias"][0]


def _fit_discriminant(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    return data.linear_fit(*averaged_discriminant(data.copies[0], data.labels, data.weights, data.held_out))


def _fit_logistic(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    found = tuned_logistic_regression(data.copies[0], data.labels, data.weights, data.held_out)
    return data.linear_fit(*found)


def _fit_linear_stack(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    return fit_stack(data)


def _fit_ridge(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    found = tuned_logistic_regression(data.copies[0], data.labels, data.weights, data.held_out)
    return _rounded_linear_fit(*found, data)


def _architecture(step: HeadSettings) -> Classifier:
    return Classifier(
        step.convolutions if step.method == "cnn" else 0, step.activation, NETWORK_L1 if step.shortcut else 0
    )


def _network_scores(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    """Samples × classes: the mean over the networks in `weights`."""
    pieces = np.array_split(x, len(x) // 256 + 1)  # small enough to stay in the cache
    return np.concatenate([_architecture(step).scores(np, weights, piece).mean(0) for piece in pieces])


def _score_network(step: HeadSettings, weights: Weights, x: np.ndarray) -> np.ndarray:
    linear = _score_linear(step, weights, x) if "linear" in weights else np.zeros(1, np.float32)
    return linear + _network_scores(step, weights, x)


def _fit_network(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """With a shortcut, all the fits' networks are averaged, and stacked. Without, it is the first paper's."""
    from deepautoglioma.networks.training import Schedule, train

    fits, (copies, _, width) = len(data.held_out), data.copies.shape
    shape = (width, data.classes, step.filters, step.kernel_size, step.hidden)
    starts = [_architecture(step).start(rng, *shape) for _ in range(fits)]
    shown = copies if step.shortcut else 1  # the papers do not train under masks
    arrays = {
        "input": data.copies[:shown].reshape(-1, width),
        "target": np.eye(data.classes)[data.labels],
        "weight": (data.weights * ~data.held_out).T,
    }
    stacked = {name: np.stack([start[name] for start in starts]) for name in starts[0]}
    trained, _ = train(_architecture(step), stacked, arrays, Schedule.of(step), rng)
    final, *inner = ({name: value[fit : fit + 1] for name, value in trained.items()} for fit in range(fits))
    scores = np.zeros((*data.copies.shape[:2], data.classes), np.float32)
    for weights, rows in zip(inner, data.held_out[1:], strict=True):
        x = data.copies[:, rows].reshape(-1, width)
        scores[:, rows] = _network_scores(step, weights, x).reshape(copies, -1, data.classes)
    return fit_stack(data, (trained, scores)) if step.shortcut else (final, scores)


def _fit_svm(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """Linear, one class against the rest, on each omic's top features by ANOVA, chosen anew in each fit."""
    from deepautoglioma.stats.moments import moments

    x, fits = data.copies[0], len(data.held_out)
    coef = np.zeros((fits, x.shape[1], data.classes), np.float32)
    intercept = np.full((fits, data.classes), -1, np.float32)
    for fit, held_out in enumerate(data.held_out):
        rows = np.flatnonzero(~held_out)
        labels = data.labels[rows]
        order = np.argsort(-np.nan_to_num(moments(x, rows, labels).anova()[0]), kind="stable")
        omics = data.omic_of_feature[order]
        top = np.concatenate([order[omics == omic][: step.top_features] for omic in np.unique(omics)])
        chosen = x[rows][:, top].astype(np.float64)
        length = np.sqrt((chosen**2).sum(1).mean() + 1e-9)
        for label, slopes, bias in _separating_planes(chosen / length, labels, data.weights[rows]):
            coef[fit, top, label], intercept[fit, label] = slopes / length, bias
    return _rounded_linear_fit(coef, intercept, data)


def _separating_planes(x: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Iterator[tuple]:
    """Each class's number, slopes and intercept. A kernel would grow with the square of a large cohort."""
    from sklearn.svm import SVC, LinearSVC

    kernel = x @ x.T if len(x) <= MOST_FOR_KERNEL else None
    for label in np.unique(labels) if np.ptp(labels) else ():
        if kernel is None:
            svm = LinearSVC(C=SVM_COST, loss="hinge", tol=0.01, max_iter=100_000, random_state=0)
            yield label, svm.fit(x, labels == label, weights).coef_[0], svm.intercept_[0]
        else:
            svm = SVC(C=SVM_COST, kernel="precomputed", random_state=0).fit(kernel, labels == label, weights)
            yield label, svm.dual_coef_[0] @ x[svm.support_], svm.intercept_[0]


def _fit_forest(step: HeadSettings, data: TrainingData, rng: np.random.Generator) -> Fit:
    """A random forest, calibrated on each tree's out-of-bag samples."""
    from sklearn.ensemble import RandomForestClassifier

    x = np.asfortranarray(np.round(data.copies[0] / FOREST_GRID) * FOREST_GRID)  # trees read columns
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
    unseen = np.array([np.bincount(bag, minlength=len(x)) == 0 for bag in forest.estimators_samples_])
    votes = []
    for copy in data.copies.astype(np.float32, copy=False):
        leaves = np.array([tree.apply(copy) for tree in trees]) + roots[:, None]
        votes.append(
            np.einsum("tsc,ts->sc", weights["votes"][leaves], unseen) / unseen.sum(0).clip(1)[:, None]
        )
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
    "linear": Head("A stack of linear classifiers", True, _fit_linear_stack, _score_linear),
    "discriminant": Head("A shrunken linear discriminant", True, _fit_discriminant, _score_linear),
    "logistic": Head("A logistic regression", True, _fit_logistic, _score_linear, "pedregosa2011"),
    "svm": Head(
        "A linear support vector machine", False, _fit_svm, _score_linear, "pedregosa2011", top_by_anova=True
    ),
    "ridge": Head("A ridge logistic regression", False, _fit_ridge, _score_linear),
    "forest": Head("A random forest", False, _fit_forest, _score_forest, "pedregosa2011", out_of_bag=True),
}
"""By method. A new one is also named in `CLASSIFIERS` and the form, and its settings in `READ_BY`."""
