"""The evaluate stage through its files: one job, or plan, parts and merge."""

import pandas as pd
import pytest
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.errors import InputError
from deepautoglioma.simulate import simulate
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.model_file import load_model, save_model
from deepautoglioma.store.result_file import read_result

FILES = {
    "model.zip",
    "risk-features.tsv",
    "metrics.tsv",
    "predictions.tsv",
    "folds.tsv",
    "comparisons.tsv",
    "stability.tsv",
    "evaluate.png",
    "result.zip",
}
SETTINGS = {
    "classification": {"folds": 2, "protocol": "holdout"},
    "prognosis": {"folds": 2, "covariates": "age,sex", "grid": "encode.latent=3,5"},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory, cohort, models):
    folder = tmp_path_factory.mktemp("inputs")
    save_cohort(cohort, folder / "cohort.h5mu")
    for task, model in models.items():
        save_model(model, folder / f"{task}.zip")

    def run(task, **options):
        out = tmp_path_factory.mktemp("out")
        run_stage(
            "evaluate", {"cohort": folder / "cohort.h5mu", "model": folder / f"{task}.zip"} | options, out
        )
        return out

    return run


def parts_of(run, task, jobs, **settings):
    plans = sorted((run(task, plan=jobs, **settings) / "plans").iterdir())
    return [run(task, part=plan) / "part.zip" for plan in plans]


@pytest.fixture(scope="module")
def parts(run):
    return parts_of(run, "classification", 2, **SETTINGS["classification"])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*")}


def test_merged_parts_give_the_very_files_of_one_job(run, parts):
    merged = contents(run("classification", merge=parts[::-1]))
    assert merged == contents(run("classification", **SETTINGS["classification"]))
    assert set(merged) >= FILES | {"omics.tsv", "evaluate.pdf"}
    assert b"holdout-subset" in merged["metrics.tsv"]


def test_a_grid_search_fans_out_and_refits_the_model_with_its_choice(run):
    parts = parts_of(run, "prognosis", 50, **SETTINGS["prognosis"], compare="shuffled")
    merged = run("prognosis", merge=parts)
    assert len(parts) == 3
    assert contents(merged) == contents(run("prognosis", **SETTINGS["prognosis"], compare="shuffled"))
    chosen = pd.read_csv(merged / "grid.tsv", sep="\t").set_index("split").loc["all", "encode.latent"]
    assert load_model(merged / "model.zip").get("encode").latent == chosen
    assert f"chose encode.latent={chosen}, which the final" in read_result(merged / "result.zip")[0].methods


def test_a_search_that_changes_the_number_of_subtypes_says_which_are_drawn(run, models):
    k = len(models["prognosis"].classes)
    out = run("prognosis", folds=2, compare="shuffled", grid=f"cluster.k={k + 1}")
    assert len(load_model(out / "model.zip").classes) == k + 1
    assert f"are for the {k} of the model before" in read_result(out / "result.zip")[0].headline[-1]


def test_a_missing_or_repeated_part_is_refused(run, parts):
    with pytest.raises(InputError, match="Missing from the 2 planned parts: 1"):
        run("classification", merge=parts[1:])
    with pytest.raises(InputError, match="Part 1 was given more than once"):
        run("classification", merge=[*parts, parts[0]])


def test_a_foreign_part_is_refused(run, parts, tmp_path):
    save_cohort(simulate(seed=1).cohort, tmp_path / "other.h5mu")
    with pytest.raises(InputError, match="different runs"):
        run("classification", merge=parts, cohort=tmp_path / "other.h5mu")
    with pytest.raises(InputError, match="another model"):
        run("prognosis", merge=parts)
    with pytest.raises(InputError, match="different settings"):
        run("classification", merge=[*parts_of(run, "classification", 1, folds=0), parts[1]])
    with pytest.raises(InputError, match="--folds differs from the plan"):
        run("classification", merge=parts, folds=5)


def test_a_wrong_file_says_which_was_expected(run, parts):
    model = run("classification", folds=0) / "model.zip"
    with pytest.raises(InputError, match="a part file was expected"):
        run("classification", merge=[model])
    with pytest.raises(InputError, match="not a DeepAutoGlioma plan"):
        run("classification", part=parts[0])


@pytest.mark.parametrize("task", SETTINGS)
def test_no_folds_still_writes_every_file(task, run):
    out = run(task, folds=0)
    drawn = {"risk-features.png", "risk-features.pdf"} if task == "prognosis" else set()
    assert set(contents(out)) == FILES | drawn
    assert (out / "metrics.tsv").read_text() == "model\tsplit\tmetric\tvalue\tlow\thigh\n"
