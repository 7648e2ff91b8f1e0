import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.errors import InputError
from deepautoglioma.model import Model
from deepautoglioma.store.model_file import save_model
from pypdf import PdfReader

AWKWARD = "=<b>é $x^$"


def saved(cohort, folder, **steps):
    model = Model.start()
    for role, settings in {"prepare": {}, **steps}.items():
        model.extend(model.step_from_preset(role, **settings), cohort)
    save_model(model, folder / "model.zip")
    return folder / "model.zip"


@pytest.fixture(scope="module")
def classifier(cohort, tmp_path_factory):
    return saved(cohort, tmp_path_factory.mktemp("classifier"), classify={"method": "ridge"})


@pytest.fixture(scope="module")
def prognostic(cohort, tmp_path_factory):
    encode = {"method": "pca", "latent": 10}
    return saved(
        cohort, tmp_path_factory.mktemp("prognostic"), encode=encode, cluster={}, risk={}, classify={}
    )


@pytest.fixture(scope="module")
def new(test_data):
    return {name: test_data / f"new-{name}.tsv" for name in ("expression", "methylation", "clinical")}


@pytest.fixture
def predict(tmp_path):
    def run(model, **options):
        run_stage("predict", {"model": model} | options, tmp_path / "out")
        names = ("predictions", "explanations", "metrics")
        tables = [pd.read_table(tmp_path / "out" / f"{name}.tsv") for name in names]
        pages = PdfReader(tmp_path / "out" / "report.pdf").pages
        return *tables, [" ".join(page.extract_text().split()) for page in pages]

    return run


def page_of(pages, sample):
    (page,) = [page for page in pages if f"Sample {sample} " in page]
    return page


def test_each_patient_has_a_page_with_the_call_and_its_reasons(predict, classifier, new):
    calls, explanations, metrics, pages = predict(classifier, **new, label="subtype")
    assert metrics.set_index("metric")["value"]["accuracy"] > 0.9
    assert "of 30 samples got a call" in pages[0]
    np.testing.assert_allclose(calls.filter(like="probability_").sum(axis=1), 1, atol=1e-5)
    for call in calls.query("called == 'yes'").itertuples():
        page = page_of(pages, call.sample)
        assert f"{call.subtype} (probability" in page
        assert all(name in page for name in explanations.query("sample == @call.sample")["feature"])


def test_one_sample_gets_what_it_got_in_the_batch(predict, prognostic, new, tmp_path):
    batch, explained, *_ = predict(prognostic, expression=new["expression"])
    alone = pd.read_table(new["expression"]).iloc[:, [0, 4]].set_axis(["gene", AWKWARD], axis=1)
    alone.to_csv(tmp_path / "one.tsv", sep="\t", index=False)
    calls, explanations, metrics, pages = predict(prognostic, expression=tmp_path / "one.tsv")
    pd.testing.assert_series_equal(
        calls.iloc[0, 1:].dropna(), batch.iloc[3, 1:].dropna(), check_names=False, atol=1e-4
    )
    assert explanations["feature"].tolist() == explained.query("sample == 'N1-0004'")["feature"].tolist()
    assert calls["sample"][0] == f"'{AWKWARD}" and metrics.empty
    assert "Predicted chance of being alive" in page_of(pages, AWKWARD)


def test_survival_is_given_at_the_chosen_times_but_not_past_follow_up(predict, prognostic, new):
    calls, _, metrics, _ = predict(prognostic, **new, time="os_days", event="os_event", times="4,0.5,40")
    assert (calls["survival_0.5y"] > calls["survival_4y"]).all() and calls["survival_40y"].isna().all()
    assert calls.sort_values("risk")["survival_4y"].is_monotonic_decreasing
    assert metrics.set_index("metric")["value"]["c_index"] > 0.65


