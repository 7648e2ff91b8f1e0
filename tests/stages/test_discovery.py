"""`run discovery`, and looking inside known classes, as users run them on the simulated test data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Cluster, Encode, InputError, Model, Prepare, Risk, Survival, save_model
from deepautoglioma.biology import within
from deepautoglioma.cli.runner import run_stage, run_workflow
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.result_file import read_result
from lifelines.statistics import multivariate_logrank_test
from pypdf import PdfReader
from sklearn.metrics import adjusted_rand_score


@pytest.fixture(scope="module")
def clinical(test_data):
    return pd.read_table(test_data / "clinical.tsv", index_col=0)


def report(folder):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(folder / "report.pdf").pages).split())


def test_omics_alone_give_subtypes_and_a_model_that_calls(test_data, clinical, tmp_path):
    run_workflow("discovery", {"expression": test_data / "expression.tsv"}, tmp_path / "run")
    found = pd.read_table(tmp_path / "run/subtypes.tsv")
    assert list(found) == ["sample", "subtype"]
    assert adjusted_rand_score(clinical["subtype"][found["sample"]], found["subtype"]) > 0.9
    assert "The result The patients fall into groups" in report(tmp_path / "run")
    new = {"model": tmp_path / "run/model.zip", "expression": test_data / "new-expression.tsv"}
    run_stage("predict", new, tmp_path / "new")
    assert (pd.read_table(tmp_path / "new/predictions.tsv")["called"] == "yes").mean() > 0.8
    assert "to find subtypes without outcomes" in report(tmp_path / "new")


def test_clinical_columns_are_compared_and_lose_no_patient(test_data, clinical, tmp_path):
    clinical = clinical.assign(os_days=clinical["os_days"].mask(np.arange(len(clinical)) < 9))
    clinical.iloc[:-3].to_csv(tmp_path / "clinical.tsv", sep="\t")
    files = {"expression": test_data / "expression.tsv", "clinical": tmp_path / "clinical.tsv"}
    columns = {"time": "os_days", "event": "os_event", "label": "subtype", "within": "subtype"}
    run_workflow("discovery", files | columns, out := tmp_path / "run")
    found = pd.read_table(out / "subtypes.tsv", index_col=0)["subtype"]
    assert len(found) == len(pd.read_table(files["expression"], index_col=0).columns)
    compared = set(pd.read_table(out / "stages/discover/covariates.tsv")["covariate"])
    assert {"age", "subtype"} <= compared and "os_days" not in compared
    text = report(out)
    assert text.index("The subtypes merely repeat 'subtype'") < text.index("Table 1.")
    assert "look inside its classes (name it in --within)" in text
    followed = clinical.iloc[:-3].join(found.rename("found"), how="inner").dropna(subset="os_days")
    p = multivariate_logrank_test(followed["os_days"], followed["found"], followed["os_event"]).p_value
    assert f"log-rank p {f'= {p:.2g}' if p >= 1e-4 else '< 0.0001'}; {len(followed)} patients" in text
    verdicts = pd.read_table(out / "stages/within/within.tsv")["verdict"]
    assert len(verdicts) == 3 and verdicts.str.startswith("no groups").all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"within": "age"}, "measurements"),
        ({"label": "kind"}, "no column 'kind'"),
        ({"classes": "A"}, "keep"),
    ],
)
def test_mistakes_stop_the_run_early(test_data, tmp_path, options, message):
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")}
    with pytest.raises(InputError, match=message):
        run_workflow("discovery", files | options, tmp_path)


@pytest.fixture(scope="module")
def prognosis(cohort):
    """In "linked", survival follows the omics. In "shuffled" it does not, and "rare" has few patients."""
    classes = np.where(np.arange(len(cohort)) < 8, "rare", "linked").astype(object)
    classes[-40:] = "shuffled"
    samples = cohort.samples.copy()
    outcomes = samples[["time", "event"]].to_numpy()
    outcomes[-40:] = np.random.default_rng(0).permutation(outcomes[-40:])
    samples[["time", "event"]] = outcomes
    cohort = replace(cohort, samples=samples, clinical=cohort.clinical.assign(known=classes), run="simulated")
    steps = [Prepare(), Encode(method="pca", latent=4), Survival(), Cluster(), Risk()]
    return cohort, Model(steps).fit(cohort)


def test_each_class_gets_its_verdict(prognosis, tmp_path):
    files = {"cohort": tmp_path / "cohort.h5mu", "model": tmp_path / "model.zip"}
    save_cohort(prognosis[0], files["cohort"])
    save_model(prognosis[1], files["model"])
    run_stage("within", files | {"within": "known", "folds": 4, "covariates": "sex,known"}, tmp_path / "out")
    table = pd.read_table(tmp_path / "out/within.tsv", index_col=0)
    assert table["verdict"]["linked"].startswith("a risk score predicts survival")
    assert table["verdict"]["shuffled"].startswith("no clearly useful risk score")
    assert table["verdict"]["rare"].startswith("too few deaths")
    assert table["gain"]["linked"] > 0 and table["risk_fdr"]["linked"] > table["risk_p"]["linked"]
    assert len(read_result(tmp_path / "out/result.zip")[0].headline) == 3
    run_stage("within", files, tmp_path / "unasked")
    assert not read_result(tmp_path / "unasked/result.zip")[0].headline


def test_a_verdict_gives_the_omics_no_credit_for_a_clinical_feature(prognosis, tmp_path):
    cohort, model = prognosis
    cohort = replace(
        cohort, clinical=cohort.clinical.assign(fitness=cohort.samples["time"].rank().astype(str))
    )
    model = model.edit("risk", clinical_features=["fitness"]).edit("cluster", adjust_for=["known"])
    files = {"cohort": tmp_path / "cohort.h5mu", "model": tmp_path / "model.zip"}
    save_cohort(cohort, files["cohort"])
    save_model(model.fit(cohort), files["model"])
    run_stage("within", files | {"within": "known", "folds": 4}, tmp_path / "out")
    table = pd.read_table(tmp_path / "out/within.tsv", index_col=0)
    assert table["verdict"]["shuffled"].startswith("no clearly useful risk score")
    assert "does not clearly add to the covariates" in table["verdict"]["linked"]


def test_a_class_is_fitted_on_its_own_training_patients_alone(prognosis, monkeypatch):
    cohort, model = prognosis
    fits, fit = [], Model.fit_transform

    def spy(self, cohort, rows, *arguments, **options):
        fits.append(rows)
        return fit(self, cohort, rows, *arguments, **options)

    monkeypatch.setattr(Model, "fit_transform", spy)
    classes = cohort.clinical["known"].where(lambda known: known == "shuffled")
    within.survival_within(model, cohort, classes, cohort.clinical[[]], folds=2, repeats=1)
    first, second = (rows[cohort.complete[rows]] for rows in fits)
    assert classes.iloc[np.concatenate(fits)].notna().all() and not set(first) & set(second)
