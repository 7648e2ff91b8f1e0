import numpy as np
import pandas as pd
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.tissue_names import is_normal, is_plainly_normal, kind_from_file

IDS = [f"P{at:02}" for at in range(12)]
BARCODES = [f"TCGA-AB-{at:04}" for at in range(12)]
GENES = [f"GENE{at}" for at in range(60)]


def tsv(samples, features=GENES, seed=0):
    values = np.random.default_rng(seed).uniform(1, 14, (len(samples), len(features))).round(3)
    return pd.DataFrame(values.T, features, samples).to_csv(sep="\t")


def clinical(ids=IDS, extra=()):
    rows = [(name, "AB"[at % 2], "Tumour", name) for at, name in enumerate(ids)]
    return pd.DataFrame([*rows, *extra], columns=["id", "subtype", "Sample type", "person"]).to_csv(
        index=False
    )


@pytest.fixture
def train(read):
    return lambda **given: read(
        True, **{"expression": tsv(IDS), "clinical": clinical(), "label": "subtype"} | given
    )


def described(reading):
    return {sample: tuple(row) for sample, row in reading.cohort.controls.samples.iterrows()}


def test_files_of_two_platforms_are_named_after_their_kinds(train, upload):
    files = [
        upload(tsv(["n1", "P03"], seed=1), "in/Normal_brain_rna.tsv.gz"),
        upload(tsv(["m1"], [*GENES[:5], "OTX2"], seed=2), "medulloblastoma-expression.tsv"),
    ]
    reading = train(control_expression=files)
    assert described(reading) == {
        "P03": ("P03", "Normal brain", True),
        "m1": ("m1", "medulloblastoma", False),
        "n1": ("n1", "Normal brain", True),
    }
    omic = reading.cohort.controls.omics["expression"]
    assert np.isfinite(omic.values).sum(axis=1).tolist() == [60, 6, 60] and "OTX2" in omic.features
    assert (
        list(reading.cohort.samples.index) == IDS
        and "OTX2" not in reading.cohort.omics["expression"].features
    )
    assert "Controls, taken as normal tissue: Normal brain (2)." in reading.remarks.notes
    assert reading.samples["control"].count() == 3 and len(reading.samples) == 15
    assert len({train().cohort.run, reading.cohort.run, train(control_expression=files[:1]).cohort.run}) == 3
    assert train().cohort.controls is None


@pytest.mark.parametrize(
    "table",
    [
        "sample\tfile\ttissue\nC-1\tx\tCerebellum\nc2\tx\tCerebellar astrocytoma\n"
        "P11\tx\tcerebellum\nz\tx\ty\n",
        "C-1,Cerebellum\nc2,Cerebellar astrocytoma\nP11,cerebellum\n",
    ],
)
def test_a_table_gives_the_kinds_in_any_file(train, table):
    reading = train(control_expression=tsv(["C.1", "c2", "c3"], seed=1), control_table=table)
    assert described(reading) == {
        "C.1": ("C.1", "Cerebellum", True),
        "P11": ("P11", "Cerebellum", True),
        "c2": ("c2", "Cerebellar astrocytoma", False),
        "c3": ("c3", "control", True),
    }
    assert list(reading.cohort.samples.index) == IDS[:-1]


def test_a_sample_in_both_files_is_only_a_control(train):
    reading = train(control_expression=tsv(IDS[:1]))
    assert list(described(reading)) == IDS[:1] and list(reading.cohort.samples.index) == IDS[1:]
    assert reading.samples["sample"].tolist() == IDS


EXTRA = [("e", "", "Ependymoma, anaplastic", "e"), ("n", "A", "Adjacent normal", "P00")]


@pytest.mark.parametrize("choice", [{}, {"keep": "sample type=Tumour"}, {"classes": "A,B"}])
def test_a_column_chooses_controls_and_normal_rows_need_no_choosing(train, choice):
    given = {
        "expression": tsv([*IDS, "e", "n"]),
        "clinical": clinical(extra=EXTRA),
        "patient": "person",
    } | choice
    normal = {"n": ("P00", "Adjacent normal", True)}
    assert described(train(**given)) == normal
    reading = train(**given, controls="sample_type=ependymoma, anaplastic")
    assert described(reading) == {"e": ("e", "Ependymoma, anaplastic", False)} | normal
    assert list(reading.cohort.samples.index) == IDS
    assert reading.samples["sample"].tolist() == [*IDS, "e", "n"]


def test_normal_tissue_that_is_asked_for_as_a_class_stays_one(train):
    normals = [(f"n{at}", "Normal", "Normal", f"n{at}") for at in range(5)]
    given = {"expression": tsv([*IDS, *(row[0] for row in normals)]), "clinical": clinical(extra=normals)}
    assert len(train(**given).cohort.controls) == 5
    for choice in ({"label": "Sample type"}, {"classes": "A,B,Normal"}):
        cohort = train(**given, **choice).cohort
        assert cohort.controls is None and len(cohort) == 17


