"""Files know their run: stages and reports refuse a mixture, and accept whatever belongs together."""

import shutil

import pytest
from deepautoglioma import InputError, Model, Pair, Prepare, promoter_links
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.origin import lineage_of
from deepautoglioma.store.result_file import read_result
from pypdf import PdfReader

OUTCOMES = {"label": "subtype", "time": "os_days", "event": "os_event"}
FILES = {"cohort": "cohort.h5mu", "model": "model.zip"}


@pytest.fixture(scope="module")
def runs(tmp_path_factory, test_data):
    """A folder for each stage run, with each table also copied as Galaxy holds it: apart from its result."""
    top = tmp_path_factory.mktemp("runs")
    tables = {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")}
    new = {"expression": test_data / "new-expression.tsv"}

    def extend(name, after, cohort="prepare", **options):
        files = {"cohort": top / cohort / "cohort.h5mu", "model": top / after / "model.zip"}
        run_stage(name.split("-")[0], files | options, top / name)

    def apart(stage, table):
        return shutil.copy(top / stage / table, top / f"{stage}.dat")

    run_stage("prepare", tables | OUTCOMES, top / "prepare")
    run_stage("prepare", tables | {"label": "grade"}, top / "prepare-grade")
    run_stage("prepare", tables | OUTCOMES | {"seed": 1}, top / "prepare-seed")
    extend("differential", "prepare")
    extend("differential-grade", "prepare-grade", "prepare-grade")
    extend("classify", "differential", method="svm")
    extend("classify-ridge", "differential", method="ridge")
    extend("classify-unscreened", "prepare", method="svm")
    quick = {"folds": 2, "compare": "single-omics"}
    extend("evaluate", "classify", **quick)
    extend("evaluate-grid", "classify", **quick, grid="classify.top_features=7")
    run_stage("predict", new | {"model": top / "evaluate/model.zip"}, top / "predict")
    run_stage("predict", new | {"model": top / "evaluate-grid/model.zip"}, top / "predict-grid")
    run_stage("enrich", {"genes": top / "differential-grade/genes.tsv"}, top / "enrich-grade")
    run_stage("enrich", {"genes": apart("differential", "genes.tsv")}, top / "enrich-apart")
    folds = {"predictions": apart("evaluate", "folds.tsv"), "cohort": top / "prepare/cohort.h5mu"}
    run_stage("covariates", folds, top / "covariates-apart")
    return top


@pytest.fixture
def report(runs, tmp_path):
    def text(names):
        run_stage("report", {"results": [runs / name / "result.zip" for name in names.split()]}, tmp_path)
        pages = PdfReader(tmp_path / "report.pdf").pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    return text


@pytest.mark.parametrize(
    "stage", ["survival", "pair", "encode", "cluster", "classify", "evaluate", "drivers"]
)
@pytest.mark.parametrize(("model", "why"), [("prepare", "outcomes differ"), ("classify", "Type A.*G2")])
def test_a_cohort_of_grade_is_refused_with_a_model_of_subtype(runs, stage, model, why, tmp_path):
    files = {"cohort": runs / "prepare-grade/cohort.h5mu", "model": runs / model / "model.zip"}
    with pytest.raises(InputError, match=f"cohort.h5mu and .*model.zip come from different runs.*{why}"):
        run_stage(stage, files, tmp_path)


@pytest.mark.parametrize(
    "names",
    [
        "prepare differential classify evaluate predict enrich-apart covariates-apart",
        "predict-grid classify evaluate-grid",
        "prepare-grade enrich-grade",
    ],
)
def test_results_of_one_model_make_a_report(report, names):
    assert "another cohort or model" not in report(names)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("prepare-grade evaluate", r"\(prepare\) and .*\(evaluate\) come from different runs"),
        ("evaluate enrich-grade", "different runs"),
        ("prepare-grade covariates-apart", "different runs"),
        ("prepare classify-ridge evaluate", r"\(classify\) and .*\(evaluate\).* settings of classify"),
        ("prepare-seed evaluate", "settings or seed of prepare"),
        ("differential classify-unscreened", "through differential where the other went through classify"),
        ("evaluate predict-grid", "different models"),
        ("classify-ridge evaluate-grid", "different models"),
        ("evaluate-grid covariates-apart", "did not start from the folds"),
    ],
)
def test_results_of_two_runs_or_models_are_refused(report, names, message):
    with pytest.raises(InputError, match=message):
        report(names)


def test_a_list_of_genes_from_elsewhere_is_pointed_out(report):
    assert "another cohort or model" in report("differential-grade enrich-apart")


def test_folds_are_refused_with_another_runs_cohort(runs, tmp_path):
    files = {"predictions": runs / "evaluate/folds.tsv", "cohort": runs / "prepare-grade/cohort.h5mu"}
    with pytest.raises(InputError, match=r"folds\.tsv and .* different runs"):
        run_stage("covariates", files, tmp_path)


def test_an_origin_does_not_depend_on_paths(runs, tmp_path):
    copies = {name: shutil.copy(runs / "prepare" / f, tmp_path) for name, f in FILES.items()}
    run_stage("differential", copies, tmp_path / "out")
    origin = read_result(tmp_path / "out/result.zip")[0].origin
    assert origin.run and origin == read_result(runs / "differential/result.zip")[0].origin


def test_another_annotation_is_another_model(simulation, cohort):
    whole, again, half = (
        lineage_of(Model([Prepare(), Pair(links=promoter_links(simulation.annotation[::step], cohort))]))
        for step in (1, 1, 2)
    )
    assert whole == again and whole[0] == half[0] and whole[1] != half[1]
