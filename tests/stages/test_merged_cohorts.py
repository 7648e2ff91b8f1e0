"""Several cohorts in one run, from users' files to the scores with each left out."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, InputError, Model, Prepare, load_model
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.left_out import left_out_splits
from deepautoglioma.evaluation.parts import evaluate
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.result import Result
from deepautoglioma.stages import prepare
from deepautoglioma.stages.batches import compare_with_batches
from deepautoglioma.store.cohort_file import load_cohort


@pytest.fixture
def clinical(test_data):
    return pd.read_csv(test_data / "clinical.tsv", sep="\t", index_col=0)


@pytest.fixture
def prepared(test_data, clinical, tmp_path):
    """Runs prepare on a matrix for each group of patients. All but the first get a platform's bias."""

    def run(groups, bias=1.5, **options):
        matrix = pd.read_csv(test_data / "expression.tsv", sep="\t", index_col=0)
        logged, files = np.log2(matrix + 1) if matrix.max().max() > 50 else matrix, []
        for number, (name, part) in enumerate(logged.T.groupby(pd.Series(groups, clinical.index))):
            shift = np.random.default_rng(number).normal(0, bias * (number > 0), len(matrix))
            files.append(tmp_path / f"{name}.tsv")
            (part + shift).clip(lower=0).T.to_csv(files[-1], sep="\t")
        given = {"expression": files, "clinical": test_data / "clinical.tsv", "label": "subtype"} | options
        return prepare.run(resolve(STAGES["prepare"], given), tmp_path), load_cohort(tmp_path / "cohort.h5mu")

    return run


def halves(clinical):
    return np.where(np.arange(len(clinical)) % 2, "east", "west")


def test_matrices_are_batches_and_each_is_left_out_in_turn(prepared, clinical, tmp_path):
    result, cohort = prepared(halves(clinical))
    assert set(cohort.batch) == {"east.tsv", "west.tsv"} == set(result.tables["batches"].frame["batch"])
    assert "batches" in result.figures and not any("confounded" in line for line in result.headline)
    assert "expression" in load_model(tmp_path / "model.zip").get("batches").omics_
    model = Model([Prepare(), Classify(method="ridge")]).fit(cohort)
    for split in left_out_splits(model, cohort):
        assert set(cohort.batch.iloc[split.train]).isdisjoint(cohort.batch.iloc[split.test])
    design = Design.of(model, folds=2, compare=[])
    scored = summarise(evaluate(design, model, cohort), design, model)
    accuracy = scored.tables["metrics"].frame.query("model == 'pipeline' and metric == 'accuracy'")
    assert list(accuracy["split"]) == ["cv", "left out: east.tsv", "left out: west.tsv"]
    assert (accuracy["value"] > 0.6).all() and "left out of training" in scored.headline[-1]


def test_a_batch_that_the_others_cannot_stand_in_for_is_reported(prepared, clinical):
    apart = (clinical["subtype"] == clinical["subtype"].iloc[0]) & (halves(clinical) == "east")
    _, cohort = prepared(np.where(apart, "small", "large"))
    model = Model([Prepare(), Classify(method="ridge")]).fit(cohort)
    design = Design.of(model, folds=2, compare=[])
    scored = summarise(evaluate(design, model, cohort), design, model)
    assert any("could not be refitted without large.tsv" in line for line in scored.summary)
    assert list(scored.tables["left-out"].frame["left_out"]) == ["small.tsv"]


def test_a_platform_for_each_subtype_is_refused_unless_it_is_called_one_batch(prepared, clinical):
    with pytest.raises(InputError, match=r"batch cannot be told from subtype.*--batch to none"):
        prepared(clinical["subtype"])
    assert prepared(clinical["subtype"], batch="none")[1].batches.empty


def test_a_file_for_each_subtype_of_one_platform_is_one_batch(prepared, clinical):
    result, cohort = prepared(clinical["subtype"], bias=0)
    assert cohort.batches.empty and any("taken as one batch" in line for line in result.headline)


@pytest.mark.parametrize("bias", [0, 1.5])
def test_without_subtypes_such_files_are_corrected_with_a_warning(prepared, clinical, bias):
    result, cohort = prepared(clinical["subtype"], bias=bias, label=None)
    assert not cohort.batches.empty and any("--batch to none" in line for line in result.headline) == (
        not bias
    )


def test_a_file_for_each_sample_is_no_batch(prepared, clinical):
    assert prepared(clinical.index, bias=0)[1].batches.empty


def test_a_batch_column_replaces_the_files_and_is_refused_if_it_is_the_subtype(prepared, clinical):
    assert set(prepared(halves(clinical), bias=0, batch="batch")[1].batch) == {"B1", "B2", "B3"}
    with pytest.raises(InputError, match="batch cannot be told from subtype"):
        prepared(halves(clinical), batch="subtype")


def test_discovered_subtypes_that_follow_the_batches_reach_the_headline(prepared, clinical):
    _, cohort = prepared(halves(clinical))
    result = Result("cluster", "")
    compare_with_batches(result, Model([Prepare()]).fit(cohort).apply(cohort), cohort.batch.to_numpy())
    assert "adjusted Rand index 1.00" in result.headline[0]


def test_so_does_one_subtype_that_a_smaller_batch_has_to_itself(prepared, clinical):
    _, cohort = prepared(halves(clinical), bias=0, batch="batch")
    subtypes = np.resize(["C1", "C2"], len(cohort))
    subtypes[np.flatnonzero(cohort.batch == "B1")[:12]] = "C3"
    result = Result("discover", "")
    compare_with_batches(result, Model([Prepare()]).fit(cohort).apply(cohort), subtypes)
    assert "mostly from one smaller batch: 'C3'" in result.headline[0]


def test_each_cohort_may_have_its_own_clinical_table(prepared, clinical, tmp_path):
    east, west = (part for _, part in clinical.groupby(halves(clinical)))
    east.assign(OS=east["os_days"]).to_csv(tmp_path / "east.csv")
    coded = {
        "os": west["os_days"] / 7,
        "os_unit": "weeks",
        "os_event": west["os_event"].map({0: "Alive", 1: "Dead"}),
    }
    west[["subtype"]].assign(**coded).rename_axis("case").to_csv(tmp_path / "west.csv")
    given = {"clinical": [tmp_path / "east.csv", tmp_path / "west.csv"], "time": "os", "event": "os_event"}
    _, cohort = prepared(halves(clinical), **given)
    expected = clinical.loc[cohort.samples.index]
    np.testing.assert_allclose(cohort.samples[["time", "event"]], expected[["os_days", "os_event"]])
    assert cohort.clinical["sex"].reindex(west.index).isna().all() and cohort.clinical["sex"].notna().any()
    with pytest.raises(InputError, match=r"west\.csv.*no column 'os_days'"):
        prepared(halves(clinical), **given | {"time": "os_days"})
