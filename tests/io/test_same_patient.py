"""One tumour under two ids, and two files of one patient."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.io.text.sample_ids import name_from_file
from deepautoglioma.stages import prepare


@pytest.fixture(scope="module")
def tables(test_data):
    """P0001 is also X1 in expression and X2 in methylation, and X3 is known to be X2's patient."""
    clinical = pd.read_table(test_data / "clinical.tsv", index_col=0).rename_axis("sample")
    omics = {
        name: pd.read_table(test_data / f"{name}.tsv", index_col=0) for name in ("expression", "methylation")
    }
    for name, copy in zip(omics, ("X1", "X2"), strict=True):
        new = pd.read_table(test_data / f"new-{name}.tsv", index_col=0).iloc[:, :3]
        omics[name][["X1", "X2", "X3"]] = new
        omics[name][copy] = omics[name]["P0001"] * np.random.default_rng(0).uniform(0.98, 1, len(new))
    for copy in ("X1", "X2", "X3"):
        clinical.loc[copy] = clinical.loc["P0001"]
    clinical["person"] = [*clinical.index[:-1], "X2"]
    return omics | {"clinical": clinical}


def as_files(tables):
    return {name: table.to_csv() for name, table in tables.items()} | {
        "label": "subtype",
        "patient": "person",
    }


@pytest.mark.parametrize("training", [True, False])
def test_a_copy_in_either_omic_joins_the_patients(read, tables, training):
    reading = read(training, **as_files(tables))
    patients = reading.cohort.samples["patient"]
    assert list(patients.index[patients == "P0001"]) == ["P0001", "X1", "X2", "X3"]
    assert patients.nunique() == 120
    account = reading.samples.set_index("sample")
    assert account["patient"].to_dict() == patients.to_dict()
    assert account["near_identical_to"].dropna().to_dict() == {
        "P0001": "X1, X2",
        "X1": "P0001, X2",
        "X2": "P0001, X1",
    }
    (warning,) = reading.remarks.warnings
    assert "P0001 = X1 = X2" in warning


def test_the_report_counts_patients_and_tells_of_conflicting_labels(resolved, tables, test_data, tmp_path):
    clinical = tables["clinical"].copy()
    clinical.loc["X1", "subtype"] = "Type A" if clinical.loc["X1", "subtype"] != "Type A" else "Type B"
    normal = (
        pd.read_table(test_data / "normal-expression.tsv", index_col=0).iloc[:, :1].set_axis(["X3"], axis=1)
    )
    given = resolved(**as_files(tables | {"clinical": clinical}), control_expression=normal.to_csv())
    result = prepare.run(given, tmp_path)
    assert result.summary[0].startswith("The cohort has 120 patients (123 samples), of whom 114")
    assert any("different subtypes" in line and "X1" in line for line in result.headline)
    assert result.tables["near_identical"].frame.to_numpy().tolist() == [["P0001", "X1, X2"]]
    assert result.tables["samples"].frame.dropna(subset="control")["patient"].tolist() == ["P0001"]


@pytest.mark.parametrize("step", [1, -1])
def test_one_of_two_files_that_a_sample_sheet_names_alike_is_used(read, upload, step):
    sheet = "File Name\tSample ID\naa.txt\tTCGA-AB-0001-01A\nbb.txt\tTCGA-AB-0001-01A\n"
    files = [upload("cg00000001\t0.5\n", "aa.txt"), upload("cg00000001\t0.25\n", "bb.txt")]
    reading = read(methylation=files[::step], sample_sheet=sheet)
    assert reading.cohort.omics["methylation"].values.tolist() == [[0.5]]
    assert reading.samples["reason"].tolist() == ["has methylation", "a replicate of aa"]


@pytest.mark.parametrize(
    ("names", "headers"),
    [
        (("smith_rna.tsv", "smith_meth.tsv"), ("TPM", "beta")),
        (("expression-smith.txt", "smith.450k.betas.txt"), ("expression", "methylation")),
        (("one.tsv", "two.tsv"), ("smith RNA-seq", "smith")),
    ],
)
def test_files_named_after_a_patient_and_an_omic_are_one_patient(read, upload, names, headers):
    expression = [upload(f"gene\t{headers[0]}\nTP53\t5\n", names[0])]
    methylation = [upload(f"probe\t{headers[1]}\ncg00000001\t0.5\n", names[1])]
    cohort = read(expression=expression, methylation=methylation).cohort
    assert list(cohort.samples.index) == ["smith"] and cohort.complete.all()
    labelled = read(expression=expression, clinical="id\ty\nsmith\tA\njones\tB\n", label="y").cohort
    assert labelled.samples["label"].to_dict() == {"smith": "A"}


def test_two_omics_with_no_id_in_common_get_a_message(read):
    reading = read(
        expression="gene\tsmith_rna\nTP53\t5\n", methylation="probe\tjones_meth\ncg00000001\t0.5\n"
    )
    assert list(reading.cohort.samples.index) == ["jones_meth", "smith_rna"]
    assert "omics the same id" in reading.remarks.warnings[0]


def test_what_counting_programs_add_to_a_name_is_dropped():
    endings = [".ReadsPerGene.out.tab", "ReadsPerGene.out.tab", "_abundance.tsv", ".genes.results.gz", ".gct"]
    endings += ["/quant.sf", "/abundance.tsv", "/genes.fpkm_tracking", "/ReadsPerGene.out.tab"]
    assert {name_from_file(f"run/N1-0001{ending}") for ending in endings} == {"N1-0001"}
