"""The CNN and the ANN. Weights have a leading axis, so the final and the inner-fold models train as one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from deepautoglioma.networks.layers import (
    Dropout,
    Tensor,
    Weights,
    activate,
    convolve,
    dense,
    glorot,
    no_dropout,
)


@dataclass(frozen=True)
class Classifier:
    """Convolutions (none in the ANN), dropout, max pooling, a dense layer and class scores.

    Parameters
    ----------
    convolutions : int
    activation : str
        Of the convolutions or, if there are none, of the dense layer.
    l1 : float, default 0
        The penalty on the absolute weights of the dense layer.
    """

    convolutions: int
    activation: str
    l1: float = 0.0

    def start(
        self, rng: np.random.Generator, inputs: int, classes: int, filters: int, width: int, hidden: int
    ) -> Weights:
        """Draw one network's starting weights.

        Parameters
        ----------
        rng : Generator
        inputs, classes : int
            How many there are of each.
        filters, width : int
            The number of filters in each convolution, and the width of each.
        hidden : int
            The width of the dense layer.
        """
        weights: Weights = {}
        for layer in range(self.convolutions):
            channels = filters if layer else 1
            # Near the identity: from a random start, a deep stack of one-filter ReLUs is usually dead.
            kernel = rng.normal(0, 0.05 if filters == 1 else 0.2, (width, channels, filters))
            kernel[(width - 1) // 2] += np.eye(filters) if layer else (-1.0) ** np.arange(filters)
            weights[f"conv{layer}"] = kernel.astype(np.float32)
            weights[f"conv{layer}_bias"] = np.full((1, filters), 0.1, np.float32)
        flat = filters * (inputs // 2) if self.convolutions else inputs
        return weights | glorot(rng, "dense", flat, hidden) | glorot(rng, "scores", hidden, classes)

    def scores(self, xp: Any, weights: Weights, x: Tensor, drop: Dropout = no_dropout) -> Tensor:
        """Compute the logits, as networks × samples × classes.

        Parameters
        ----------
        xp : module
            `keras.ops` or NumPy.
        weights : dict
            Each array has a leading axis of networks.
        x : tensor of shape (samples, inputs)
        drop : callable, default no dropout
        """
        if not self.convolutions:
            hidden = activate(xp, self.activation, dense(xp, weights, "dense", x[None]))
            return dense(xp, weights, "scores", drop(hidden))
        maps = x[None, :, None, :]
        for layer in range(self.convolutions):
            maps = activate(xp, self.activation, convolve(xp, weights, f"conv{layer}", maps))
        networks, samples, filters, length = maps.shape
        pairs = xp.reshape(maps[..., : length // 2 * 2], (networks, samples, filters * (length // 2), 2))
        pooled = xp.maximum(pairs[..., 0], pairs[..., 1])
        hidden = activate(xp, "softsign", dense(xp, weights, "dense", drop(pooled)))
        return dense(xp, weights, "scores", hidden)

    def loss(self, xp: Any, weights: Weights, batch: dict[str, Tensor], drop: Dropout) -> Tensor:
        """Compute a batch's weighted cross-entropy, summed over the networks.

        Parameters
        ----------
        xp, weights, drop
            As for `scores`.
        batch : dict
            Has the input, the one-hot target, and the weight (samples × networks).
        """
        log_p = xp.log_softmax(self.scores(xp, weights, batch["input"], drop))
        log_loss = -xp.sum(log_p * batch["target"], axis=-1) * xp.transpose(batch["weight"])
        return xp.sum(xp.mean(log_loss, axis=1))

    def l1_on(self, name: str) -> float:
        """Give the penalty on one array's absolute values, which `train` adds to the loss.

        Parameters
        ----------
        name : str
            Its key in the weights.
        """
        return self.l1 if name == "dense" else 0.0
