"""Layers as plain functions of their weights.

`xp` is `keras.ops` in training and NumPy afterwards. So each network is written once, and applying a
model neither imports TensorFlow nor deserialises anything but arrays.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Tensor = Any
Weights = dict[str, Any]
Dropout = Callable[[Tensor], Tensor]


def keep_all(x: Tensor) -> Tensor:
    return x


def activate(xp: Any, name: str, x: Tensor) -> Tensor:
    match name:
        case "relu":
            return xp.where(x > 0, x, 0.0)
        case "elu":
            return xp.where(x > 0, x, xp.exp(xp.minimum(x, 0.0)) - 1)
        case "tanh":
            return xp.tanh(x)
        case "softsign":
            return x / (1 + xp.abs(x))
    return x


def slope(name: str, x: np.ndarray) -> np.ndarray:
    """The derivative of `activate`."""
    return (activate(np, name, x + 1e-2) - activate(np, name, x - 1e-2)) / 2e-2


def dense(xp: Any, weights: Weights, name: str, x: Tensor) -> Tensor:
    return xp.matmul(x, weights[name]) + weights[f"{name}_bias"]


def convolve(xp: Any, weights: Weights, name: str, x: Tensor) -> Tensor:
    """A 1-D convolution with "same" padding, for several networks at once.

    x is networks × samples × channels × positions; the kernel, networks × width × channels × filters.
    One product with shifted copies is far quicker on a CPU than a convolution routine when channels are few.
    """
    networks, width, channels, filters = weights[name].shape
    _, samples, _, length = x.shape
    padded = xp.pad(xp.swapaxes(x, 1, 2), ((0, 0), (0, 0), (0, 0), ((width - 1) // 2, width // 2)))
    windows = xp.stack([padded[..., shift : shift + length] for shift in range(width)], axis=1)
    kernel = xp.swapaxes(xp.reshape(weights[name], (networks, width * channels, filters)), 1, 2)
    maps = xp.matmul(kernel, xp.reshape(windows, (x.shape[0], width * channels, samples * length)))
    maps = xp.swapaxes(xp.reshape(maps, (networks, filters, samples, length)), 1, 2)
    return maps + weights[f"{name}_bias"][..., None]


def glorot(rng: np.random.Generator, name: str, inputs: int, outputs: int, gain: float = 1.0) -> Weights:
    """Starting weights for a dense layer."""
    limit = gain * np.sqrt(6 / (inputs + outputs))
    kernel = (rng.random((inputs, outputs), np.float32) * 2 - 1) * np.float32(limit)
    return {name: kernel, f"{name}_bias": np.zeros((1, outputs), np.float32)}
