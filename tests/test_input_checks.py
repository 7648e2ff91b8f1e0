"""A workflow refuses each mistake as early as it can be known, in words that say how to mend it."""

import pandas as pd
import pytest
from deepautoglioma.cli import runner, workflows
from deepautoglioma.errors import InputError

SURVIVAL = {"time": "os_days", "event": "os_event"}
OUTCOMES = {"classification": {"label": "subtype"}, "prognosis": SURVIVAL, "discovery": {}}
RELEASED = "tests/released/0.2.0"


class TrainingBeganError(Exception):
    pass


@pytest.fixture(scope="module")
def files(test_data, tmp_path_factory):
    """The example's files, a clinical table with further columns, and files that are easily mistaken."""
    folder = tmp_path_factory.mktemp("inputs")
    clinical = pd.read_csv(test_data / "clinical.tsv", sep="\t")
    first = pd.Series(range(len(clinical)))
    more = clinical.assign(
        Censor=clinical["os_event"],
        status=clinical["os_event"] + 1,
        with_rare=clinical["subtype"].mask(first < 3, "Type R"),
        four=(first < 4).map({True: "yes", False: "no"}),
        five_deaths=(first < 5).astype(int),
        constant="x",
    )
    more.to_csv(folder / "clinical.tsv", sep="\t", index=False)
    clinical[["patient", "subtype", "sex"]].to_csv(folder / "words.tsv", sep="\t", index=False)
    counts = pd.read_csv(test_data / "expression.tsv", sep="\t", index_col=0).fillna(0).round().astype(int)
    counts.to_csv(folder / "counts.tsv", sep="\t")
    counts.iloc[:, :1].set_axis(["TCGA-AA-0001-02A"], axis=1).to_csv(folder / "recurrent.tsv", sep="\t")
    (folder / "entrez.gmt").write_text("".join(f"S{n}\t\t{n}1\t{n}2\t{n}3\n" for n in range(1, 9)))
    (folder / "other-array.tsv").write_text("probe\tgene\ncg99999998\tA\ncg99999999\tB\n")
    (folder / "report.pdf").write_bytes(b"%PDF-1.4\n1 0 obj\n")
    released = test_data.parent / RELEASED
    return {path.name: path for place in (released, test_data, folder) for path in place.iterdir()}


@pytest.fixture
def run(files, tmp_path, monkeypatch):
    """Runs a workflow as far as the stage after `prepare`."""
    execute = workflows.execute

    def only_prepare(name, *arguments):
        if name != "prepare":
            raise TrainingBeganError
        return execute(name, *arguments)

    def run(workflow, **options):
        options = {
            "expression": "expression.tsv",
            "clinical": "clinical.tsv",
            **OUTCOMES[workflow],
            **options,
        }
        runner.run_workflow(workflow, {name: files.get(v, v) for name, v in options.items()}, tmp_path)

    monkeypatch.setattr(workflows, "execute", only_prepare)
    monkeypatch.setattr("deepautoglioma.stages.quality.quality_pictures", lambda *_: [])
    return run


