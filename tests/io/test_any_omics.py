import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import qc
from deepautoglioma.cli import main
from deepautoglioma.cohort import Omic
from deepautoglioma.errors import InputError
from deepautoglioma.io.cohort.near_identical import join_near_identical
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.omic_kinds import MOST_OMICS
from deepautoglioma.stages import prepare
from deepautoglioma.store.cohort_file import load_cohort

TINY = "gene\ta\tb\nTP53\t3.5\t4\nEGFR\t5\t6\n"
A, B = "TCGA-AA-0001", "TCGA-AA-0002"


def matrix(values, samples=None, feature="G{}"):
    """Features × samples as a file's text."""
    values = np.asarray(values)
    names = [feature.format(at) for at in range(len(values))]
    samples = samples if samples is not None else [f"sample{at}" for at in range(values.shape[1])]
    return pd.DataFrame(values, pd.Index(names, name="gene"), samples).to_csv(sep="\t")


@pytest.fixture
def only(values_of):
    return lambda name, text, **more: values_of(name, omic={name: text}, **more)


def test_omics_keep_their_names_in_one_order(read):
    given = dict.fromkeys(["zeta scores", "RPPA", "RNA-seq", "miRNA", "CNV (WGS)"], TINY)
    assert list(read(omic=given).cohort.omics) == ["expression", "CNV (WGS)", "miRNA", "RPPA", "zeta scores"]


def test_a_word_for_expression_adds_to_its_files(read):
    cohort = read(expression=TINY, omic={"rna": TINY.replace("a\tb", "c\td")}).cohort
    assert cohort.omics["expression"].values.shape == (4, 2) and len(cohort.omics) == 1


@pytest.mark.parametrize(
    "names, message",
    [
        *(([name], "cannot be the name") for name in ("a,b", "../up", " ", "=1+1", "-x", "a" * 41)),
        *(([name], "reserved") for name in ("All", "both", "latent", "sample")),
        (["copy-number", "Copy_Number"], "differ only in case or punctuation"),
        ([f"block {at}" for at in range(MOST_OMICS + 1)], "past the limit"),
    ],
)
def test_bad_names_are_refused(read, names, message):
    with pytest.raises(InputError, match=message):
        read(omic=dict.fromkeys(names, TINY))


def test_mirna_is_logged_and_keeps_its_names(only):
    found = only("mirna", "id\ta\nhsa-let-7a-1|MIMAT0000062\t1023\nhsa-let-7a-1|MIMAT0004481\t1\n")
    assert found == {"a": {"hsa-let-7a-1|MIMAT0000062": 10, "hsa-let-7a-1|MIMAT0004481": 1}}


def test_lncrna_is_logged(only):
    assert only("lncRNA", "id\ta\nHOTAIR\t255\nMALAT1\t3\n") == {"a": {"HOTAIR": 8, "MALAT1": 2}}


def test_proteins_keep_their_names_and_values(only):
    names = ["14-3-3_beta", "14.3.10", "AKT1 AKT2|Akt", "AKT1 AKT2|Akt_pS473", "40001"]
    text = "Composite.Element.REF\ta\tb\n" + "".join(f"{name}\t-1.5\t70\n" for name in names)
    found = only("protein", text, feature_map="probe\tgene\n1_at\tTP53\n")
    assert found == {"a": dict.fromkeys(names, -1.5), "b": dict.fromkeys(names, 70)}


def test_counts_of_mutations_become_calls(only):
    found = only("mutations", "gene\ta\tb\nIDH1\t1\t0\nTTN\t3\tNA\nTP53\t0\t0\nTP53\t1\t0\n")
    assert found == {"a": {"IDH1": 1, "TP53": 1, "TTN": 1}, "b": {"IDH1": 0, "TP53": 0}}


