"""The classifiers behind the classify step. Each is stored as plain arrays, never as patients' rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from deepautoglioma.networks.classifier import Classifier
from deepautoglioma.networks.layers import Weights
from deepautoglioma.stats.calibration import best_sharpness
from deepautoglioma.stats.disclosure import past_one_patient, to_standard_error
from deepautoglioma.stats.discriminant import averaged_discriminant
from deepautoglioma.stats.ridge import tuned_logistic_regression

if TYPE_CHECKING:
    from deepautoglioma.steps.classify import Classify

TREES = 150
NETWORK_SHARES = (0.25, 0.5, 1.0)
SVM_COST = 1.0
FOREST_GRID = 0.125
"""In standard deviations. Without it, a split is the mean of two patients' exact values."""


@dataclass(frozen=True)
class Lesson:
    """What a classifier learns from."""

    copies: np.ndarray
    """Copies × samples × inputs: the samples as they are, then masked."""
    labels: np.ndarray
    weights: np.ndarray
    held_out: np.ndarray
    """Fits × samples. The first fit holds nobody out and is the one kept; the others calibrate it."""
    classes: int
    omic_of_input: np.ndarray

    def held_out_scores(self, scores: np.ndarray) -> np.ndarray:
        """From fits × copies × samples × classes, each sample's scores by the fit that did not see it."""
        return np.einsum("fcsk,fs->csk", scores, self.held_out.astype(np.float32))


def fit_head(step: "Classify", lesson: Lesson, rng: np.random.Generator) -> tuple[Weights, np.ndarray]:
    """The kept weights, and held-out scores as copies × samples × classes."""
    if step.method == "forest":
        return _fit_forest(lesson, rng)
    if step.method in ("cnn", "ann"):
        return _fit_network(step, lesson, rng)
    if step.method == "svm":
        linear = _fit_svm(lesson, step.top_features)
    else:
        method = tuned_logistic_regression if step.method == "ridge" else averaged_discriminant
        linear = _fit_linear(method, lesson)
    if not step.on_latent:  # latent features hold nothing finer than a pool of patients
        linear["linear"] = past_one_patient(linear["linear"], lesson.weights.sum())
    return _first(linear), lesson.held_out_scores(_linear_scores(linear, lesson.copies))


def head_scores(step: "Classify", weights: Weights, x: np.ndarray) -> np.ndarray:
    if step.method == "forest":
        return _vote_scores(_leaves(weights, x).mean(0))
    scores = _linear_scores(weights, x[None])[0, 0] if "linear" in weights else np.zeros(1, np.float32)
    if step.method in ("cnn", "ann"):
        scores = scores + _network_scores(step, weights, x)[0]
    return scores


def _first(weights: Weights) -> Weights:
    return {name: value[:1] for name, value in weights.items()}


def _linear_scores(weights: Weights, copies: np.ndarray) -> np.ndarray:
    return copies[None] @ weights["linear"][:, None] + weights["linear_bias"][:, None, None]


def _fit_linear(method: Callable[..., tuple[np.ndarray, np.ndarray]], lesson: Lesson) -> Weights:
    coef, intercept = method(lesson.copies[0], lesson.labels, lesson.weights, lesson.held_out)
    return {"linear": coef, "linear_bias": intercept}


def _architecture(step: "Classify") -> Classifier:
    return Classifier(step.convolutions if step.method == "cnn" else 0, step.activation)


