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


def no_dropout(x: Tensor) -> Tensor:
    """Stand in for dropout where there is none.

    Parameters
    ----------
    x : tensor
        Returned as it is.
    """
    return x


def activate(xp: Any, name: str, x: Tensor) -> Tensor:
    """Apply an activation function.

    Parameters
    ----------
    xp : module
    name : {"relu", "elu", "tanh", "softsign", "linear"}
    x : tensor
    """
    match name:
        case "relu":
            return xp.maximum(0.0, x)
        case "elu":
            return xp.where(x > 0, x, xp.exp(xp.minimum(x, 0.0)) - 1)
        case "tanh":
            return xp.tanh(x)
        case "softsign":
            return x / (1 + xp.abs(x))
    return x


def derivative(name: str, x: np.ndarray) -> np.ndarray:
    """Differentiate an activation function, by central differences.

    Parameters
    ----------
    name : str
        As for `activate`.
    x : ndarray
    """
    return (activate(np, name, x + 1e-2) - activate(np, name, x - 1e-2)) / 2e-2


def dense(xp: Any, weights: Weights, name: str, x: Tensor) -> Tensor:
    """Apply a dense layer, without an activation.

    Parameters
    ----------
    xp : module
    weights : dict
    name : str
        The kernel's key in `weights`. The bias has `_bias` after it.
    x : tensor of shape (..., inputs)
    """
    return xp.matmul(x, weights[name]) + weights[f"{name}_bias"]


def convolve(xp: Any, weights: Weights, name: str, x: Tensor) -> Tensor:
    """Apply a 1-D convolution with "same" padding, for several networks at once.

    One product with shifted copies is far quicker on a CPU than a convolution routine when channels are few.

    Parameters
    ----------
    xp : module
    weights : dict
    name : str
        The key of the kernel, which is networks × width × channels × filters.
    x : tensor of shape (networks, samples, channels, positions)
        With a first axis of 1, all networks share it.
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
    """Draw a dense layer's starting weights: a Glorot uniform kernel, and a bias of zero.

    Parameters
    ----------
    rng : Generator
    name : str
        As for `dense`.
    inputs, outputs : int
    gain : float, default 1
        Multiplies the kernel.
    """
    limit = gain * np.sqrt(6 / (inputs + outputs))
    kernel = (rng.random((inputs, outputs), np.float32) * 2 - 1) * np.float32(limit)
    return {name: kernel, f"{name}_bias": np.zeros((1, outputs), np.float32)}