@pytest.mark.parametrize(
    ("workflow", "options", "message"),
    [
        ("prognosis", {"covariates": "age,grde"}, "clinical.tsv: .* no column 'grde'. Did you mean 'grade'"),
        ("prognosis", {"adjust_for": "sx"}, "Did you mean 'sex'"),
        ("classification", {"clinical_features": "agee"}, "Did you mean 'age'"),
        ("discovery", {"within": "subtyp"}, "Did you mean 'subtype'"),
        ("discovery", {"within": "subtype", "clinical": ""}, "table is missing.*--clinical"),
        (
            "classification",
            {"classes": "Type A,Typ B"},
            "no row has the value 'Typ B'. Did you mean 'Type B'",
        ),
        ("classification", {"keep": "sex=femal"}, "Did you mean 'female'"),
        ("prognosis", {"event": "Censor"}, "coded either way.*Set --event-value"),
        ("prognosis", {"event": "status"}, "Set --event-value.*'1', '2'"),
        ("prognosis", {"k": 1}, "Set --k to 2"),
        ("prognosis", {"folds": 1}, "Set --folds to 2"),
        ("prognosis", {"times": "1,soon"}, "--times cannot be 'soon'"),
        ("prognosis", {"folds": 0, "repeats": 3}, "--repeats is for the evaluation"),
        ("prognosis", {"folds": 0, "covariates": "age"}, "--covariates is for the evaluation"),
        ("prognosis", {"preset": "paper-lgg"}, "Choose from: 'default', 'paper-prognosis'"),
        ("classification", {"preset": "paper-prognosis"}, "--preset cannot be"),
        ("classification", {"gene_sets": "clinical.tsv"}, "clinical.tsv: .*not gene sets"),
        ("classification", {"gene_sets": "counts.tsv"}, "counts.tsv: .*not gene sets"),
        ("classification", {"gene_sets": "cohort.h5mu"}, "this is a cohort"),
        ("classification", {"annotation": "clinical.tsv"}, "not probes and genes"),
        ("classification", {"clinical": "report.pdf"}, "this is a PDF"),
        ("classification", {"clinical": "classification.zip"}, "this is a model"),
        ("classification", {"clinical": "expression.tsv"}, "only numbers.*--clinical"),
    ],
    ids=str,
)
def test_refused_before_any_matrix_is_read(run, monkeypatch, workflow, options, message):
    monkeypatch.delattr("deepautoglioma.io.cohort.assemble.read_columns")
    with pytest.raises(InputError, match=message):
        run(workflow, **options)


@pytest.mark.parametrize(
    ("workflow", "options", "message"),
    [
        ("classification", {"label": "with_rare"}, "'Type R' has 3.*--classes.*: Type A,Type B,Type C$"),
        ("discovery", {"expression": "recurrent.tsv"}, "set --tissue to recurrent"),
        ("prognosis", {"covariates": "patient"}, "clinical.tsv, column 'patient'"),
        ("prognosis", {"adjust_for": "constant"}, "empty or constant"),
        ("classification", {"clinical_features": "subtype"}, "what the model predicts"),
        ("classification", {"clinical_features": "four"}, "once a fold is held out.*'four'"),
        ("prognosis", {"event": "five_deaths"}, "once a fold is held out.*only 4 deaths"),
        ("discovery", {"gene_sets": "entrez.gmt"}, "entrez.gmt names none of the cohort's genes"),
        ("discovery", {"gene_sets": "words.tsv"}, "words.tsv names none of the cohort's genes"),
        (
            "discovery",
            {"expression": "", "methylation": "methylation.tsv", "gene_sets": "gene-sets.gmt"},
            "only CpGs.*--annotation",
        ),
        (
            "discovery",
            {"methylation": "methylation.tsv", "annotation": "other-array.tsv"},
            "none of the cohort's CpGs",
        ),
    ],
    ids=str,
)
def test_refused_before_training(run, workflow, options, message):
    with pytest.raises(InputError, match=message):
        run(workflow, **options)


def test_the_remedies_work(run):
    with pytest.raises(TrainingBeganError):
        run(
            "classification",
            label="with_rare",
            classes="Type A,Type B,Type C",
            event="status",
            time="os_days",
            event_value="2",
        )


def test_files_that_were_checked_are_not_parsed_again(files, tmp_path, monkeypatch):
    given = {"methylation": "methylation.tsv", "annotation": "annotation.tsv", "gene_sets": "gene-sets.gmt"}
    execute = workflows.execute

    def without_readers(*arguments):
        monkeypatch.setattr("deepautoglioma.io.omics.annotation._read_links", None)
        monkeypatch.setattr("deepautoglioma.io.omics.gene_sets._read", None)
        return execute(*arguments)

    monkeypatch.setattr(workflows, "execute", without_readers)
    runner.run_workflow("discovery", {name: files[file] for name, file in given.items()}, tmp_path)
    assert len(pd.read_csv(tmp_path / "stages/enrich/pathways.tsv", sep="\t"))
