"""A calibrated classifier of the known subtypes, or of those that the model discovered."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.networks.layers import Weights
from deepautoglioma.recognition.review import Review
from deepautoglioma.stats.calibration import calibrate, fit_calibration, fit_contrasts
from deepautoglioma.stats.disclosure import to_standard_error
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.classifier_inputs import (
    classes_to_learn,
    limited,
    sample_weights,
    screened_by_anova,
)
from deepautoglioma.steps.clinical_stack import ClinicalStack
from deepautoglioma.steps.heads import HEADS, Head
from deepautoglioma.steps.inner_splits import inner_folds
from deepautoglioma.steps.masking import MASKED_COPIES, masked_copies, missingness_of
from deepautoglioma.steps.memo import Memo
from deepautoglioma.steps.panel import (
    AXES_FOR_FILLING,
    Panel,
    coverage,
    side_by_side,
    split_by_omic,
)
from deepautoglioma.steps.selection import choose
from deepautoglioma.steps.state import Blocks, State
from deepautoglioma.steps.subtype_map import subtype_map
from deepautoglioma.steps.training_data import TrainingData

GRADIENT_STEP = 0.05


@dataclass(kw_only=True, eq=False)
class Classify(Step):
    """Learn to call the known subtypes, or those that Cluster found, with calibrated probabilities.

    Probabilities are calibrated by temperature scaling on inner folds (for the forest, on out-of-bag
    samples). The more features a sample lacks, the higher the temperature, and the less confident the call.

    Parameters
    ----------
    method : str, default "cnn"
        A key of `HEADS`. "svm", "ridge" and "forest" read the omics' own features. The others, such as "ann"
        and "linear", read latent features, so they need an Encode step.
    threshold : float, default 0.8
        The least probability for a call.
    omics : str, default "all"
        The omics that svm, ridge and forest read, joined by commas.
    budget : int, default 2000
        The most features of each omic that ridge and forest read. The svm picks its top features from half as
        many, or from twice `top_features` if that is more.
    top_features : int, default 100
        The features of each omic that the svm reads, the best by ANOVA.
    limit_to : Index, optional
        Names of the only features that svm, ridge and forest may read, such as an external cohort's.
    clinical_features : sequence of str, default ()
        Clinical columns to add to the omics' prediction, such as age and grade. New samples may lack them.
    shortcut : bool, default True
        For cnn and ann: train the network on samples with features masked, and stack it with the classifiers
        of "linear" (see `fit_stack`). False gives the first paper's networks.
    convolutions : int, default 2
        Convolution layers of the cnn.
    filters : int, default 4
        Filters in each convolution.
    kernel_size : int, default 3
        The width of each filter.
    hidden : int, default 32
        The width of the dense layer. This and the settings below are for cnn and ann.
    activation : {"relu", "elu", "tanh", "linear"}, default "relu"
        Of the cnn's convolutions, or of the ann's dense layer.
    epochs : int, default 20
    batch_size : int, default 32
    optimizer : {"adam", "rmsprop", "sgd"}, default "adam"
    learning_rate : float, default 0.01
    dropout : float, default 0
        The share of units that are dropped in training.
    """

    role = "classify"

    method: str = "cnn"
    threshold: float = 0.8
    omics: str = "all"
    budget: int = 2000
    top_features: int = 100
    limit_to: pd.Index | None = field(default=None, repr=False)
    clinical_features: Sequence[str] = ()
    shortcut: bool = True
    convolutions: int = 2
    filters: int = 4
    kernel_size: int = 3
    hidden: int = 32
    activation: str = "relu"
    epochs: int = 20
    batch_size: int = 32
    optimizer: str = "adam"
    learning_rate: float = 0.01
    dropout: float = 0.0

    classes_: list[str] = fitted()
    panel_: Panel | None = fitted()
    """None if the classifier reads latent features."""
    centre_: np.ndarray = fitted()
    scale_: float = fitted()
    weights_: Weights = fitted()
    prior_: np.ndarray = fitted()
    contrasts_: np.ndarray = fitted()
    """Classes × classes: gives each contrast of classes its own temperature; see `fit_contrasts`."""
    calibration_: np.ndarray = fitted()
    clinical_: ClinicalStack | None = fitted()
    map_: dict[str, np.ndarray] = fitted()
    """A plane that shows the subtypes apart: its axes, and each class's centre and covariance on it."""

    @property
    def head(self) -> Head:
        """The method's row of `HEADS`."""
        return HEADS[self.method]

    @property
    def on_latent(self) -> bool:
        """Whether the classifier reads latent features, rather than only the omics' own."""
        return self.head.on_latent

    def reads(self) -> tuple[str, ...]:
        return ("encode",) if self.on_latent else ("prepare",)

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.classes_, labels = classes_to_learn(state)
        self.panel_ = None if self.on_latent else self._fit_panel(state, labels, rng)
        blocks = self.panel(state).read(state)
        weights = sample_weights(state, self.head, blocks, labels)
        used = weights > 0
        self._count_classes(state, self.classes_, np.where(used, labels, -1))
        held_out = self._held_out(state, labels, rng)[:, used]
        labels, weights = labels[used], weights[used]

        blocks = {name: block[used] for name, block in blocks.items()}
        same_masks, omic_weights = masked_copies(blocks, deepcopy(rng)), self._omic_weights(state, blocks)
        # A fold's baselines often differ from its model, or from each other, only in the encoder or the head.
        learnt_from = used, labels, weights, held_out, omic_weights, rng.bit_generator.state
        memo = state.memo.get("classify", Memo, (self.panel(state),), learnt_from)
        self.centre_, self.scale_, copies, missingness, rng.bit_generator.state = memo.get(
            "inputs", lambda: self._masked_inputs(state, blocks, rng), (state.encoder,), (self.on_latent,)
        )
        data = TrainingData(
            copies,
            labels,
            weights,
            held_out,
            len(self.classes_),
            features=(self._features(state, copy) for copy in same_masks),
            omic_of_feature=np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks.values()]),
            omic_weights=omic_weights,
            memo=memo,
        )
        self.weights_, scores = self.head.fit(self, data, rng)
        self._fit_calibration(data, scores, missingness)
        self._fit_clinical(state, used, labels, scores[0], missingness[0])
        self.map_ = subtype_map(copies[0], labels, state.patients[used])
        return self

    def transform(self, state: State) -> State:
        blocks = self.panel(state).read(state)
        x = self._inputs(state, blocks)
        scores = self.head.score(self, self.weights_, x)
        if "features" in self.weights_:
            scores = scores + self._features(state, blocks) @ self.weights_["features"][0]
        probabilities = self._calibrated(scores, missingness_of(blocks))
        return replace(
            state,
            classes=self.classes_,
            probabilities=self.clinical_.probabilities(state, probabilities)
            if self.clinical_
            else probabilities,
            place=x @ self.map_["axes"],
            coverage=coverage(blocks),
        )

    def review(self, state: State, review: Review) -> None:
        if self.clinical_:
            self.clinical_.review(state, review)

    def panel(self, state: State) -> Panel:
        """Give the features that the classifier depends on: its own, or the encoder's.

        Parameters
        ----------
        state : State
            Any samples, after the earlier steps.
        """
        if self.panel_:
            return self.panel_
        assert state.encoder
        return state.encoder.panel_

    def gradient(self, state: State, blocks: Blocks, classes: np.ndarray) -> Blocks:
        """Compute how each feature moves each sample's score for one class, against the other classes.

        Parameters
        ----------
        state : State
            Supplies the encoder.
        blocks : dict
            By omic, samples × features of the panel: where the gradient is taken.
        classes : int array of shape (samples,)
            The class to explain in each sample.

        Returns
        -------
        dict
            Shaped like `blocks`.
        """
        contrast = (np.eye(len(self.classes_)) - 1 / len(self.classes_))[classes].astype(np.float32)
        contrast = contrast @ self.contrasts_
        if not self.on_latent:
            return split_by_omic(contrast @ self.weights_["linear"][0].T / self.scale_, blocks)
        assert state.encoder
        x = self._inputs(state, blocks)
        offsets = np.vstack([np.zeros(x.shape[1]), GRADIENT_STEP * np.eye(x.shape[1])]).astype(np.float32)
        scores = np.array(
            [
                self.head.score(self, self.weights_, row + offsets) @ c
                for row, c in zip(x, contrast, strict=True)
            ]
        )
        on_latent = (scores[:, 1:] - scores[:, :1]) / (GRADIENT_STEP * self.scale_)
        gradient = side_by_side(state.encoder.backpropagate(blocks, on_latent))
        if "features" in self.weights_:
            gradient = gradient + contrast @ self.weights_["features"][0].T
        return split_by_omic(gradient, blocks)

    @property
    def _paper_network(self) -> bool:
        return self.head.network and not self.shortcut

    def _fit_panel(self, state: State, labels: np.ndarray, rng: np.random.Generator) -> Panel:
        state, budget = limited(state, self.omics, self.limit_to), self.budget
        if self.head.top_by_anova:
            state, budget = screened_by_anova(state, labels), max(budget // 2, 2 * self.top_features)
        return Panel.fit(state, choose(state, "ranked", budget, rng), AXES_FOR_FILLING)

    def _omic_weights(self, state: State, blocks: Blocks) -> np.ndarray:
        learnt = state.encoder.omic_weights_ if self.on_latent and state.encoder else dict.fromkeys(blocks, 1)
        return np.array([learnt[name] for name in blocks], np.float32)

    def _held_out(self, state: State, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Fits × samples, as in `TrainingData`. The papers' networks train slowly, so get one inner fold."""
        folds = inner_folds(state, labels, rng)[
            : 1 if self._paper_network and not self.clinical_features else None
        ]
        return np.vstack([np.zeros(len(labels), bool), folds])

    def _masked_inputs(self, state: State, blocks: Blocks, rng: np.random.Generator) -> tuple:
        """The inputs' centre and scale, each masked copy's inputs and missingness, and `rng`'s next state."""
        missingness = []
        for number, copy in enumerate(masked_copies(blocks, rng)):
            raw = self._raw_inputs(state, copy)
            if not number:  # filled in place, since stacking would hold all the copies twice
                inputs = np.empty((1 + MASKED_COPIES, *raw.shape), raw.dtype)
            inputs[number] = raw
            missingness.append(missingness_of(copy))
        # Rounded for privacy: its exact difference from the panel's mean would reveal the patients left out.
        centre = to_standard_error(inputs[0].mean(0), inputs[0])
        scale = float(np.sqrt(inputs[0].var(0).mean()) + 1e-9)
        inputs -= centre
        inputs /= scale
        return centre, scale, inputs, np.stack(missingness), rng.bit_generator.state

    def _fit_calibration(self, data: TrainingData, scores: np.ndarray, missingness: np.ndarray) -> None:
        """Fit the temperatures to held-out scores and their missingness, each given by copy and sample."""
        labels, weights, copies = data.labels, data.weights * data.held_out.any(0), len(scores)
        if self._paper_network:  # they keep their own likeliest class, and are tempered towards even odds
            self.prior_, self.contrasts_ = np.zeros(data.classes), np.eye(data.classes, dtype=np.float32)
        else:
            self.prior_ = data.prior
            self.contrasts_ = fit_contrasts(scores[0] - self.prior_, labels, weights, self.prior_)
        # The masked copies are the same patients again, so together they count as much as the originals.
        counted = np.outer([0.5, *[0.5 / (copies - 1)] * (copies - 1)], weights)
        self.calibration_ = fit_calibration(
            self._tempered(np.concatenate(scores)),
            np.concatenate(missingness),
            np.tile(labels, copies),
            counted.ravel(),
            self.prior_,
        )

    def _fit_clinical(
        self, state: State, used: np.ndarray, labels: np.ndarray, scores: np.ndarray, missingness: np.ndarray
    ) -> None:
        """The last three are of the used samples, and the scores are held-out ones."""
        self.clinical_ = None
        if self.clinical_features:
            by_sample = np.full(len(used), -1)
            by_sample[used] = labels
            patients = state.once(used & state.core, by_sample)
            held_out = self._calibrated(scores, missingness)[patients[used]]
            labels = np.where(patients, by_sample, -1)
            self.clinical_ = ClinicalStack.for_classes(state, self.clinical_features, labels, held_out)

    def _calibrated(self, scores: np.ndarray, missingness: np.ndarray) -> np.ndarray:
        return calibrate(self._tempered(scores), missingness, self.prior_, self.calibration_)

    def _tempered(self, scores: np.ndarray) -> np.ndarray:
        return self.prior_ + (scores - self.prior_) @ self.contrasts_

    def _features(self, state: State, blocks: Blocks) -> np.ndarray:
        return side_by_side(self.panel(state).filled(blocks))

    def _raw_inputs(self, state: State, blocks: Blocks) -> np.ndarray:
        if self.panel_:
            return self._features(state, blocks)
        assert state.encoder
        return state.encoder.encode(blocks)

    def _inputs(self, state: State, blocks: Blocks) -> np.ndarray:
        return (self._raw_inputs(state, blocks) - self.centre_) / self.scale_
