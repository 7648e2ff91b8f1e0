"""The shipped model files: their cards, their size and privacy, and the files that users bring to them."""

import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import cli, load_model, read_tables
from deepautoglioma.ready import FOLDER, READY_MODELS
from deepautoglioma.stages.example_sample import SAMPLE, example_sample
from pypdf import PdfReader
from safetensors.numpy import load

from dev.layout import ROOT
from dev.ready_models.cards import markdown, with_card
from dev.ready_models.training import WHO_2021


@pytest.fixture(scope="module")
def models():
    return {name: load_model(name) for name in READY_MODELS}


def test_the_two_files_are_small():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 10_000_000


def test_the_classes_have_the_names_of_who_2021(models):
    assert models["glioma-classes"].classes == sorted(WHO_2021.values())


@pytest.mark.parametrize("name", READY_MODELS)
def test_the_file_the_recipe_and_the_docs_have_one_card(models, name):
    card = models[name].card
    assert with_card(models[name], card["held_out"]) == card, "run `make ready-models`"
    assert markdown(name, card) in (ROOT / "docs/ready-models.md").read_text()


@pytest.mark.parametrize("name", READY_MODELS)
def test_a_file_has_no_patients_id_and_no_row_for_each_patient(models, name):
    with ZipFile(FOLDER / f"{name}.zip") as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    assert not any(re.search(rb"TCGA-\w\w-\w{4}|GSM\d{5}|/tmp/", content) for content in members.values())
    population = models[name].card["population"]
    sizes = {size for array in load(members["arrays.safetensors"]).values() for size in array.shape}
    assert not sizes & {population["patients"], *population["omics"].values()}


@pytest.mark.parametrize("name", READY_MODELS)
def test_an_epic_v2_file_is_called_and_the_card_is_on_the_first_page(models, name, tmp_path):
    rng, (subtype, omics) = np.random.default_rng(0), example_sample(models[name], 1)
    own = omics["methylation"][SAMPLE].sample(frac=0.85, random_state=0)
    others = pd.Series(rng.beta(0.5, 0.5, 20_000), [f"cg9{number:07}" for number in range(20_000)])
    betas = pd.concat([own.add_suffix("_TC21"), own[:30].add_suffix("_TC22"), others.add_suffix("_BC11")])
    betas.mask(rng.random(len(betas)) < 0.02).sort_index().rename("tumour").to_csv(tmp_path / "epic.csv")
    out = tmp_path / "out"
    arguments = ["--model", name, "--methylation", str(tmp_path / "epic.csv"), "--out", str(out)]
    assert cli.main(["predict", *arguments]) == 0
    call = pd.read_csv(out / "predictions.tsv", sep="\t").iloc[0]
    assert (call["called"], call["subtype"]) == ("yes", subtype)
    assert call["coverage_methylation"] == pytest.approx(0.83, abs=0.02)
    first_page = " ".join(PdfReader(out / "report.pdf").pages[0].extract_text().split())
    assert all(f"{topic}: " in first_page for topic in models[name].card["about"])


def test_one_samples_z_scores_get_no_call_even_if_they_follow_the_mean_profile_by_chance(models):
    model = models["glioma-classes"]
    own, learnt = example_sample(model, 0)[1]["expression"][SAMPLE], model.get("prepare").omics_["expression"]
    mean, spread = (pd.Series(learnt[part], learnt["features"])[own.index] for part in ("mean", "spread"))
    z_scores = (own - mean) / spread + 0.3 * (mean - mean.mean()) / mean.std()
    forms = {"z-scores": z_scores, "faint, as on an old array": z_scores + 8, "log CPM": own - own.median()}
    table = model.predict(read_tables(expression=pd.DataFrame(forms).T, training=False)).table
    assert table["sample"][table["reason"].str.contains("z-scores")].tolist() == ["z-scores"]


def risks(model, clinical):
    """One simulated tumour's risk with each row of a clinical table."""
    table = pd.DataFrame(clinical).rename(index="P{}".format).rename_axis("sample")
    betas = example_sample(model, 0)[1]["methylation"].T.loc[[SAMPLE] * len(table)].set_axis(table.index)
    cohort = read_tables(methylation=betas, clinical=table, training=False)
    return model.predict(cohort).table.set_index("sample")["risk"][table.index].to_numpy()


def test_a_grade_is_read_however_it_is_written(models):
    spellings = ["{n}", "{n}.0", "G{n}", "{r}", "Grade {r}", "WHO grade {n}", "WHO {r}", "CNS WHO grade {n}"]
    grades = [text.format(n=n, r=r) for n, r in ((2, "II"), (3, "III"), (4, "IV")) for text in spellings]
    by_grade = risks(models["glioma-survival"], {"grade": grades}).reshape(3, -1)
    assert np.ptp(by_grade, axis=1).max() < 1e-4
    assert (np.diff(by_grade[:, 0]) > 0.1).all()


@pytest.mark.parametrize(
    ("age", "grade"),
    [
        ("Age", "Grade"),
        ("Age (y)", "Tumor grade"),
        ("Age at diagnosis (years)", "WHO grade"),
        ("age_at_initial_pathologic_diagnosis", "neoplasm_histologic_grade"),
    ],
)
def test_age_and_grade_are_found_under_their_usual_headers(models, age, grade):
    young, older, higher = risks(models["glioma-survival"], {age: [30, 70, 30], grade: ["II", "II", "IV"]})
    assert young + 0.5 < min(older, higher)


def test_another_kind_of_age_is_not_taken_for_age(models):
    assert np.ptp(risks(models["glioma-survival"], {"age at death": [30, 70]})) < 1e-4