def test_absolute_copy_numbers_become_ratios_sample_by_sample(only):
    ends = np.array([[0, 0, -2, 0], [1, 2, -1, 1], [4, 8, 1, 2]])
    found = only("copy number", matrix(np.vstack([ends, np.tile([2, 4, 0, 0], (60, 1))])))
    first = [[sample[f"G{at}"] for at in range(4)] for sample in found.values()]
    assert first == [[-2, -1, 1, 0]] * 3 + [[0, 1, 2, 0]]


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("gistic", f"Gene Symbol|Locus ID|Cytoband|{A}-01A|{B}-01A\nEGFR|1956|7p11.2|2|0\n", {"EGFR": 2}),
        ("cna", f"Hugo_Symbol|Entrez_Gene_Id|{A}-01|{B}-01\nPTEN|5728|-1|0\n", {"PTEN": -1}),
        ("mutations", f"sample|{A}-01|{B}-01\nIDH1|1|0\nATRX|0|0\n", {"ATRX": 0, "IDH1": 1}),
        ("mutations", f"sample|IDH1|ATRX\n{A}|1|0\n{B}|0|0\n", {"ATRX": 0, "IDH1": 1}),
        (
            "cnv",
            "gene_id|gene_name|chromosome|start|end|copy_number|min_copy_number|max_copy_number\n"
            "ENSG00000146648.20|EGFR|chr7|1|2|5|4|6\n",
            {"EGFR": 5},
        ),
        (
            "mirna",
            "miRNA_ID|read_count|reads_per_million_miRNA_mapped|cross-mapped\n"
            + "".join(f"hsa-mir-{at}|9|255|N\n" for at in range(3)),
            {f"hsa-mir-{at}": 8 for at in range(3)},
        ),
        (
            "rppa",
            "AGID|lab_id|catalog_number|set_id|peptide_target|protein_expression\n"
            "AGID00100|882|sc-628|Old|1433BETA|0.25\n",
            {"1433BETA": 0.25},
        ),
    ],
)
def test_portals_layouts(values_of, upload, name, text, expected):
    assert values_of(name, omic={name: upload(text.replace("|", "\t"), f"{A}.tsv")})[A] == expected


def test_the_other_omics_ids_tell_samples_from_features(read):
    ids = ["x1", "x2", "x3"]
    scores = "id\tpurity\tploidy\n" + "".join(f"{name}\t0.5\t2\n" for name in ids)
    cohort = read(expression=matrix(np.full((4, 3), 5.5), ids), omic={"scores": scores}).cohort
    assert list(cohort.omics["scores"].features) == ["ploidy", "purity"] and len(cohort) == 3


CALLS = np.random.default_rng(0).random((40, 4)) < 0.2


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("methylation", matrix(CALLS.astype(int)), "only 0 and 1.*--omic under the name mutations"),
        ("methylation", matrix(CALLS.astype(int), feature="cg{:08}"), "only 0 and 1"),
        ("expression", matrix(CALLS.astype(int)), "only 0 and 1"),
        ("expression", matrix(CALLS * -2), "--omic under the name copy-number"),
        ("mutations", "gene\ta\tb\nIDH1\t1\t-1\n", "sample 'b', feature 'IDH1': -1 is neither"),
        ("mutations", "gene\ta\tb\nIDH1\t0.4\t0\n", "0.4 is neither"),
        ("mutations", matrix(np.where(CALLS, 1, np.nan)), "Write 0"),
        ("protein", "id\ta\tb\nAkt\t1\tinf\nMYC\t1\t2\n", "feature 'Akt': the value is infinite"),
        (
            "mutations",
            f"#version 2.4\nHugo_Symbol\tStart_Position\tTumor_Sample_Barcode\nIDH1\t5\t{A}\n",
            "MAF.*row for each gene",
        ),
        ("cnv", f"ID\tchrom\tloc.start\tloc.end\tseg.mean\n{A}\t1\t5\t9\t0.1\n", "segments"),
    ],
)
def test_a_matrix_that_is_not_of_its_kind_is_refused(only, name, text, message):
    with pytest.raises(InputError, match=rf"^{name}\.txt.*{message}"):
        only(name, text)


