"""How often one cloud is taken for groups."""

import numpy as np
import pytest
from deepautoglioma.stats.separation import deepest_split, one_cloud_test

SIZE, SPREAD, KS = 120, np.array([3, 2, 1.5, 1]), (2, 3, 4)
CLOUDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "very skewed": lambda rng, shape: rng.lognormal(size=shape) / 2.16,
    "heavy-tailed": lambda rng, shape: rng.standard_t(3, shape) / 3**0.5,
    "mixtures of tissues": lambda rng, shape: rng.dirichlet(np.ones(shape[1] + 1), shape[0])[:, 1:] * 6,
    "flat": lambda rng, shape: rng.uniform(size=shape) * 12**0.5,
}


@pytest.fixture(scope="module")
def rejected():
    """The clouds have about one covariance, so they share one null distribution."""
    rng = np.random.default_rng(0)
    test = one_cloud_test(rng.normal(size=(SIZE, 4)) * SPREAD, KS, rng)

    def share(draw, trials=100):
        clouds = (draw(rng, (SIZE, 4)) * SPREAD for _ in range(trials))
        return np.mean([test.p_of(deepest_split(x, KS)) <= 0.05 for x in clouds])

    return share


@pytest.mark.parametrize("shape", CLOUDS)
def test_one_cloud_is_seldom_taken_for_groups(rejected, shape):
    # The flat cloud is the null itself, so its rate is 0.05 give or take the simulation's noise.
    assert rejected(CLOUDS[shape]) <= (0.11 if shape == "flat" else 0.05)


def test_groups_five_standard_deviations_apart_are_found(rejected):
    def two_groups(rng, shape):
        x = rng.normal(size=shape)
        x[:, 0] = (x[:, 0] + 5 * (np.arange(SIZE) % 2)) / 7.25**0.5
        return x

    assert rejected(two_groups, 40) >= 0.9
