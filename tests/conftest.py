from pathlib import Path

import pytest
from deepautoglioma.runtime import limit_threads

limit_threads()  # before NumPy loads, as in the command


@pytest.fixture(scope="session")
def log_rank_by_hand():
    """The chi-squared statistic from the textbook's sums, one time of death after another."""
    import numpy as np

    def statistic(time, groups, event):
        time, died = np.asarray(time), np.asarray(event) == 1
        members = np.asarray(groups)[:, None] == np.unique(groups)[1:]
        excess, variance = 0, 0
        for day in np.unique(time[died]):
            at_risk, dying = time >= day, died & (time == day)
            n, deaths, share = at_risk.sum(), dying.sum(), members[at_risk].mean(axis=0)
            excess += members[dying].sum(axis=0) - deaths * share
            variance += deaths * (n - deaths) / max(n - 1, 1) * (np.diag(share) - np.outer(share, share))
        return excess @ np.linalg.solve(variance, excess)

    return statistic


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
