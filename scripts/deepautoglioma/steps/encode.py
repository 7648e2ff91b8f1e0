"""Latent features: by autoencoder, PCA or iCluster."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.networks.autoencoder import Autoencoder, encoder_only
from deepautoglioma.networks.layers import Weights
from deepautoglioma.option_names import option_label
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.encoders import ENCODERS, Encoder
from deepautoglioma.steps.masking import masked_copies
from deepautoglioma.steps.omic_weights import omic_weights
from deepautoglioma.steps.panel import (
    MIN_COVERAGE,
    Panel,
    coverage,
    side_by_side,
    split_by_omic,
)
from deepautoglioma.steps.selection import choose
from deepautoglioma.steps.state import Blocks, State

AXES_PER_OMIC = 128
MAX_WEIGHTS = 200_000_000


@dataclass(kw_only=True, eq=False)
class Encode(Step):
    """Select features by the earlier steps' results, and compress them into latent features.

    The denoising autoencoder and PCA read each omic on its principal axes, which loses little and is many
    times quicker. The papers' architectures and iCluster read the features themselves.

    Parameters
    ----------
    method : {"autoencoder", "pca", "icluster"}, default "autoencoder"
    selection : {"ranked", "strict", "random", "all"}, default "ranked"
        Which features are read: the best by the earlier screens and by variance, only those that passed every
        earlier step, a random draw, or all that passed Prepare's filters.
    budget : int, default 2000
        The most features of each omic, under ranked or random selection.
    architecture : {"denoising", "concatenated", "tanh"}, default "denoising"
        The autoencoder: the suite's own, the first paper's, or the second paper's.
    latent : int, default 96
        The number of latent features. PCA and the denoising autoencoder give fewer in a small cohort.
    hidden : int, default 64
        The width of the hidden layers; 0 for as wide as the input. This and the settings below are for the
        autoencoder.
    activation : {"relu", "elu", "tanh", "linear"}, default "elu"
    epochs : int, default 20
    batch_size : int, default 64
    optimizer : {"adam", "rmsprop", "sgd"}, default "adam"
    learning_rate : float, default 0.0005
    dropout : float, default 0
        The share of units that are dropped in training.
    l1 : float, default 0
        The penalty on the weights' absolute values.
    l2 : float, default 0
        The penalty on the squared activations.
    """

    role = "encode"
    before = ("cluster", "risk", "classify")

    method: str = "autoencoder"
    selection: str = "ranked"
    budget: int = 2000
    architecture: str = "denoising"
    latent: int = 96
    hidden: int = 64
    activation: str = "elu"
    epochs: int = 20
    batch_size: int = 64
    optimizer: str = "adam"
    learning_rate: float = 5e-4
    dropout: float = 0.0
    l1: float = 0.0
    l2: float = 0.0

    panel_: Panel = fitted()
    balance_: dict[str, float] = fitted()
    """Factors that give each omic's coordinates a root mean variance equal to its weight."""
    omic_weights_: dict[str, float] = fitted()
    """By omic, up to 1: learnt from the training outcomes. All are 1 if features are read, not axes."""
    weights_: Weights = fitted()
    loss_: np.ndarray = fitted()
    """By epoch; empty unless a network was trained."""
    error_: dict[str, float] = fitted()
    """By omic, the mean squared error of the rebuilt training samples as a share of their variance."""

    @property
    def encoder(self) -> Encoder:
        """The settings' row of `ENCODERS`."""
        return ENCODERS[self.architecture if self.method == "autoencoder" else self.method]

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.panel_ = Panel.fit(state, choose(state, self.selection, self.budget, rng), AXES_PER_OMIC)
        blocks = self.panel_.read(state)
        self._weigh_omics(state, blocks)
        inputs = self._inputs(blocks)
        self.weights_, self.loss_ = {}, np.empty(0, np.float32)
        if linear := self.encoder.linear:
            self.weights_["shortcut"] = linear(side_by_side(inputs), state.once(state.core), self.latent)
        if self.encoder.network:
            rebuilt = self._train(blocks, inputs, rng)
        else:
            latent = self.encode(blocks)
            rebuilt = latent @ np.linalg.lstsq(latent, side_by_side(inputs), rcond=None)[0]
        self.error_ = self._error(blocks, split_by_omic(rebuilt, inputs))
        return self

    def transform(self, state: State) -> State:
        blocks = self.panel_.read(state)
        return replace(state, encoder=self, latent=self.encode(blocks), coverage=coverage(blocks))

    def encode(self, blocks: Blocks) -> np.ndarray:
        """Compute the latent features, as samples × latent.

        Parameters
        ----------
        blocks : dict
            By omic, samples × features, as `panel_.read` gives them.
        """
        inputs = self._inputs(blocks)
        if self.encoder.network:
            return self._network.encode(np, self.weights_, list(inputs.values()))
        return side_by_side(inputs) @ self.weights_["shortcut"]

    def backpropagate(self, blocks: Blocks, gradient: np.ndarray) -> Blocks:
        """Turn a gradient on the latent features into one on the omics' features.

        Parameters
        ----------
        blocks : dict
            As for `encode`: where the gradient is taken.
        gradient : ndarray of shape (samples, latent)

        Returns
        -------
        dict
            Shaped like `blocks`.
        """
        inputs = self._inputs(blocks)
        if self.encoder.network:
            on_inputs = self._network.backpropagate(self.weights_, list(inputs.values()), gradient)
        else:
            on_inputs = gradient @ self.weights_["shortcut"].T
        by_omic = {name: g * self.balance_[name] for name, g in split_by_omic(on_inputs, inputs).items()}
        return self.panel_.backpropagate(blocks, by_omic) if self.encoder.on_axes else by_omic

    @property
    def _network(self) -> Autoencoder:
        return Autoencoder(self.architecture, self.activation, self.l1, self.l2)

    def _weigh_omics(self, state: State, blocks: Blocks) -> None:
        self.omic_weights_, self.balance_ = dict.fromkeys(blocks, 1.0), dict.fromkeys(blocks, 1.0)
        if self.encoder.on_axes:
            coordinates = self.panel_.coordinates(blocks)
            self.omic_weights_ = omic_weights(state, coordinates)
            for name, scores in coordinates.items():
                spread = np.sqrt(scores[state.inputs[name].present].var(0).mean()) + 1e-9
                self.balance_[name] = self.omic_weights_[name] / float(spread)

    def _inputs(self, blocks: Blocks) -> Blocks:
        if self.encoder.on_axes:
            return {
                name: scores * self.balance_[name] for name, scores in self.panel_.coordinates(blocks).items()
            }
        filled = self.panel_.filled(blocks)
        if not self.encoder.network:
            return filled
        return {name: filled[name] + self.panel_.level[name] for name in filled}

    def _train(self, blocks: Blocks, inputs: Blocks, rng: np.random.Generator) -> np.ndarray:
        """Fit the autoencoder, and return the inputs as it rebuilds them."""
        from deepautoglioma.networks.training import Schedule, train

        widths = [part.shape[1] for part in inputs.values()]
        if 2 * sum(widths) * (self.hidden * len(widths) or sum(widths)) > MAX_WEIGHTS:
            raise InputError(
                f"An autoencoder on {sum(widths):,} features with these hidden layers would have over "
                f"{MAX_WEIGHTS:,} weights. Use the default {option_label('preset')}, or in encode a hidden "
                "width of 500 or so, or fewer features."
            )
        latent = self.weights_["shortcut"].shape[1] if self.encoder.on_axes else self.latent
        start = self._network.start(rng, widths, self.hidden, latent) | self.weights_
        copies = (
            [self._inputs(copy) for copy in masked_copies(blocks, rng)] if self.encoder.on_axes else [inputs]
        )
        target, low, span = side_by_side(inputs), np.float32(0), np.float32(1)
        if self.architecture == "tanh":  # log loss needs targets from 0 to 1, and is summed, not averaged
            low, span = target.min(0), np.ptp(target, axis=0) + 1e-9
        shares = np.column_stack(list(coverage(blocks).values()))
        by_omic = (shares >= MIN_COVERAGE) / (1 if self.architecture == "tanh" else np.array(widths))
        importance = np.repeat(by_omic, widths, 1)
        data = {f"input{i}": np.concatenate([copy[name] for copy in copies]) for i, name in enumerate(inputs)}
        data |= {"target": (target - low) / span, "importance": importance}
        weights, self.loss_ = train(self._network, start, data, Schedule.of(self), rng)
        self.weights_ = encoder_only(weights)
        return self._network.rebuild(weights, list(inputs.values())) * span + low

    def _error(self, blocks: Blocks, rebuilt: Blocks) -> dict[str, float]:
        error = {}
        for name, block in blocks.items():
            if self.encoder.on_axes:
                features = rebuilt[name] @ self.panel_.axes[name].T / self.balance_[name]
            else:
                features = rebuilt[name] - (self.panel_.level[name] if self.encoder.network else 0)
            known = ~np.isnan(block)
            residual = np.square(block - features).sum(where=known)
            error[name] = float(residual / np.square(block).sum(where=known))
        return error
