from dataclasses import replace

import pandas as pd
import pytest
from deepautoglioma import Classify, Encode, Model, Prepare
from deepautoglioma.simulate import simulate


@pytest.fixture(scope="session")
def disease():
    return simulate(240, 900, 900, seed=5)


@pytest.fixture(scope="session")
def quick_chain():
    return lambda *first: Model([Prepare(), *first, Encode(method="pca"), Classify(method="discriminant")])


@pytest.fixture(scope="session")
def with_controls(disease, quick_chain):
    return quick_chain().fit(disease.with_controls())


@pytest.fixture(scope="session")
def without_controls(disease, quick_chain):
    return quick_chain().fit(disease.cohort)


@pytest.fixture(scope="session")
def only():
    """A cohort with just some of its omics."""
    return lambda cohort, omics: replace(cohort, omics={name: cohort.omics[name] for name in omics})


@pytest.fixture(scope="session")
def frame():
    """One omic of a cohort, as samples × features."""
    return lambda cohort, omic: pd.DataFrame(cohort.omics[omic].values, columns=cohort.omics[omic].features)
