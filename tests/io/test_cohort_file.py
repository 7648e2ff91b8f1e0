import errno
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cohort import Cohort, content_digest
from deepautoglioma.errors import InputError
from deepautoglioma.store.cohort_file import load_cohort, save_cohort


@pytest.fixture(scope="module")
def saved(read, tmp_path_factory):
    cohort = read(
        expression="gene\ta\tZoé\nTP53\t1\t2\nEGFR\t3\tNA\n",
        methylation="gene\tb\tZoé\nTP53\t0.1\t0.2\n",
        clinical="id\ty\tdays/alive\te\na\t=A\t400\t1\nZoé\t\t\t\n",
        label="y",
        time="days/alive",
        event="e",
    ).cohort
    path = tmp_path_factory.mktemp("cohort") / "cohort.h5mu"
    save_cohort(cohort, path)
    return cohort, path


def test_a_cohort_comes_back_mapped_and_unchanged(saved):
    cohort, path = saved
    loaded = load_cohort(path)
    pd.testing.assert_frame_equal(loaded.samples, cohort.samples)
    pd.testing.assert_frame_equal(loaded.clinical, cohort.clinical)
    for name, omic in loaded.omics.items():
        np.testing.assert_array_equal(omic.values, cohort.omics[name].values)
        np.testing.assert_array_equal(omic.rows, cohort.omics[name].rows)
        assert omic.features.equals(cohort.omics[name].features)
        assert isinstance(omic.values.base, np.memmap) and omic.values.flags.aligned


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*var_names")
def test_mudata_opens_it(saved):
    import mudata

    data = mudata.read_h5mu(saved[1])
    assert data.obs.loc["a", ["label", "time", "event"]].tolist() == ["=A", 400, 1]
    assert data["expression"].to_df().loc["a"].to_dict() == {"EGFR": 3, "TP53": 1}
    assert list(data["methylation"].obs_names) == ["Zoé", "b"]


def assert_same(loaded, cohort):
    pd.testing.assert_frame_equal(loaded.samples, cohort.samples)
    pd.testing.assert_frame_equal(loaded.clinical, cohort.clinical, check_column_type=False)
    assert loaded.omics.keys() == cohort.omics.keys() and loaded.run == cohort.run
    for name, omic in loaded.omics.items():
        np.testing.assert_array_equal(omic.values, cohort.omics[name].values)
        np.testing.assert_array_equal(omic.rows, cohort.omics[name].rows)
        assert omic.features.equals(cohort.omics[name].features)
    if cohort.controls is not None:
        assert_same(loaded.controls, cohort.controls)


@pytest.fixture(scope="module")
def with_controls(simulation, tmp_path_factory):
    cohort, path = simulation.with_controls(), tmp_path_factory.mktemp("cohort") / "cohort.h5mu"
    cohort = replace(cohort, run=content_digest(cohort))
    save_cohort(cohort, path)
    return cohort, path


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore:.*var_names")
@pytest.mark.parametrize("settings", [{}, {"compression": "gzip"}])
def test_a_cohort_that_mudata_rewrote_is_the_same(with_controls, saved, test_data, tmp_path, settings):
    import mudata

    released = test_data.parent / "tests/released/format-1/cohort.h5mu"
    for cohort, path in (with_controls, saved, (load_cohort(released), released)):
        assert_same(load_cohort(path), cohort)
        mudata.read(path).write(tmp_path / "again.h5mu", **settings)
        assert_same(load_cohort(tmp_path / "again.h5mu"), cohort)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_subset_by_mudata_keeps_each_patients_data_but_not_the_run(with_controls, tmp_path):
    import mudata

    cohort, path = with_controls
    data = mudata.read(path)
    data[data.obs["label"] != "Type B"].copy().write(tmp_path / "some.h5mu")
    some, kept = load_cohort(tmp_path / "some.h5mu"), cohort.samples["label"] != "Type B"
    pd.testing.assert_frame_equal(some.samples, cohort.samples[kept])
    pd.testing.assert_frame_equal(some.clinical, cohort.clinical[kept])
    ours, theirs = some.omics["expression"], cohort.omics["expression"]
    np.testing.assert_array_equal(
        ours.values[ours.rows[ours.present]], theirs.values[theirs.rows[kept & theirs.present]]
    )
    assert some.run not in ("", cohort.run)


def test_a_cohort_that_uses_some_rows_of_a_matrix_keeps_them(new_cohort, tmp_path):
    chosen, omic = [2, 7], new_cohort.omics["expression"]
    omics = {"expression": replace(omic, rows=omic.rows[chosen])}
    save_cohort(Cohort(new_cohort.samples.iloc[chosen], omics), tmp_path / "two.h5mu")
    np.testing.assert_array_equal(
        load_cohort(tmp_path / "two.h5mu").omics["expression"].values, omic.values[chosen]
    )


def test_any_omics_come_back_mapped_and_in_order(read, tmp_path):
    genes = "".join(f"G{at}\t{at % 2}\t0\n" for at in range(2501))  # an odd number unsettles the alignment
    names = ["zeta (2)", "mutations", "Copy number", "protéine"]
    cohort = read(omic=dict.fromkeys(names, f"gene\ta\tb\n{genes}")).cohort
    save_cohort(cohort, tmp_path / "cohort.h5mu")
    loaded = load_cohort(tmp_path / "cohort.h5mu")
    assert_same(loaded, cohort)
    assert list(loaded.omics) == ["Copy number", "mutations", "protéine", "zeta (2)"]
    assert all(isinstance(omic.values.base, np.memmap) for omic in loaded.omics.values())


def test_another_or_a_cut_file_is_refused(saved, upload):
    for content in (b"PK\x03\x04", b"", saved[1].read_bytes()[:4000]):
        with pytest.raises(InputError, match=r"^model.*Give the cohort"):
            load_cohort(upload(content, "model"))


def test_lack_of_memory_is_not_taken_for_damage(saved, monkeypatch):
    monkeypatch.setattr("mmap.mmap", Mock(side_effect=OSError(errno.ENOMEM, "Cannot allocate memory")))
    with pytest.raises(MemoryError):
        load_cohort(saved[1])
