"""The autoencoders: ours, and those of the two papers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from deepautoglioma.networks.layers import (
    Dropout,
    Tensor,
    Weights,
    activate,
    dense,
    derivative,
    glorot,
    no_dropout,
)

PAPER_UNIFORM_LIMIT = 0.05


@dataclass(frozen=True)
class Autoencoder:
    """One input per omic, a hidden layer, a bottleneck and a mirrored decoder.

    concatenated: a hidden layer for each omic, a linear bottleneck, squared error.
    denoising: the same, beside a linear shortcut that starts as PCA; it rebuilds masked inputs.
    tanh: one joint hidden layer, a tanh bottleneck, and log loss on a sigmoid output.

    Parameters
    ----------
    architecture : {"concatenated", "denoising", "tanh"}
    activation : str
        Of the hidden layers.
    l1, l2 : float, default 0
        Penalties on the weights and on the activations.
    """

    architecture: str
    activation: str
    l1: float = 0.0
    l2: float = 0.0

    def start(self, rng: np.random.Generator, widths: list[int], hidden: int, latent: int) -> Weights:
        """Draw the starting weights, except for the shortcut's, which the caller adds.

        Parameters
        ----------
        rng : Generator
        widths : list of int
            The number of inputs of each omic.
        hidden : int
            The width of each hidden layer; 0 for as wide as its input.
        latent : int
            The width of the bottleneck.
        """
        groups = [sum(widths)] if self.architecture == "tanh" else widths
        sizes = [hidden or width for width in groups]
        gain = 0.0 if self.architecture == "denoising" else 1.0
        weights = glorot(rng, "bottleneck", sum(sizes), latent, gain)
        weights |= glorot(rng, "decoder", latent, sum(sizes))
        weights |= glorot(rng, "output", sum(sizes), sum(widths), gain)
        for number, (width, size) in enumerate(zip(groups, sizes, strict=True)):
            weights |= glorot(rng, f"hidden{number}", width, size)
        if self.architecture == "concatenated":
            weights["bottleneck"] *= PAPER_UNIFORM_LIMIT / np.abs(weights["bottleneck"]).max()
        return weights

    def encode(self, xp: Any, weights: Weights, inputs: list[Tensor], drop: Dropout = no_dropout) -> Tensor:
        """Compute the latent features, as samples × latent.

        Parameters
        ----------
        xp : module
            `keras.ops` or NumPy.
        weights : dict
        inputs : list of tensors
            For each omic, samples × inputs.
        drop : callable, default no dropout
        """
        return self._encoder_layers(xp, weights, inputs, drop)[-1]

    def loss(self, xp: Any, weights: Weights, batch: dict[str, Tensor], drop: Dropout) -> Tensor:
        """Compute a batch's mean reconstruction loss, with the penalty on the activations.

        Parameters
        ----------
        xp, weights, drop
            As for `encode`.
        batch : dict
            Has input0, input1 and so on, the target, and each target value's weight as "importance".
        """
        inputs = [batch[f"input{i}"] for i in range(sum(name.startswith("input") for name in batch))]
        hidden, latent = self._encoder_layers(xp, weights, inputs, drop)
        decoder, output = self._decoder_layers(xp, weights, latent, drop)
        if self.architecture == "tanh":
            error = xp.softplus(output) - output * batch["target"]
        else:
            error = xp.square(output - batch["target"])
        loss = xp.mean(xp.sum(error * batch["importance"], axis=1))
        if self.l2:
            loss += self.l2 * sum(xp.mean(xp.sum(xp.square(x), axis=1)) for x in (hidden, latent, decoder))
        return loss

    def l1_on(self, name: str) -> float:
        """Give the penalty on one array's absolute values, which `train` adds to the loss.

        Parameters
        ----------
        name : str
            Its key in the weights.
        """
        return 0.0 if "bias" in name else self.l1

    def rebuild(self, weights: Weights, inputs: list[np.ndarray]) -> np.ndarray:
        """Reconstruct the inputs from their latent features, with the omics side by side.

        Parameters
        ----------
        weights : dict
            With the decoder's.
        inputs : list of ndarray
            For each omic, samples × inputs.
        """
        output = self._decoder_layers(np, weights, self.encode(np, weights, inputs), no_dropout)[-1]
        return 0.5 + 0.5 * np.tanh(output / 2) if self.architecture == "tanh" else output

    def backpropagate(self, weights: Weights, inputs: list[np.ndarray], gradient: np.ndarray) -> np.ndarray:
        """Turn a gradient on the latent features into one on the inputs, with the omics side by side.

        Parameters
        ----------
        weights : dict
        inputs : list of ndarray
            For each omic, samples × inputs: where the gradient is taken.
        gradient : ndarray of shape (samples, latent)
        """
        if self.architecture == "tanh":
            gradient = gradient * (1 - self.encode(np, weights, inputs) ** 2)
        sums = self._hidden_sums(np, weights, inputs)
        on_hidden = np.split(
            gradient @ weights["bottleneck"].T, np.cumsum([x.shape[1] for x in sums]), axis=1
        )
        on_sums = [on_hidden[i] * derivative(self.activation, x) for i, x in enumerate(sums)]
        result = np.hstack([part @ weights[f"hidden{i}"].T for i, part in enumerate(on_sums)])
        return result + gradient @ weights["shortcut"].T if "shortcut" in weights else result

    def _hidden_sums(self, xp: Any, weights: Weights, inputs: list[Tensor]) -> list[Tensor]:
        groups = [xp.concatenate(inputs, axis=1)] if self.architecture == "tanh" else inputs
        return [dense(xp, weights, f"hidden{number}", x) for number, x in enumerate(groups)]

    def _encoder_layers(
        self, xp: Any, weights: Weights, inputs: list[Tensor], drop: Dropout
    ) -> tuple[Tensor, Tensor]:
        hidden = activate(xp, self.activation, xp.concatenate(self._hidden_sums(xp, weights, inputs), axis=1))
        latent = dense(xp, weights, "bottleneck", drop(hidden))
        if "shortcut" in weights:
            latent = latent + xp.matmul(xp.concatenate(inputs, axis=1), weights["shortcut"])
        return hidden, xp.tanh(latent) if self.architecture == "tanh" else latent

    def _decoder_layers(
        self, xp: Any, weights: Weights, latent: Tensor, drop: Dropout
    ) -> tuple[Tensor, Tensor]:
        decoder = activate(xp, self.activation, dense(xp, weights, "decoder", latent))
        output = dense(xp, weights, "output", drop(decoder))
        if "shortcut" in weights:
            output = output + xp.matmul(latent, xp.transpose(weights["shortcut"]))
        return decoder, output


def encoder_only(weights: Weights) -> Weights:
    """Drop the decoder's weights, which a saved model does not need.

    Parameters
    ----------
    weights : dict
    """
    return {name: value for name, value in weights.items() if not name.startswith(("decoder", "output"))}