def test_a_cohort_of_normal_tissue_alone_is_meant_to_be(train):
    cohort = train(clinical=clinical().replace("Tumour", "Normal")).cohort
    assert cohort.controls is None and len(cohort) == 12


def test_tcga_normals_are_controls_unasked(train):
    normals = ["TCGA-AB-0001-11A", "TCGA.AB.0001.11B", "TCGA-AB-0001-10A", "TCGA-ZZ-0099-11A"]
    matrix = tsv([*(f"{name}-01A" for name in BARCODES), *normals])
    for choice in (None, "Sample type=Solid Tissue Normal"):
        reading = train(expression=matrix, clinical=clinical(BARCODES), controls=choice)
        assert described(reading) == {
            "TCGA-AB-0001-10": ("TCGA-AB-0001", "blood", False),
            "TCGA-AB-0001-11": ("TCGA-AB-0001", "normal tissue", True),
            "TCGA-ZZ-0099-11": ("TCGA-ZZ-0099", "normal tissue", True),
        }
        assert list(reading.cohort.samples.index) == BARCODES
        assert set(normals) < set(reading.samples["expression"])


def test_normals_of_other_cancers_in_a_pan_cancer_matrix_are_left_out(train):
    others = [f"TCGA-ZZ-{at:04}-01" for at in range(20)]
    matrix = tsv([*BARCODES, *others, "TCGA-AB-0099-11", "TCGA-ZZ-0001-11"])
    reading = train(expression=matrix, clinical=clinical(BARCODES))
    assert list(described(reading)) == ["TCGA-AB-0099-11"]
    assert "another study" in reading.samples.set_index("sample")["reason"]["TCGA-ZZ-0001-11"]


@pytest.mark.parametrize("tumours", [[], ["TCGA-AB-0001-01A"]])
def test_a_new_normal_sample_reaches_the_model_without_its_patients_label(read, tumours):
    given = {
        "expression": tsv([*tumours, "TCGA-AB-0001-11A"]),
        "clinical": clinical(BARCODES),
        "label": "subtype",
    }
    samples = read(**given).cohort.samples
    assert samples["label"].fillna("").tolist() == ["B"] * len(tumours) + [""]
    assert samples.index[-1] == "TCGA-AB-0001-11" and set(samples["patient"]) == {"TCGA-AB-0001"}


def test_a_new_sample_marked_as_normal_is_not_scored(read):
    cohort = read(expression=tsv([*IDS, "n"]), clinical=clinical(extra=EXTRA), label="subtype").cohort
    assert cohort.samples["label"].isna().tolist() == [False] * 12 + [True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"control_methylation": "probe\ts\ncg00000001\t0.5\n"}, "have methylation, but the tumours do not"),
        ({"controls": "Sample type=Cortex"}, "no row has the value 'Cortex'"),
        ({"controls": "Cortex"}, "COLUMN=VALUE"),
        ({"controls": "organ=Cortex"}, "no column 'organ'"),
        ({"controls": "person=e", "clinical": clinical(extra=EXTRA)}, "hold none of the controls"),
        ({"control_table": "id\tkind\nx\tnormal\n"}, "control_table.txt.*in common"),
        ({"control_table": "id\ta\tb\nP00\t1\t2\n"}, "no column says what each control is"),
        ({"control_table": "id\tkind\nP00\tnormal\nP00\tPNET\n"}, "line 3: 'P00' is given a second kind"),
    ],
)
def test_mistakes_in_controls(train, change, message):
    with pytest.raises(InputError, match=message):
        train(**change)


def test_controls_are_refused_for_new_samples(read):
    with pytest.raises(InputError, match="for training"):
        read(expression=tsv(IDS), control_expression=tsv(["n"]))


def test_what_names_say():
    plain = [
        "Solid Tissue Normal",
        "healthy",
        "Non-tumor",
        "nontumour brain",
        "tumor-adjacent normal",
        "Control",
    ]
    plain += ["NormalBrain", "non-neoplastic", "normal stroma"]
    likely = ["Cerebellum", "frontal cortex", "white matter", "epilepsy", "control group", "TUMOR FREE"]
    neither = ["cerebellar astrocytoma", "brain tumour", "Normal-like", "abnormal", "look-alike", "kidney"]
    neither += ["tumour controls", "brain metastasis", "adrenal cortex carcinoma", "Supratentorial PNET"]
    names = plain + likely + neither
    assert [*filter(is_normal, names)] == plain + likely
    assert [*filter(is_plainly_normal, names)] == plain
    files = [
        "normal_3.counts.txt",
        "Simulated normal tissue: expression",
        "look-alike-450k-betas.csv",
        "rna.tsv",
    ]
    assert [*map(kind_from_file, files)] == ["normal", "Simulated normal tissue", "look-alike", "control"]
