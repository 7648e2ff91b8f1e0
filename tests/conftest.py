from pathlib import Path

import pytest
from deepautoglioma.runtime import limit_threads

limit_threads()  # before NumPy loads, as in the command


@pytest.fixture(scope="session")
def test_data():
    """The folder of files that hold `simulation` and its new patients."""
    return Path(__file__).parents[1] / "test-data"


@pytest.fixture(scope="session")
def simulation():
    from deepautoglioma.simulate import simulate

    return simulate()


@pytest.fixture(scope="session")
def cohort(simulation):
    """120 patients of three subtypes, six of them with one omic. Shared by all tests: do not change it."""
    return simulation.cohort


@pytest.fixture(scope="session")
def new_cohort(simulation):
    return simulation.new_patients().cohort
