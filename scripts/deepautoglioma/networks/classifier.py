"""The CNN and the ANN. Weights have a leading axis, so a network and its calibration twins train as one."""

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
    keep_all,
)


@dataclass(frozen=True)
class Classifier:
    """Convolutions (none in the ANN), dropout, max pooling, a dense layer and class scores."""

    convolutions: int
    activation: str

    def start(
        self,
        rng: np.random.Generator,
        inputs: int,
        classes: int,
        filters: int,
        width: int,
        hidden: int,
        gain: float,
    ) -> Weights:
        """One network's starting weights. With a `gain` of 0 its scores start at zero."""
        weights: Weights = {}
        for layer in range(self.convolutions):
            channels = filters if layer else 1
            # Near the identity: from a random start, a deep stack of one-filter ReLUs is usually dead.
            kernel = rng.normal(0, 0.05 if filters == 1 else 0.2, (width, channels, filters))
            kernel[(width - 1) // 2] += np.eye(filters) if layer else (-1.0) ** np.arange(filters)
            weights[f"conv{layer}"] = kernel.astype(np.float32)
            weights[f"conv{layer}_bias"] = np.full((1, filters), 0.1, np.float32)
        flat = filters * (inputs // 2) if self.convolutions else inputs
        return weights | glorot(rng, "dense", flat, hidden) | glorot(rng, "scores", hidden, classes, gain)

    def scores(self, xp: Any, weights: Weights, x: Tensor, drop: Dropout = keep_all) -> Tensor:
        """Networks × samples × classes."""
        if not self.convolutions:
            return dense(
                xp,
                weights,
                "scores",
                drop(activate(xp, self.activation, dense(xp, weights, "dense", x[None]))),
            )
        maps = x[None, :, None, :]
        for layer in range(self.convolutions):
            maps = activate(xp, self.activation, convolve(xp, weights, f"conv{layer}", maps))
        networks, samples, filters, length = maps.shape
        pooled = xp.max(
            xp.reshape(maps[..., : length // 2 * 2], (networks, samples, filters * (length // 2), 2)), axis=-1
        )
        return dense(
            xp, weights, "scores", activate(xp, "softsign", dense(xp, weights, "dense", drop(pooled)))
        )

    def loss(self, xp: Any, weights: Weights, batch: dict[str, Tensor], drop: Dropout) -> Tensor:
        """`batch` has the input, one-hot targets, and for each network an offset and the sample's weight."""
        logits = self.scores(xp, weights, batch["input"], drop) + xp.swapaxes(batch["offset"], 0, 1)
        log_loss = -xp.sum(xp.log_softmax(logits) * batch["target"], axis=-1)
        return xp.sum(xp.mean(log_loss * xp.transpose(batch["weight"]), axis=1))
