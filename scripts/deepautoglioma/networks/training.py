"""Training with Keras. The whole loop is compiled, and the compiled loop is reused from fold to fold."""

import os
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.networks.layers import Dropout, Tensor, Weights, no_dropout
from deepautoglioma.option_names import option_label
from deepautoglioma.runtime import progress, say

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"

import keras
import tensorflow as tf

OPTIMIZERS = {"adam": keras.optimizers.Adam, "rmsprop": keras.optimizers.RMSprop, "sgd": keras.optimizers.SGD}
STEPS_PER_CALL = 64
QUIET_CALLS = 20
LONG_WAIT_SECONDS = 60
COMPILED_LOOPS_KEPT = 6
SECONDS_TO_COMPILE = 2

_idle: dict[Hashable, SimpleQueue["Network"]] = {}
_building = threading.Lock()


def _start_compiler_quietly() -> None:
    """XLA announces itself on standard error, whatever the log level, and Galaxy shows that stream as the
    cause of a failure. It does so only once."""
    original = os.dup(2)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            tf.function(tf.negative, jit_compile=True, autograph=False)(tf.ones(1))
        finally:
            os.dup2(original, 2)
            os.close(original)


_start_compiler_quietly()
tf.get_logger().setLevel("ERROR")  # it warns of retracing whenever a job trains five networks


class Architecture(Hashable, Protocol):
    """What `train` needs of a network. It is hashable, so that its compiled loop can be reused."""

    def loss(self, xp: Any, weights: Weights, batch: dict[str, Tensor], drop: Dropout) -> Tensor:
        """Compute the loss of one batch.

        Parameters
        ----------
        xp : module
            `keras.ops`.
        weights : dict
        batch : dict
            Some rows of each array of the training data.
        drop : callable
            Applies dropout.
        """

    def l1_on(self, name: str) -> float:
        """Give the penalty on one array's absolute values, which `train` adds to the loss.

        Parameters
        ----------
        name : str
            Its key in the weights.
        """


@dataclass(frozen=True)
class Schedule:
    """The settings with which a network is trained."""

    epochs: int
    batch_size: int
    optimizer: str
    learning_rate: float
    dropout: float

    @classmethod
    def of(cls, step: Any) -> "Schedule":
        """Take the schedule from a step.

        Parameters
        ----------
        step : Encode or Classify
            Has settings of the same names.
        """
        return cls(**{item.name: getattr(step, item.name) for item in fields(cls)})


class Network(keras.Model):
    """An architecture's weights as a Keras model, with a compiled training loop."""

    def __init__(self, architecture: Architecture, weights: Weights, schedule: Schedule) -> None:
        super().__init__(name="network")
        self.architecture, self.rate = architecture, schedule.dropout
        self.names = tuple(weights)
        self._l1 = {name: l1 for name in weights if (l1 := architecture.l1_on(name))}
        for name, value in weights.items():
            self.add_weight(name=name, shape=value.shape, initializer="zeros")
        self.optimizer = OPTIMIZERS[schedule.optimizer](schedule.learning_rate)
        self.optimizer.build(self.trainable_weights)
        self.run_steps = tf.function(self._run_steps, jit_compile=True, autograph=False)

    def restart(self, weights: Weights, learning_rate: float) -> None:
        """Reset the weights and the optimizer, so that nothing carries over from one fold to the next.

        Parameters
        ----------
        weights : dict
            Starting weights, in the order and shapes that the network was built with.
        learning_rate : float
        """
        self.set_weights(list(weights.values()))
        for variable in self.optimizer.variables:
            variable.assign(np.zeros(variable.shape, variable.dtype))
        self.optimizer.learning_rate = learning_rate

    def _run_steps(self, data: dict[str, Tensor], batches: Tensor, seeds: Tensor, count: Tensor) -> Tensor:
        def update(step: Tensor, losses: Tensor) -> tuple[Tensor, Tensor]:
            batch = {name: tf.gather(values, batches[step]) for name, values in data.items()}
            with tf.GradientTape() as tape:
                weights = self._by_name()
                loss = self.architecture.loss(keras.ops, weights, batch, self._dropout(seeds[step]))
            gradients = tape.gradient(loss, weights)
            for name, l1 in self._l1.items():
                gradients[name] += tf.where(weights[name] > 0, l1, tf.where(weights[name] < 0, -l1, 0.0))
            self.optimizer.apply([gradients[name] for name in self.names])
            return step + 1, losses + loss * tf.one_hot(step, STEPS_PER_CALL)

        # Summing the L1 penalty takes as long as the rest of a step, so only its gradient is in the loop.
        before = self._l1_penalty()
        losses = tf.while_loop(lambda step, _: step < count, update, (0, tf.zeros(STEPS_PER_CALL)))[1]
        elapsed = tf.cast(tf.range(STEPS_PER_CALL) / count, tf.float32)
        return losses + before + elapsed * (self._l1_penalty() - before)

    def _by_name(self) -> Weights:
        return {name: weight.value for name, weight in zip(self.names, self.trainable_weights, strict=True)}

    def _l1_penalty(self) -> Tensor:
        return sum(l1 * tf.reduce_sum(tf.abs(self._by_name()[name])) for name, l1 in self._l1.items())

    def _dropout(self, seed: Tensor) -> Dropout:
        layers = iter(range(100))

        def drop(x: Tensor) -> Tensor:
            draws = tf.random.stateless_uniform(x.shape, tf.stack([seed, next(layers)]))
            return tf.where(draws < self.rate, 0.0, x / (1 - self.rate))

        return drop if self.rate else no_dropout


