"""Every kind of report, made from simulated data without a network, and read as its user would."""

import re
from pathlib import Path

import pandas as pd
import pytest
from deepautoglioma.cli.galaxy_job import form_labels
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.option_names import labelled
from pypdf import PdfReader

SURVIVAL = {"time": "os_days", "event": "os_event"}
INTERNAL = (
    r"\b[A-Za-z0-9]+_\w+",  # column keys and settings
    r"(?<![\w-])--[a-z][\w-]*",  # flags
    r"\b(pipeline|cv|fdr|auc|mcc|nan|majority|no-network|ridge-cox|pca|icluster)\b",
    r"\bc index\b|\bgiven-(only|all)|steps: \w+|\b(prepare|recognise), (batches|controls|encode)",
)
USERS_OWN = ("os_days", "os_event", "SIMULATED_")
KINDS = ("classification", "prognosis", "discovery", "calls", "survival-calls", "0.2.0")


@pytest.fixture(scope="module")
@labelled(form_labels(Path(__file__).parents[2] / "tools", "prognosis"))
def reports(test_data, tmp_path_factory):
    """A folder for each kind, with its report, its summary and its stages' files, worded as in Galaxy."""
    top = tmp_path_factory.mktemp("reports")
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
    new = {name: test_data / f"new-{name}.tsv" for name in files}
    sets = {"gene_sets": test_data / "gene-sets.gmt"}
    encode = {"method": "pca", "latent": 6}

    def chain(kind, reading, **stages):
        run_stage("prepare", files | reading, top / kind / "prepare")
        given = {"cohort": top / kind / "prepare/cohort.h5mu", "model": top / kind / "prepare/model.zip"}
        for stage, options in stages.items():
            out = top / kind / stage
            run_stage(
                stage,
                given | options if stage != "covariates" else {"cohort": given["cohort"]} | options,
                out,
            )
            given["model"] = next(out.glob("model.zip"), given["model"])
        run_stage("report", {"results": sorted((top / kind).glob("*/result.zip"))}, top / kind)
        return given["model"]

    classifier = chain(
        "classification",
        {"label": "subtype", "batch": "batch", "omic": [f"protein={test_data / 'protein.tsv'}"], **SURVIVAL},
        differential={},
        survival={},
        encode=encode,
        classify={"method": "ridge"},
        evaluate={"folds": 2, "protocol": "holdout"},
        enrich=sets | {"genes": top / "classification/differential/genes.tsv"},
    )
    prognostic = chain(
        "prognosis",
        SURVIVAL | {"keep": "grade=G2,G3,G4"},
        pair={"annotation": test_data / "annotation.tsv"},
        encode=encode,
        survival={},
        cluster={"k": 2, "clinical_features": "age"},
        classify={},
        evaluate={"folds": 2, "compare": "shuffled", "covariates": "age,grade"},
        covariates={"predictions": top / "prognosis/evaluate/folds.tsv", "covariates": "age,grade"},
        within={"within": "sex", "folds": 2},
        drivers={},
    )
    chain("discovery", {"methylation": None}, discover={"k": 3})
    run_stage("predict", new | {"model": classifier, "label": "subtype"}, top / "calls")
    run_stage("predict", new | SURVIVAL | {"model": prognostic}, top / "survival-calls")
    released = Path(__file__).parents[1] / "released/0.2.0/results"
    run_stage("report", {"results": [released / "prepare.zip", released / "evaluate.zip"]}, top / "0.2.0")
    return top


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages]


@pytest.mark.parametrize("kind", KINDS)
def test_no_internal_name_reaches_the_reader(reports, kind):
    texts = {
        str(pdf.relative_to(reports)): " ".join(pages_of(pdf)).partition(" References 1. ")[0]
        for pdf in (reports / kind).rglob("*.pdf")
    }
    texts |= {name: (reports / kind / name).read_text() for name in ("summary.md", "summary.tsv")}
    found = {
        (name, word[0]) for name, text in texts.items() for word in re.finditer("|".join(INTERNAL), text)
    }
    assert not {(name, word) for name, word in found if not word.startswith(USERS_OWN)}


@pytest.mark.parametrize(
    ("kind", "title", "study"),
    [
        ("classification", "Classification of subtype", "protein.tsv (protein); clinical.tsv (clinical)"),
        ("prognosis", "Prognosis: os_days and os_event", "only samples with grade=G2,G3,G4"),
        ("discovery", "Subtypes discovered in the omics", "expression.tsv (expression)"),
        ("calls", "Predictions by model.zip", "new-methylation.tsv (methylation)"),
    ],
)
def test_the_first_page_and_the_summary_say_what_was_studied(reports, kind, title, study):
    for text in (pages_of(reports / kind / "report.pdf")[0], (reports / kind / "summary.md").read_text()):
        assert title in text and study in text and re.search(r"Date\W+20\d\d-\d\d-\d\d", text)


@pytest.mark.parametrize(("kind", "metric"), [("classification", "accuracy"), ("prognosis", "c_index")])
def test_the_summary_has_the_scores_and_the_figure_of_the_evaluation(reports, kind, metric):
    folder = reports / kind
    metrics = pd.read_table(folder / "evaluate/metrics.tsv").set_index(["model", "split", "metric"])
    score = "{:.3f} ({:.3f} to {:.3f})".format(*metrics.loc["pipeline", "cv", metric])
    table = pd.read_table(folder / "summary.tsv", index_col="Model")
    assert score in table.loc["your model"].tolist() and table.notna().all(axis=None)
    assert score in pages_of(folder / "report.pdf")[0] and score in (folder / "summary.md").read_text()
    assert (folder / "figure.png").read_bytes() == (folder / "evaluate/evaluate.png").read_bytes()


def test_the_summary_of_predictions_has_a_row_for_each_sample(reports):
    summary, calls = (pd.read_table(reports / "calls" / name) for name in ("summary.tsv", "predictions.tsv"))
    assert summary["Sample"].equals(calls["sample"]) and summary["Subtype"].equals(calls["subtype"])


def test_the_cohort_is_counted_as_the_later_pages_count_it(reports):
    text = " ".join(pages_of(reports / "prognosis/report.pdf"))
    everyone, complete = re.search(r"cohort has (\d+) patients, of whom (\d+) have", text).groups()
    assert int(everyone) > int(complete) and f"In {complete} held-out patients" in text
    died = re.search(rf"Of the {complete}, (\d+) died", text)[1]
    assert (
        f"the {complete} patients with known survival, expression and methylation, of whom {died} died"
        in text
    )


def test_batches_that_the_omics_share_are_compared_once(reports):
    assert pd.read_table(reports / "classification/prepare/subtypes-by-batch.tsv")["batch"].is_unique
