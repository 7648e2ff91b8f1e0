import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cli import main
from deepautoglioma.simulate import simulate
from deepautoglioma.simulate.more_omics import GENES_IN_SEGMENT, MORE_OMICS
from sklearn.linear_model import RidgeClassifier


def accuracy_on_new_patients(simulation, name):
    old, new = simulation.cohort, simulation.new_patients(300).cohort
    labels = old.samples["label"][old.omics[name].present]
    return (
        RidgeClassifier(30)
        .fit(old.omics[name].values, labels)
        .score(new.omics[name].values, new.samples["label"])
    )


@pytest.mark.parametrize("signal", [0, 1])
@pytest.mark.parametrize("name", MORE_OMICS)
def test_each_omic_but_noise_tells_the_subtype_as_signal_says(name, signal):
    accuracy = accuracy_on_new_patients(simulate(signal=signal, more_omics=[name]), name)
    assert accuracy > 0.8 if signal and name != "noise" else accuracy < 0.43


def test_further_omics_change_nothing_else():
    plain, one, every = (simulate(more_omics=more).cohort for more in ((), ["protein"], MORE_OMICS))
    assert list(every.omics) == ["expression", "methylation", *MORE_OMICS]
    pd.testing.assert_frame_equal(plain.clinical, every.clinical)
    for name, omic in (plain.omics | {"protein": one.omics["protein"]}).items():
        np.testing.assert_array_equal(omic.values, every.omics[name].values)
        np.testing.assert_array_equal(omic.rows, every.omics[name].rows)


def test_values_are_like_those_of_real_omics():
    omics = simulate(more_omics=MORE_OMICS).cohort.omics
    calls, mutated = omics["copy-number"].values, omics["mutations"].values
    assert set(calls.flat) == {-2, -1, 0, 1, 2} and 3 < (~calls.any(axis=1)).sum() < 20
    assert (calls[:, ::GENES_IN_SEGMENT] == calls[:, 1::GENES_IN_SEGMENT]).mean() > 0.9
    assert set(mutated.flat) == {0, 1} and mutated.mean() < 0.15
    assert len({tuple(np.flatnonzero(~omic.present)) for omic in omics.values()} - {()}) == len(omics)


def test_the_command_writes_them_for_old_and_new_patients(tmp_path):
    assert main(["simulate", "--more-omics", ",".join(MORE_OMICS), "--out", str(tmp_path)]) == 0
    simulation = simulate(more_omics=MORE_OMICS)
    for prefix, cohort in {"": simulation.cohort, "new-": simulation.new_patients().cohort}.items():
        for name in MORE_OMICS:
            written = pd.read_table(tmp_path / f"{prefix}{name}.tsv", index_col=0).T
            assert written.index.equals(cohort.samples.index[cohort.omics[name].present])
            np.testing.assert_allclose(written, cohort.omics[name].values, atol=1e-6)


def test_an_unknown_omic_is_refused():
    with pytest.raises(ValueError, match="'lipids'"):
        simulate(more_omics=["lipids"])