@pytest.fixture(scope="module")
def sparse(cohort):
    """Most tumours have one of three patterns, and a few have very many changes."""
    rng = np.random.default_rng(0)
    values = (rng.random((3, 300)) < 0.02)[rng.integers(3, size=len(cohort))].astype(np.float32)
    values[:3] = rng.random((3, 300)) < 0.4
    return Omic(values, pd.Index([f"G{at}" for at in range(300)]), np.arange(len(cohort)))


@pytest.mark.parametrize("name", ["mutations", "copy-number", "fusions"])
def test_equal_calls_are_no_copies_and_rare_ones_no_outliers(cohort, sparse, name):
    assert join_near_identical(replace(cohort, omics={name: sparse}), Remarks())[1].empty
    assert not qc.overview(name, sparse).outlier.any()


def test_a_copy_is_found_among_features_in_different_units_and_nothing_else(cohort, sparse):
    values = np.random.default_rng(0).normal(10, 1, (len(cohort), 60)) * np.r_[1e6, np.ones(59)]
    values[5] = values[0]
    omic = Omic(values.astype(np.float32), sparse.features[:60], sparse.rows)
    found = join_near_identical(replace(cohort, omics={"radiomics": omic}), Remarks())[1]
    assert found.index.tolist() == cohort.samples.index[[0, 5]].tolist()


@pytest.fixture(scope="module")
def subsets(cohort, sparse, test_data):
    """Nobody has every omic, and one omic has a single feature."""
    ids, rng = cohort.samples.index, np.random.default_rng(0)
    omic = {
        "mutations": matrix(sparse.values.T, ids),
        "protein": matrix(rng.lognormal(10, 3, (50, 20)), ids[:20]),
        "MGMT score": matrix(rng.normal(size=(1, 20)), ids[-20:]),
    }
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")}
    return files | {"omic": omic, "label": "subtype"}


def test_patients_may_have_any_subset(read, subsets):
    reading = read(training=True, **subsets)
    assert len(reading.cohort) == 120
    assert "has expression, mutations and protein only" in set(reading.samples["reason"])
    (warning,) = reading.remarks.warnings
    assert "protein.txt" in warning and "logarithms" in warning


def test_prepare_says_who_is_scored_apart(resolved, subsets, tmp_path):
    omic = {name: subsets["omic"][name] for name in ("mutations", "protein")}
    result = prepare.run(resolved(**subsets | {"omic": omic}), tmp_path)
    assert result.summary[0].startswith(
        "The cohort has 120 patients, of whom 117 have expression and mutations"
    )
    assert "scored apart" in result.summary[0]


def test_flags_and_config_files_name_omics_alike(test_data, tmp_path, capsys):
    (table := tmp_path / "a=b.tsv").write_bytes((test_data / "expression.tsv").read_bytes())
    (config := tmp_path / "config.json").write_text(
        json.dumps({"omic": {"rna": str(table), "miRNA": [{"path": str(table), "name": "mine"}]}})
    )
    start = ["prepare", "--clinical", str(test_data / "clinical.tsv"), "--label", "subtype", "--out"]
    assert main([*start, str(tmp_path / "a"), "--omic", f"miRNA={table}", "--omic", f"rna={table}"]) == 0
    assert main([*start, str(tmp_path / "b"), "--config", str(config)]) == 0
    first, second = (load_cohort(tmp_path / name / "cohort.h5mu") for name in "ab")
    assert first.run == second.run and list(first.omics) == ["expression", "miRNA"]
    for wrong in (str(test_data / "expression.tsv"), "protein="):
        assert main([*start, str(tmp_path / "c"), "--omic", wrong]) == 2
        assert "Give NAME=FILE" in capsys.readouterr().err