def test_a_sample_that_cannot_be_judged_gets_its_reason_and_no_prognosis(predict, prognostic, new, tmp_path):
    pd.read_table(new["methylation"]).head(9).to_csv(tmp_path / "few.tsv", sep="\t", index=False)
    calls, explanations, _, pages = predict(prognostic, methylation=tmp_path / "few.tsv")
    assert (calls["called"] == "no").all() and calls["survival_1y"].isna().all() and explanations.empty
    page = page_of(pages, "N1-0001")
    assert "No call. Too few features" in page and "alive" not in page


def test_a_sample_in_doubt_keeps_its_explanation(predict, classifier, new):
    calls, explanations, _, pages = predict(classifier, methylation=new["methylation"], threshold=1)
    doubtful = calls.query("called == 'no'")["sample"]
    assert len(doubtful) > 20 and doubtful.isin(explanations["sample"]).all()
    assert "Probability of each subtype" in page_of(pages, doubtful.iloc[0])


def test_mistakes_are_named(predict, prognostic, cohort, new, tmp_path):
    with pytest.raises(InputError, match=r"model\.zip has no classifier"):
        predict(saved(cohort, tmp_path), expression=new["expression"])
    (empty := tmp_path / "empty.tsv").touch()
    with pytest.raises(InputError, match=r"model\.zip has no classifier"):
        predict(saved(cohort, tmp_path), expression=empty)
    with pytest.raises(InputError, match="--times cannot be 'soon'"):
        predict(prognostic, expression=new["expression"], times="1,soon")


def test_predicting_loads_no_heavy_library(prognostic, new, tmp_path):
    heavy = "{'tensorflow', 'keras', 'lifelines'}"
    script = f"import sys; from deepautoglioma.cli import main; main(); print({heavy} & set(sys.modules))"
    arguments = ["predict", "--model", prognostic, "--expression", new["expression"], "--out", tmp_path]
    run = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert "got a call" in run.stdout and run.stdout.endswith("set()\n")


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    run_stage("simulate", {"like": "glioma-classes"}, folder := tmp_path_factory.mktemp("example"))
    return folder / "methylation.tsv"


def test_one_sample_with_a_ready_model_opens_with_its_call_and_the_card(predict, example):
    calls, _, _, (first, *_) = predict("glioma-classes", methylation=example)
    call = f"simulated-glioma: {calls['subtype'][0]} (probability"
    assert first.index("Files methylation.tsv") < first.index(call) < first.index("The model")


def test_one_patients_age_and_grade_raise_the_risk(predict, example, tmp_path):
    without, *_, (first, *_) = predict("glioma-survival", methylation=example)
    assert "simulated-glioma: Chance of being alive" in first and "To add age and grade" in first
    (tmp_path / "patient.csv").write_text("id,Age,Grade\nsimulated-glioma,70,WHO IV\n")
    calls, *_, (first, *_) = predict(
        "glioma-survival", methylation=example, clinical=tmp_path / "patient.csv"
    )
    assert calls["risk"][0] > without["risk"][0]
    assert "also used age 70 and grade WHO IV" in first and "To add" not in first
    assert "less sure" not in first


def test_a_childs_risk_comes_with_a_warning(predict, example, tmp_path):
    (table := tmp_path / "child.csv").write_text("id,age,grade\nsimulated-glioma,8,WHO grade 2\n")
    *_, (first, *_) = predict("glioma-survival", methylation=example, clinical=table)
    assert "used age 8 and WHO grade 2." in first and "Few training patients had age under" in first


def test_a_clinical_table_that_the_model_does_not_read_is_not_ignored_in_silence(predict, example, tmp_path):
    (table := tmp_path / "patient.csv").write_text("id,age\nsimulated-glioma,61\n")
    *_, (first, *_) = predict("glioma-classes", methylation=example, clinical=table)
    assert "The clinical table does not affect the result" in first


def test_samples_share_pages_and_no_probability_is_printed_as_certain(predict, classifier, new, tmp_path):
    *_, pages = predict(classifier, **new)
    assert sum("Probability of each subtype" in page for page in pages) <= 16
    printed = pd.read_table(tmp_path / "out" / "summary.tsv")["Probability"].dropna()
    assert ">99%" in set(printed) and printed.str.fullmatch(r">?\d\d%").all()
