import numpy as np
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.networks.autoencoder import Autoencoder
from deepautoglioma.networks.classifier import Classifier


def one_network(weights):
    return {name: value[None] for name, value in weights.items()}


@pytest.mark.slow
@pytest.mark.parametrize(("filters", "width"), [(1, 3), (4, 4)])
def test_the_cnn_is_what_stock_keras_layers_compute(filters, width):
    import keras

    rng = np.random.default_rng(0)
    cnn = Classifier(2, "elu")
    weights = cnn.start(rng, 21, 3, filters, width, 5)
    stock = keras.Sequential(
        [
            keras.Input((21, 1)),
            *(keras.layers.Conv1D(filters, width, padding="same", activation="elu") for _ in range(2)),
            keras.layers.MaxPooling1D(),
            keras.layers.Permute((2, 1)),
            keras.layers.Flatten(),
            keras.layers.Dense(5, activation="softsign"),
            keras.layers.Dense(3),
        ]
    )
    stock.set_weights([value[0] if "bias" in name else value for name, value in weights.items()])
    x = rng.normal(size=(6, 21)).astype(np.float32)
    tensors = {name: keras.ops.convert_to_tensor(value) for name, value in one_network(weights).items()}
    np.testing.assert_allclose(cnn.scores(np, one_network(weights), x)[0], stock(x[..., None]), atol=1e-5)
    np.testing.assert_allclose(cnn.scores(keras.ops, tensors, x)[0], stock(x[..., None]), atol=1e-5)


def test_eight_one_filter_relu_layers_start_alive_for_every_seed():
    cnn = Classifier(8, "relu")
    x = np.random.default_rng(0).normal(size=(20, 100)).astype(np.float32)
    for seed in range(100):
        weights = cnn.start(np.random.default_rng(seed), 100, 3, 1, 3, 10)
        assert cnn.scores(np, one_network(weights), x)[0].std(0).min() > 0.01


@pytest.mark.parametrize("architecture", ["denoising", "concatenated", "tanh"])
def test_backpropagation_gives_the_encoders_gradient(architecture):
    rng = np.random.default_rng(0)
    network = Autoencoder(architecture, "tanh")
    start = network.start(rng, [3, 4], 5, 2) | (
        {"shortcut": np.zeros((7, 2))} if architecture == "denoising" else {}
    )
    weights = {name: rng.normal(0, 0.5, value.shape) for name, value in start.items()}
    x, direction = rng.normal(size=(1, 7)), np.array([[1.0, -2.0]])
    moved = network.encode(np, weights, np.split(x + 1e-6 * np.eye(8, 7), [3], axis=1)) @ direction[0]
    traced = network.backpropagate(weights, np.split(x, [3], axis=1), direction)
    np.testing.assert_allclose(traced[0], (moved[:7] - moved[7]) / 1e-6, atol=1e-3)


@pytest.mark.slow
def test_training_learns_and_carries_nothing_over_to_the_next_fit():
    from deepautoglioma.networks.training import Schedule, train

    def fit(seed, learning_rate=0.01):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 6))
        network = Autoencoder("concatenated", "linear")
        data = {"input0": x, "target": x, "importance": np.ones_like(x)}
        return train(
            network, network.start(rng, [6], 16, 2), data, Schedule(60, 16, "adam", learning_rate, 0.1), rng
        )

    first, losses = fit(0)
    fit(1)
    np.testing.assert_equal(fit(0)[0], first)
    assert len(losses) == 60
    assert losses[-1] < losses[0] / 5
    with pytest.raises(InputError, match="diverged"):
        fit(0, learning_rate=1e20)


@pytest.mark.slow
def test_the_l1_penalty_shrinks_each_weight_evenly_and_counts_in_the_loss():
    from deepautoglioma.networks.training import Schedule, train

    rng, network = np.random.default_rng(0), Autoencoder("concatenated", "linear", l1=0.1)
    start = {name: np.sign(value) for name, value in network.start(rng, [3], 4, 2).items()}
    data = dict.fromkeys(["input0", "target", "importance"], np.zeros((8, 3)))
    trained, losses = train(network, start, data, Schedule(5, 8, "sgd", 1.0, 0), rng)
    for name, value in start.items():
        np.testing.assert_allclose(trained[name], value / 2, atol=1e-6)
    size = sum(np.abs(value).sum() for value in start.values())
    np.testing.assert_allclose(losses, 0.1 * size * (1 - 0.1 * np.arange(5)), rtol=1e-5)
