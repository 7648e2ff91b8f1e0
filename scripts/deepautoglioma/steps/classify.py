"""A calibrated classifier of the known subtypes, or of those that the model discovered."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.names import feature_key
from deepautoglioma.networks.layers import Weights
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.calibration import calibrate, fit_calibration, fit_contrasts
from deepautoglioma.stats.disclosure import Pools, past_one_patient, to_standard_error
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.differential import anova_screen, labels_once
from deepautoglioma.steps.heads import Lesson, fit_head, head_scores
from deepautoglioma.steps.inner_splits import balancing_weights, inner_folds
from deepautoglioma.steps.panel import (
    AXES_FOR_FILLING,
    MIN_COVERAGE,
    Blocks,
    Panel,
    apart,
    coverage,
    masked_copies,
    side_by_side,
)
from deepautoglioma.steps.selection import choose
from deepautoglioma.steps.state import State


@dataclass(kw_only=True, eq=False)
class Classify(Step):
    """The CNN, the ANN and the discriminant (their linear shortcut alone) read latent features.

    The SVM, ridge and forest read genes and CpGs.
    """

    role = "classify"

    method: str = "cnn"
    threshold: float = 0.8
    omics: str = "both"
    budget: int = 2000
    top_features: int = 100
    limit_to: pd.Index | None = field(default=None, repr=False)
    """Names of the only features to read, such as those that an external cohort has."""
    shortcut: bool = True
    """Add the network's scores to those of a linear discriminant, and train it under masks."""
    convolutions: int = 2
    filters: int = 4
    kernel_size: int = 3
    hidden: int = 16
    activation: str = "relu"
    epochs: int = 8
    batch_size: int = 32
    optimizer: str = "adam"
    learning_rate: float = 1e-3
    dropout: float = 0.0

    classes_: list[str] = fitted()
    panel_: Panel | None = fitted()
    """None if the classifier reads latent features."""
    centre_: np.ndarray = fitted()
    scale_: float = fitted()
    weights_: Weights = fitted()
    prior_: np.ndarray = fitted()
    contrasts_: np.ndarray = fitted()
    """Classes × classes: tempers each contrast of classes by how well it held in the inner splits."""
    calibration_: np.ndarray = fitted()
    map_: dict[str, np.ndarray] = fitted()
    """A plane that shows the subtypes apart: its axes, and each class's centre and covariance on it."""

    @property
    def on_latent(self) -> bool:
        return self.method in ("cnn", "ann", "discriminant")

    def reads(self) -> tuple[str, ...]:
        return ("encode",) if self.on_latent else ("prepare",)

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.classes_, labels = self._targets(state)
        self.panel_ = None if self.on_latent else self._fit_panel(state, labels, rng)
        blocks = self.panel(state).read(state)
        weights = self._sample_weights(state, blocks, labels)
        used = weights > 0
        self._count_classes(state, self.classes_, np.where(used, labels, -1))
        held_out = self._held_out(state, labels, rng)[:, used]
        labels, weights = labels[used], weights[used]

        masked = masked_copies({name: block[used] for name, block in blocks.items()}, rng)
        copies, handicaps = self._fit_inputs(state, masked)
        omic_of_input = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks.values()])
        lesson = Lesson(copies, labels, weights, held_out, len(self.classes_), omic_of_input)
        self.weights_, scores = fit_head(self, lesson, rng)
        self._fit_calibration(lesson, scores, handicaps)
        self.map_ = _subtype_map(copies[0], labels, state.patients[used])
        return self

    def transform(self, state: State) -> State:
        blocks = self.panel(state).read(state)
        x = self._inputs(state, blocks)
        scores = self._tempered(head_scores(self, self.weights_, x))
        return replace(
            state,
            classes=self.classes_,
            probabilities=calibrate(scores, _handicaps(blocks), self.prior_, self.calibration_),
            place=x @ self.map_["axes"],
            coverage=coverage(blocks),
        )

    def panel(self, state: State) -> Panel:
        """The genes and CpGs that the classifier depends on."""
        if self.panel_:
            return self.panel_
        assert state.encoder
        return state.encoder.panel_

    def gradient(self, state: State, blocks: Blocks, classes: np.ndarray) -> Blocks:
        """How each feature moves each sample's score for its given class, against the other classes."""
        contrast = (np.eye(len(self.classes_)) - 1 / len(self.classes_))[classes].astype(np.float32)
        contrast = contrast @ self.contrasts_
        if not self.on_latent:
            return apart(contrast @ self.weights_["linear"][0].T / self.scale_, blocks)
        assert state.encoder
        x = self._inputs(state, blocks)
        nudges = np.vstack([np.zeros(x.shape[1]), 0.05 * np.eye(x.shape[1])]).astype(np.float32)
        scores = np.array(
            [head_scores(self, self.weights_, row + nudges) @ c for row, c in zip(x, contrast, strict=True)]
        )
        return state.encoder.pull_back(blocks, (scores[:, 1:] - scores[:, :1]) / (0.05 * self.scale_))

    @property
    def _as_in_paper(self) -> bool:
        return self.method in ("cnn", "ann") and not self.shortcut

    def _sample_weights(self, state: State, blocks: Blocks, labels: np.ndarray) -> np.ndarray:
        """0 for the samples not to learn from. A patient's samples of a class share one patient's weight."""
        complete = np.all([state.inputs[name].present for name in blocks], axis=0)
        usable = (labels >= 0) & (complete | self.on_latent)
        if self.method == "forest":  # a sample is not out of bag while its twin is in
            return state.once(usable, labels) * 1.0
        shares = usable / pd.Series(usable).groupby([state.patients, labels]).transform(
            "sum"
        ).to_numpy().clip(1)
        return balancing_weights(state, labels, shares) if self.on_latent else shares

    def _held_out(self, state: State, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Fits × samples, as in `Lesson`. The papers' networks are slow to train, and get a single twin."""
        folds = inner_folds(state, labels, rng)[: 1 if self._as_in_paper else None]
        return np.vstack([np.zeros(len(labels), bool), folds])

    def _fit_inputs(self, state: State, copies: Iterable[Blocks]) -> tuple[np.ndarray, np.ndarray]:
        """The copies' inputs and handicaps. The first copy, which is whole, sets the centre and the scale."""
        inputs, handicaps = zip(*((self._raw_inputs(state, c), _handicaps(c)) for c in copies), strict=True)
        # Rounded, or its difference from the panel's mean would be the few patients who are left out here.
        self.centre_ = to_standard_error(inputs[0].mean(0), inputs[0])
        self.scale_ = float(np.sqrt(inputs[0].var(0).mean()) + 1e-9)
        return (np.stack(inputs) - self.centre_) / self.scale_, np.stack(handicaps)

    def _fit_calibration(self, lesson: Lesson, scores: np.ndarray, handicaps: np.ndarray) -> None:
        """From held-out scores and their handicaps, each by copy and sample."""
        labels, weights, copies = lesson.labels, lesson.weights * lesson.held_out.any(0), len(scores)
        if self._as_in_paper:  # they keep their own likeliest class, and are tempered towards even odds
            self.prior_, self.contrasts_ = np.zeros(lesson.classes), np.eye(lesson.classes, dtype=np.float32)
        else:
            self.prior_ = np.log(np.bincount(labels, lesson.weights) / lesson.weights.sum())
            self.contrasts_ = fit_contrasts(scores[0] - self.prior_, labels, weights, self.prior_)
        # The masked copies are the same patients again, so together they count as much as the originals.
        counted = np.outer([0.5, *[0.5 / (copies - 1)] * (copies - 1)], weights)
        self.calibration_ = fit_calibration(
            self._tempered(np.concatenate(scores)),
            np.concatenate(handicaps),
            np.tile(labels, copies),
            counted.ravel(),
            self.prior_,
        )

    def _tempered(self, scores: np.ndarray) -> np.ndarray:
        return self.prior_ + (scores - self.prior_) @ self.contrasts_

    def _raw_inputs(self, state: State, blocks: Blocks) -> np.ndarray:
        if self.panel_:
            return side_by_side(self.panel_.filled(blocks))
        assert state.encoder
        return state.encoder.encode(blocks)

    def _inputs(self, state: State, blocks: Blocks) -> np.ndarray:
        return (self._raw_inputs(state, blocks) - self.centre_) / self.scale_

    def _targets(self, state: State) -> tuple[list[str], np.ndarray]:
        if state.subtypes is None:
            classes, labels = state.labels()
        else:
            classes = np.unique(state.subtypes[state.paired]).tolist()
            labels = np.where(state.paired, pd.Index(classes).get_indexer(state.subtypes), -1)
        if len(classes) < 2:
            raise InputError(
                "There are no subtypes to learn. Give prepare a label column with at least two classes, "
                "or run cluster first to find survival subtypes."
            )
        if unpaired := [name for k, name in enumerate(classes) if not (state.paired & (labels == k)).any()]:
            raise InputError(
                f"No training patient of class '{unpaired[0]}' has both omics. Leave that class out in "
                "prepare, or use one omic only."
            )
        return classes, labels

    def _fit_panel(self, state: State, labels: np.ndarray, rng: np.random.Generator) -> Panel:
        inputs = {name: omic for name, omic in state.inputs.items() if self.omics in ("both", name)}
        if self.limit_to is not None:
            allowed = feature_key(pd.Index(self.limit_to))
            inputs = {
                name: replace(omic, kept=omic.kept & feature_key(omic.features).isin(allowed))
                for name, omic in inputs.items()
            }
        inputs = {name: omic for name, omic in inputs.items() if omic.kept.any()}
        if not inputs:
            raise InputError(
                "The classifier has no features to read. Check that the cohort has the omic chosen for it, "
                "and that the features it is limited to are named as in the training tables, or by gene if "
                "pair averaged the promoters."
            )
        state = replace(state, inputs=inputs, pairs=state.pairs if len(inputs) == 2 else None)
        if self.method == "svm":
            screens = {
                name: anova_screen(omic, labels_once(state, name, labels)) for name, omic in inputs.items()
            }
            state = replace(state, screens={"differential": screens}, pairs=None)
        budget = max(self.budget // 2, 2 * self.top_features) if self.method == "svm" else self.budget
        return Panel.fit(state, choose(state, "ranked", budget, rng), AXES_FOR_FILLING)


def _handicaps(blocks: Blocks) -> np.ndarray:
    """For each omic, the share of it that is missing, and whether it is absent."""
    shares = np.column_stack(list(coverage(blocks).values()))
    return np.hstack([(1 - shares) ** 2, shares < MIN_COVERAGE])


def _subtype_map(x: np.ndarray, labels: np.ndarray, patients: np.ndarray) -> dict[str, np.ndarray]:
    groups = [x[labels == label] for label in range(labels.max() + 1)]
    centres = np.array([group.mean(0) for group in groups])
    axes = principal_axes(centres - centres.mean(0), 2)
    if len(groups) == 2:  # two centres give one axis; the other is the largest variation beside it
        rest = x - x @ axes @ axes.T
        axes[:, 1:] = Pools.of(rest, patients).axes(rest, 1)
    axes = past_one_patient(axes, len(np.unique(patients)))
    covariances = np.array([np.cov((group @ axes).T, bias=True) for group in groups])
    return {"axes": axes, "centres": centres @ axes, "covariances": covariances}
