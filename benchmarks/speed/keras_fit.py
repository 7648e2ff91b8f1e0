"""A finished workflow's networks, trained by keras.Model.fit on stock layers.

Usage: keras_fit.py RUN_FOLDER FOLDS. Each is timed for a few epochs, and scaled to all epochs of the final
model and the splits. Prints that as JSON, with the time that the products would take at the full rate.
"""

import json
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
from deepautoglioma import Classify, Encode, load_cohort, load_model
from deepautoglioma.evaluation.design import Design
from deepautoglioma.runtime import slots
from keras import layers, regularizers
from threadpoolctl import threadpool_limits

TIMED_EPOCHS = 10
SQUARE = 2048
RANDOM = np.random.default_rng(0)


def autoencoder(step: Encode, samples: int) -> tuple[keras.Model, str, list[np.ndarray], np.ndarray]:
    widths = [len(columns) for columns in step.panel_.columns.values()]
    tanh = step.architecture == "tanh"
    on_weights = regularizers.L1(step.l1) if step.l1 else None

    def dense(units: int, activation: str, x: keras.KerasTensor) -> keras.KerasTensor:
        on_activity = regularizers.L2(step.l2) if step.l2 else None
        return layers.Dense(
            units, activation, kernel_regularizer=on_weights, activity_regularizer=on_activity
        )(x)

    groups = [sum(widths)] if tanh else widths
    inputs = [keras.Input((width,)) for width in groups]
    hidden = layers.concatenate([dense(step.hidden or x.shape[1], step.activation, x) for x in inputs])
    latent = dense(step.latent, "tanh" if tanh else "linear", layers.Dropout(step.dropout)(hidden))
    decoder = layers.Dropout(step.dropout)(dense(hidden.shape[1], step.activation, latent))
    output = layers.Dense(sum(widths), "sigmoid" if tanh else None, kernel_regularizer=on_weights)(decoder)
    x = [RANDOM.random((samples, width), np.float32) for width in groups]
    return keras.Model(inputs, output), "binary_crossentropy" if tanh else "mse", x, np.hstack(x)


def cnn(step: Classify, samples: int) -> tuple[keras.Model, str, list[np.ndarray], np.ndarray]:
    classes, latent = len(step.classes_), len(step.centre_)
    x = start = keras.Input((latent, 1))
    for _ in range(step.convolutions):
        x = layers.Conv1D(step.filters, step.kernel_size, padding="same", activation=step.activation)(x)
    x = layers.Dropout(step.dropout)(layers.Flatten()(layers.MaxPooling1D()(x)))
    output = layers.Dense(classes, "softmax")(layers.Dense(step.hidden, "softsign")(x))
    labels = np.eye(classes, dtype=np.float32)[RANDOM.integers(classes, size=samples)]
    inputs = [RANDOM.random((samples, latent, 1), np.float32)]
    return keras.Model([start], output), "categorical_crossentropy", inputs, labels


def one_fit(build: Callable, step: Encode | Classify, samples: int) -> np.ndarray:
    """Its seconds, and the operations in its dense layers' products.

    Building and the first epoch count once; the median later epoch stands for all the others.
    """
    marks = [time.perf_counter()]
    network, loss, x, y = build(step, samples)
    optimizer = keras.optimizers.get(step.optimizer)
    optimizer.learning_rate = step.learning_rate
    network.compile(optimizer, loss)
    mark = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: marks.append(time.perf_counter()))
    network.fit(x, y, step.batch_size, TIMED_EPOCHS, verbose=0, callbacks=[mark])
    first, *later = np.diff(marks)
    # A multiplication and an addition for each weight: forwards, for its gradient, and for its input's.
    operations = sum(
        (4 if any(layer.input is given for given in network.inputs) else 6) * np.prod(layer.kernel.shape)
        for layer in network.layers
        if isinstance(layer, layers.Dense)
    )
    return np.array([first + np.median(later) * (step.epochs - 1), operations * samples * step.epochs])


def full_rate() -> float:
    """The float32 operations per second in a large product of matrices, on all cores."""
    square = RANDOM.random((SQUARE, SQUARE), np.float32)
    with threadpool_limits(slots()):
        return 2 * SQUARE**3 / min(timeit.repeat(lambda: square @ square, number=1, repeat=5))


def main(run: Path, folds: int) -> None:
    model, cohort = load_model(run / "model.zip"), load_cohort(run / "cohort.h5mu")
    splits = Design.of(model, folds=folds).splits(model, cohort)
    sizes = [len(model.training_state(cohort, rows).rows) for rows in (None, *(s.train for s in splits))]
    samples = round(np.mean(sizes))
    training = one_fit(autoencoder, model.get("encode"), samples)
    if model.get("classify").method == "cnn":
        training += one_fit(cnn, model.get("classify"), samples)
    seconds, operations = training * len(sizes)
    print(json.dumps({"seconds": seconds, "seconds_at_full_rate": operations / full_rate()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
