"""Cohorts, models and results that a release saved must open, whole, in every later one."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError, load_cohort, load_model, read_tables
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.store.result_file import read_result
from pypdf import PdfReader

HERE = Path(__file__).parent


def by_release(pattern):
    return pytest.mark.parametrize(
        "saved", sorted(HERE.glob(f"*/{pattern}")), ids=lambda path: str(path.relative_to(HERE))
    )


def is_recognised(predictions):
    in_doubt = predictions["reason"].astype(str).str.startswith("low confidence")
    return (predictions["called"] == "yes") | in_doubt


@by_release("cohort.h5mu")
def test_a_released_cohort_holds_what_its_tables_hold(saved):
    tables = {name: saved.with_name(f"{name}.tsv") for name in ("expression", "methylation", "clinical")}
    old, new = load_cohort(saved), read_tables(**tables, label="subtype", time="os_days", event="os_event")
    pd.testing.assert_frame_equal(old.samples, new.samples)
    pd.testing.assert_frame_equal(old.clinical, new.clinical)
    for name, omic in new.omics.items():
        assert old.omics[name].features.equals(omic.features)
        np.testing.assert_array_equal(old.omics[name].rows, omic.rows)
        np.testing.assert_allclose(old.omics[name].values, omic.values, rtol=1e-6)


@by_release("*.zip")
def test_a_released_model_predicts_as_it_did(saved, tmp_path):
    new = {omic: saved.with_name(f"new-{omic}.tsv") for omic in ("expression", "methylation")}
    run_stage("predict", {"model": saved, **new}, tmp_path)
    then = pd.read_csv(saved.with_name(f"{saved.stem}-predictions.tsv"), sep="\t")
    now = pd.read_csv(tmp_path / "predictions.tsv", sep="\t")
    assert now["sample"].equals(then["sample"])
    # Which samples are declined, and in what words, may improve. What is said of the others may not change.
    recognised = is_recognised(then) & is_recognised(now)
    assert recognised.mean() > 0.5
    columns = then.columns.drop(["reason", "note"], errors="ignore")
    pd.testing.assert_frame_equal(now.loc[recognised, columns], then.loc[recognised, columns], atol=1e-4)


@by_release("forest.zip")
def test_a_released_model_is_still_a_recipe(saved):
    model, cohort = load_model(saved), load_cohort(saved.with_name("cohort.h5mu"))
    assert model.recipe().fit(cohort).classes == model.classes


@by_release("results/*.zip")
def test_a_released_result_opens_whole(saved):
    result, software = read_result(saved)
    with zipfile.ZipFile(saved) as archive:
        stored = json.loads(archive.read("manifest.json"))["result"]
        pngs = {name: archive.read(f"{name}.png") for name in stored["figures"]}
    assert pngs and {name: figure.png for name, figure in result.figures.items()} == pngs
    rows = {name: len(table["rows"]) for name, table in stored["tables"].items()}
    assert rows and {name: len(table.frame) for name, table in result.tables.items()} == rows
    for name in ("stage", "title", "headline", "summary", "methods"):
        assert getattr(result, name) == stored[name]
    assert f"DeepAutoGlioma {saved.parents[1].name}" in software


@by_release("results")
def test_released_results_make_a_report_with_new_ones(saved, tmp_path):
    files = {"cohort": saved.with_name("cohort.h5mu"), "model": saved.with_name("classification.zip")}
    run_stage("drivers", files, tmp_path)
    results = [*sorted(saved.iterdir()), tmp_path / "result.zip"]
    run_stage("report", {"results": results}, tmp_path)
    text = "".join("".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages)
    for result, _ in map(read_result, results):
        for line in (result.title, *result.headline[:1]):
            assert "".join(line.split()) in text


@pytest.mark.parametrize(
    ("options", "dropped", "difference"),
    [
        ({"label": "grade"}, 0, "subtypes are .*Type A.* the cohort has .*G2"),
        ({"label": "subtype"}, 3, "other expression values"),
    ],
)
def test_a_released_model_is_refused_with_another_cohort(options, dropped, difference, tmp_path):
    saved = HERE / "0.2.0"
    pd.read_table(saved / "clinical.tsv")[dropped:].to_csv(tmp_path / "clinical.tsv", sep="\t", index=False)
    tables = {omic: saved / f"{omic}.tsv" for omic in ("expression", "methylation")}
    run_stage("prepare", tables | options | {"clinical": tmp_path / "clinical.tsv"}, tmp_path)
    files = {"cohort": tmp_path / "cohort.h5mu", "model": saved / "classification.zip"}
    with pytest.raises(InputError, match=f"different runs of prepare: .*{difference}"):
        run_stage("drivers", files, tmp_path / "drivers")
