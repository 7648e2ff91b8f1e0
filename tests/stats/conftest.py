from pathlib import Path

import numpy as np
import pandas as pd
import pytest

REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def patients():
    """150 simulated patients with tied and zero times: what reference/make.R analysed."""
    return pd.read_csv(REFERENCE / "patients.tsv", sep="\t")


@pytest.fixture(scope="session")
def r():
    """R's results on `patients`, by the names in reference/make.R."""
    lines = (REFERENCE / "results.tsv").read_text().splitlines()[1:]
    named = dict(line.split("\t") for line in lines)
    return {name: np.array(text.replace("NA", "nan").split(), dtype=float) for name, text in named.items()}


@pytest.fixture(scope="session")
def design(patients):
    """R's model matrix for strong + weak + group."""
    return np.column_stack([patients.strong, patients.weak, patients.group == "b", patients.group == "c"])