def train(
    architecture: Architecture,
    weights: Weights,
    data: dict[str, np.ndarray],
    schedule: Schedule,
    rng: np.random.Generator,
) -> tuple[Weights, np.ndarray]:
    """Train a network by mini-batch gradient descent.

    Parameters
    ----------
    architecture : Architecture
    weights : dict
        The starting weights.
    data : dict of ndarray
        "target" has a row for each sample. Other arrays may stack several masked copies of the samples: an
        epoch then meets every sample once, in a random copy.
    schedule : Schedule
    rng : Generator
        Draws the batches and the dropout.

    Returns
    -------
    weights : dict
        The trained weights.
    loss : ndarray of shape (epochs,)
        The mean loss of each epoch.
    """
    samples = len(data["target"])
    copies = max(map(len, data.values())) // samples
    steps = schedule.epochs * -(-samples // schedule.batch_size)
    order = np.concatenate(
        [rng.permutation(samples) for _ in range(-(-steps * schedule.batch_size // samples))]
    )
    order = (order + samples * rng.integers(copies, size=len(order))).astype(np.int32)
    batches = np.resize(order, (-(-steps // STEPS_PER_CALL), STEPS_PER_CALL, schedule.batch_size))
    seeds = rng.integers(2**31, size=batches.shape[:2], dtype=np.int32)
    tensors = {name: tf.constant(_padded(values, copies * samples)) for name, values in data.items()}
    with _borrowed(architecture, weights, schedule) as network:
        losses = _run(network, tensors, batches, seeds, steps)
        trained = dict(zip(weights, network.get_weights(), strict=True))
    return trained, losses.reshape(schedule.epochs, -1).mean(1)


def _run(
    network: Network, tensors: dict[str, Tensor], batches: np.ndarray, seeds: np.ndarray, steps: int
) -> np.ndarray:
    """The loss at each step."""
    losses = []
    calls = range(len(batches))
    for call in progress(calls, "Training", len(calls)) if len(calls) > QUIET_CALLS else calls:
        began, count = time.monotonic(), np.int32(min(STEPS_PER_CALL, steps - call * STEPS_PER_CALL))
        try:
            losses.append(network.run_steps(tensors, batches[call], seeds[call], np.array(count)).numpy())
        except tf.errors.ResourceExhaustedError as error:
            raise MemoryError("The network does not fit: lower its hidden width.") from error
        if not np.isfinite(losses[-1]).all():
            raise InputError(
                "Training diverged: the loss is no longer a number. Use the default "
                f"{option_label('preset')}, or a lower learning rate."
            )
        if call == 1 and (wait := (time.monotonic() - began) * len(batches)) > LONG_WAIT_SECONDS:
            say(f"This network will take about {wait / 60:.0f} minutes to train, and as long in each fold.")
    return np.concatenate(losses)[:steps]


def _padded(values: np.ndarray, rows: int) -> np.ndarray:
    """Repeated up to a power of two, since each new shape is compiled anew."""
    return np.resize(values.astype(np.float32), (1 << (rows - 1).bit_length(), *values.shape[1:]))


@contextmanager
def _borrowed(architecture: Architecture, weights: Weights, schedule: Schedule) -> Iterator[Network]:
    """A compiled network for this thread alone. If another has it, a short wait beats compiling a second."""
    shapes = tuple((name, value.shape) for name, value in weights.items())
    key = (architecture, shapes, schedule.optimizer, schedule.dropout)
    with _building:
        exists = key in _idle
        idle = _idle[key] = _idle.pop(key, SimpleQueue())
        if len(_idle) > COMPILED_LOOPS_KEPT:
            del _idle[next(iter(_idle))]
    try:
        network = idle.get(exists, SECONDS_TO_COMPILE)
    except Empty:
        with _building:
            network = Network(architecture, weights, schedule)
    network.restart(weights, schedule.learning_rate)
    yield network
    idle.put(network)
