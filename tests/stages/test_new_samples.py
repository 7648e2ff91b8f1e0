import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError, load_model, read_tables
from deepautoglioma.io.tables import Tables
from deepautoglioma.source import Source
from deepautoglioma.stages.example_sample import SAMPLE, example_sample
from deepautoglioma.stages.new_samples import read_for, unused_omics

OTHER_CPGS = pd.Series(np.linspace(0.01, 0.99, 3000), [f"cg9{number:07d}" for number in range(3000)])


@pytest.fixture(scope="module")
def model():
    return load_model("glioma-classes")


@pytest.fixture(scope="module")
def betas(model):
    own = example_sample(model, 0)[1]["methylation"][SAMPLE].clip(0.01, 0.99)
    return pd.concat([own, OTHER_CPGS]).sample(frac=1, random_state=0)


@pytest.fixture
def read(model, tmp_path):
    def read(omic, values):
        values.to_csv(tmp_path / "one.tsv", sep="\t", header=False)
        return read_for(model, Tables(omics={omic: [Source.of(tmp_path / "one.tsv")]}))

    return read


@pytest.mark.parametrize(
    "form",
    [
        lambda betas: betas,
        lambda betas: np.log2(betas / (1 - betas)),
        lambda betas: pd.concat([betas.add_suffix("_TC21"), (betas * 0.9).add_suffix("_TC22")]),
    ],
    ids=["betas", "M-values", "EPIC v2"],
)
def test_storing_only_the_models_cpgs_changes_no_result(model, betas, read, form, tmp_path):
    cohort = read("methylation", form(betas)).cohort
    whole = read_tables(methylation=tmp_path / "one.tsv", training=False)
    assert len(cohort.omics["methylation"].features) == len(betas) - len(OTHER_CPGS)
    pd.testing.assert_frame_equal(model.predict(cohort).table, model.predict(whole).table, check_exact=True)


def test_the_other_cpgs_are_still_checked(betas, read):
    with pytest.raises(InputError, match=r"cg90000007.*1\.7 is impossible"):
        read("methylation", betas.mask(betas.index == "cg90000007", 1.7))


def test_a_file_with_none_of_the_cpgs_gets_no_call(model, read):
    (reason,) = model.predict(read("methylation", OTHER_CPGS).cohort).table["reason"]
    assert reason.startswith("too few features: it has 0% of the model's methylation features, and")


def test_transcripts_without_a_map_are_told_to_bring_one(model, read):
    reading = read("expression", pd.Series(range(200), [f"ENST{number:011d}" for number in range(200)]))
    (warning,) = unused_omics(model, reading, model.predict(reading.cohort))
    assert "0% of the model’s genes" in warning and "--feature-map" in warning
    assert not reading.remarks.warnings