def _network_scores(step: "Classify", weights: Weights, x: np.ndarray) -> np.ndarray:
    pieces = np.array_split(x, len(x) // 256 + 1)  # small enough to stay in the cache
    return np.concatenate([_architecture(step).scores(np, weights, piece) for piece in pieces], axis=1)


def _fit_network(step: "Classify", lesson: Lesson, rng: np.random.Generator) -> tuple[Weights, np.ndarray]:
    """With a shortcut, the network learns what a linear discriminant left over, and is shrunk towards it."""
    from deepautoglioma.networks.training import Schedule, train

    fits, (copies, samples, width) = len(lesson.held_out), lesson.copies.shape
    linear = _fit_linear(averaged_discriminant, lesson) if step.shortcut else {}
    offset = (
        _linear_scores(linear, lesson.copies) if linear else np.zeros((fits, copies, samples, lesson.classes))
    )
    start = _architecture(step).start(
        rng, width, lesson.classes, step.filters, step.kernel_size, step.hidden, gain=float(not linear)
    )
    shown = copies if step.shortcut else 1  # the papers do not train under masks
    data = {
        "input": lesson.copies[:shown].reshape(-1, width),
        "offset": offset[:, :shown].reshape(fits, -1, lesson.classes).swapaxes(0, 1),
        "target": np.eye(lesson.classes)[lesson.labels],
        "weight": (lesson.weights * ~lesson.held_out).T,
    }
    twins = {name: np.repeat(value[None], fits, axis=0) for name, value in start.items()}
    weights, _ = train(_architecture(step), twins, data, Schedule.of(step), rng)
    learnt = np.zeros(offset.shape[1:], np.float32)
    for fit, rows in enumerate(lesson.held_out[1:], 1):
        twin = {name: value[fit : fit + 1] for name, value in weights.items()}
        x = lesson.copies[:, rows].reshape(-1, width)
        learnt[:, rows] = _network_scores(step, twin, x).reshape(copies, -1, lesson.classes)
    base = lesson.held_out_scores(offset)
    shares = NETWORK_SHARES if linear else (1.0,)
    share = min(
        shares, key=lambda s: best_sharpness((base + s * learnt)[0], lesson.labels, lesson.weights)[1]
    )
    weights |= {name: weights[name] * share for name in ("scores", "scores_bias")}
    return _first(weights | linear), base + share * learnt


def _fit_svm(lesson: Lesson, top_features: int) -> Weights:
    """Linear, one class against the rest, on each omic's top features by ANOVA, chosen anew in each fit."""
    from sklearn.svm import SVC

    from deepautoglioma.stats.moments import moments

    x, fits = lesson.copies[0], len(lesson.held_out)
    coef = np.zeros((fits, x.shape[1], lesson.classes), np.float32)
    intercept = np.full((fits, lesson.classes), -1, np.float32)
    for fit, held_out in enumerate(lesson.held_out):
        rows = np.flatnonzero(~held_out)
        labels = lesson.labels[rows]
        order = np.argsort(-np.nan_to_num(moments(x, rows, labels).anova()[0]), kind="stable")
        top = np.concatenate([order[lesson.omic_of_input[order] == omic][:top_features] for omic in (0, 1)])
        chosen = x[rows][:, top].astype(np.float64)
        size = (chosen**2).sum(1).mean() + 1e-9
        kernel = chosen @ chosen.T / size
        for label in np.unique(labels) if np.ptp(labels) else ():
            svm = SVC(C=SVM_COST, kernel="precomputed", random_state=0)
            svm.fit(kernel, labels == label, sample_weight=lesson.weights[rows])
            coef[fit, top, label] = svm.dual_coef_[0] @ chosen[svm.support_] / size
            intercept[fit, label] = svm.intercept_[0]
    return {"linear": coef, "linear_bias": intercept}


def _fit_forest(lesson: Lesson, rng: np.random.Generator) -> tuple[Weights, np.ndarray]:
    """A random forest, calibrated on each tree's out-of-bag samples."""
    from sklearn.ensemble import RandomForestClassifier

    x = np.round(lesson.copies[0] / FOREST_GRID) * FOREST_GRID
    forest = RandomForestClassifier(TREES, random_state=int(rng.integers(2**31))).fit(x, lesson.labels)
    trees: list[Any] = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    means = np.array([x[lesson.labels == label].mean(0) for label in range(lesson.classes)])
    means = to_standard_error(means - means.mean(0), x)  # exact, they would show a patient without a label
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
    unseen = np.array([np.bincount(bag, minlength=len(x)) == 0 for bag in forest.estimators_samples_])[
        ..., None
    ]
    votes = [(_leaves(weights, copy) * unseen).sum(0) / unseen.sum(0).clip(1) for copy in lesson.copies]
    return weights, _vote_scores(np.array(votes))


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
