from dataclasses import replace

import pytest
from deepautoglioma import Classify, Cluster, Differential, Encode, Model, Pair, Prepare, Risk, Survival
from deepautoglioma.simulate import simulate


@pytest.fixture(scope="session")
def large():
    return simulate(200, 4000, 1500, seed=3)


@pytest.fixture(scope="session")
def unseen(large):
    return large.new_patients(150).cohort


@pytest.fixture(scope="session")
def classifier(large):
    return Model([Prepare(), Differential(), Survival(), Pair(), Encode(), Classify()]).fit(large.cohort)


@pytest.fixture(scope="session")
def prognosis(large):
    steps = [Prepare(), Encode(method="pca"), Survival(), Cluster(), Risk(), Classify(method="svm")]
    return Model(steps).fit(large.cohort)


@pytest.fixture(scope="session")
def changed():
    """A cohort with a function applied to each omic's values."""

    def change(cohort, function):
        omics = {
            name: replace(o, values=function(o.values).astype("float32")) for name, o in cohort.omics.items()
        }
        return replace(cohort, omics=omics)

    return change
