"""A patient with three samples is no more evidence than a patient with one."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Cohort, Model, Pair, Prepare, promoter_links, save_model
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.cohort import Omic
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.result_file import read_result


def repeated(cohort, times):
    """The cohort with further copies of its first 40 samples, under other ids."""
    order = np.r_[np.arange(len(cohort)), np.tile(np.arange(40), times - 1)]
    samples = cohort.samples.iloc[order].set_axis([f"S{number:03}" for number in range(len(order))])
    omics = {}
    for name, omic in cohort.omics.items():
        present = omic.present[order]
        rows = np.where(present, present.cumsum() - 1, -1)
        omics[name] = Omic(omic.values[omic.rows[order][present]], omic.features, rows)
    return Cohort(samples, omics, pd.DataFrame(index=samples.index))


@pytest.mark.parametrize(
    ("stage", "tables"),
    [
        ("differential", ["differential", "mann-whitney"]),
        ("survival", ["survival"]),
        ("drivers", ["drivers"]),
    ],
)
def test_further_samples_change_no_test_and_no_count(simulation, cohort, stage, tables, tmp_path):
    once, thrice = tmp_path / "1", tmp_path / "3"
    for times, folder in ((1, once), (3, thrice)):
        folder.mkdir()
        data, files = repeated(cohort, times), {"cohort": folder / "c.h5mu", "model": folder / "m.zip"}
        links = [Pair(links=promoter_links(simulation.annotation, data))] if stage == "drivers" else []
        save_cohort(data, files["cohort"])
        save_model(Model([Prepare(), *links]).fit(data), files["model"])
        run_stage(stage, files, folder)
    assert read_result(thrice / "result.zip")[0].summary == read_result(once / "result.zip")[0].summary
    for name in tables:
        expected, found = (pd.read_table(folder / f"{name}.tsv") for folder in (once, thrice))
        assert len(expected)
        pd.testing.assert_frame_equal(found, expected, rtol=1e-4, atol=0)
