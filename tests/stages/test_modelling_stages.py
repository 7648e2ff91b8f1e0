"""The stages from differential to classify, run as users run them, on the simulated test data."""

import re
from functools import partial
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cli.execution import execute
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.figures import screens
from deepautoglioma.simulate import simulate
from deepautoglioma.stages.open_cohort import held_open
from deepautoglioma.stages.simulate import write_patients
from deepautoglioma.store.model_file import load_model
from deepautoglioma.store.result_file import read_result
from lifelines import CoxPHFitter
from scipy import stats

SURVIVAL = {"time": "os_days", "event": "os_event"}


def table(folder, name):
    return pd.read_table(folder / f"{name}.tsv")


def result(folder):
    return read_result(folder / "result.zip")[0]


@pytest.fixture(scope="module")
def prepare(tmp_path_factory, test_data):
    """Runs prepare, and returns a function that runs a further stage on the model in a folder."""

    def start(omics=("expression", "methylation"), **options):
        first = tmp_path_factory.mktemp("prepare")
        files = {name: test_data / f"{name}.tsv" for name in (*omics, "clinical")}
        run_stage("prepare", files | options, first)
        return partial(extend, first)

    def extend(first, stage, after=None, **options):
        out = tmp_path_factory.mktemp(stage)
        files = {"cohort": first / "cohort.h5mu", "model": (after or first) / "model.zip"}
        run_stage(stage, files | options, out)
        assert (out / f"{stage}.png").read_bytes().startswith(b"\x89PNG")
        assert stage in [step.role for step in load_model(out / "model.zip").steps]
        return out

    return start


@pytest.fixture(scope="module")
def labelled(prepare):
    return prepare(label="subtype", **SURVIVAL)


@pytest.fixture(scope="module")
def unlabelled(prepare):
    return prepare(**SURVIVAL)


@pytest.fixture(scope="module")
def differential(labelled):
    return labelled("differential")


@pytest.fixture(scope="module")
def measured(test_data):
    """Samples × the CpGs, genes and clinical columns."""
    omics = [
        pd.read_table(test_data / f"{omic}.tsv", index_col=0).T for omic in ("expression", "methylation")
    ]
    return pd.read_table(test_data / "clinical.tsv", index_col=0).join(omics)


def test_differential_finds_the_planted_features_with_their_subtype_and_direction(differential, simulation):
    found = table(differential, "differential").merge(simulation.truth, on="feature", how="left")
    planted, markers = found["role"].notna(), found.query("role == 'marker'")
    assert found["passed"][planted].eq("yes").mean() > 0.95
    assert found["passed"][~planted].eq("yes").mean() < 0.1
    assert (markers["subtype_x"] == markers["subtype_y"]).mean() > 0.95
    assert ((markers["effect"] > 0) == (markers["direction"] == "up")).mean() > 0.95


def test_mann_whitney_is_of_a_subtype_against_the_rest_and_marked_descriptive(differential, measured):
    test = table(differential, "mann-whitney").query("omic == 'methylation'").iloc[0]
    values, own = measured[test["feature"]], measured["subtype"] == test["subtype"]
    expected = stats.mannwhitneyu(values[own].dropna(), values[~own].dropna())
    assert (test["u"], test["p"]) == pytest.approx(expected, abs=0, rel=1e-6)
    assert test["test"] == "descriptive"


@pytest.mark.parametrize(("row", "rule"), [(1, "z-per-feature"), (2, "z-across-features")])
def test_the_rule_counts_are_what_each_rule_would_pass(labelled, differential, row, rule):
    passed = table(labelled("differential", test=rule), "differential").query("passed == 'yes'")
    counts = table(differential, "rules").iloc[row]
    assert counts[["expression", "methylation"]].tolist() == passed.groupby("omic").size().tolist()


def test_the_hazard_ratio_is_lifelines_for_one_standard_deviation(labelled, measured):
    best = table(labelled("survival"), "survival").query("omic == 'methylation'").iloc[0]
    data = measured[[best["feature"], "os_days", "os_event"]].dropna()
    data[best["feature"]] /= data[best["feature"]].std()
    expected = CoxPHFitter().fit(data, "os_days", "os_event").hazard_ratios_.iloc[0]
    assert best["hazard_ratio_per_sd"] == pytest.approx(expected, rel=0.01)


def test_pairs_are_the_chosen_regions_and_the_drivers_come_first(
    labelled, differential, simulation, test_data
):
    out = labelled("pair", differential, annotation=test_data / "annotation.tsv", regions="tss200")
    pairs, genes = table(out, "pair"), table(out, "genes")
    regions = simulation.annotation.set_index("probe")["region"]
    assert set(regions[pairs["methylation_feature"]]) == {"TSS200"}
    assert set(pairs["gene"][:15]) <= set(simulation.drivers)
    assert set(simulation.drivers) <= set(genes.query("selected == 'yes'")["gene"])
    assert genes.set_index("gene")["features"].to_dict() == pairs["gene"].value_counts().to_dict()


@pytest.mark.parametrize("stage", ["differential", "survival"])
def test_a_screen_gives_each_cpg_its_gene_wherever_in_it_the_cpg_lies(stage, labelled, simulation, test_data):
    rows = table(labelled(stage, annotation=test_data / "annotation.tsv"), stage)
    genes = rows[rows["omic"] == "methylation"].set_index("feature")["gene"]
    known = simulation.annotation.set_index("probe").filter(genes.index, axis=0)
    assert "Body" in set(known["region"]) and genes.dropna().to_dict() == known["gene"].to_dict()


def test_correlations_skip_missing_values(labelled, test_data, measured):
    pairs = table(labelled("pair", annotation=test_data / "annotation.tsv"), "pair").head(30)
    expected = [measured[gene].corr(measured[cpg]) for gene, cpg in pairs.iloc[:, :2].to_numpy()]
    np.testing.assert_allclose(pairs["correlation"], expected, atol=0.06)  # expression was normalised


def test_an_unknown_region_lists_those_there_are(labelled, test_data):
    with pytest.raises(InputError, match=r"no region 'TSS20'.*TSS200"):
        labelled("pair", annotation=test_data / "annotation.tsv", regions="TSS20")


@pytest.mark.parametrize(
    ("stage", "options", "why"),
    [
        ("differential", SURVIVAL, "no known subtypes"),
        ("survival", {"label": "subtype"}, "no survival data"),
        ("pair", {"label": "subtype"}, "No annotation"),
        ("pair", {"label": "subtype", "omics": ["methylation"]}, "only methylation"),
    ],
)
def test_a_stage_with_nothing_to_do_passes_the_model_on_and_says_why(prepare, stage, options, why):
    out = prepare(**options)(stage)
    assert why in result(out).summary[-1] and (out / "model.zip").exists()
    assert table(out, stage).empty
    assert list(table(out, "genes")) == ["gene", "selected", "features", "stage"]


def test_survival_subtypes_are_recovered_in_order_of_risk(unlabelled, measured):
    encoded = unlabelled("encode", method="pca", latent=10)
    assert table(encoded, "latent").shape == (120, 11)
    screened = unlabelled("survival", encoded)
    assert set(table(screened, "survival")["feature"]) == set(table(encoded, "latent").columns[1:])
    out = unlabelled("cluster", screened, k=3, times="2,50")
    found = table(out, "subtypes").set_index("sample")
    truth = measured["subtype"].map({"Type A": "S1", "Type B": "S2", "Type C": "S3"})
    assert (found["subtype"] == truth[found.index]).mean() > 0.9
    assert found.groupby("subtype")["survival_2y"].mean().is_monotonic_decreasing
    assert found["survival_50y"].isna().all()
    assert table(out, "subtype-sizes")["stability"].min() > 0.75 and not result(out).headline


def test_markers_are_planted_features_within_the_given_list(labelled, differential, simulation, tmp_path):
    allowed = simulation.cohort.omics["expression"].features[:200]
    (tmp_path / "list.txt").write_text("\n".join(allowed))
    out = labelled("classify", differential, method="ridge", limit_to=tmp_path / "list.txt")
    markers, genes = table(out, "markers"), table(out, "genes")
    assert markers["feature"].isin(allowed).all()
    assert markers["feature"].head(6).isin(simulation.truth["feature"]).all()
    assert set(genes.query("selected == 'yes'")["gene"]) == set(markers["feature"])


@pytest.mark.slow
def test_the_methods_give_the_settings_that_were_really_used(labelled, differential):
    encoded = labelled("encode", differential, latent=7, epochs=3)
    assert "7 latent features" in result(encoded).methods and "3 epochs" in result(encoded).methods
    methods = result(labelled("classify", encoded, epochs=2, filters=5)).methods
    assert "5 filters" in methods and "2 epochs" in methods and "seed 0" in methods
    shares = [int(share) for share in re.findall(r"\((\d+)%\)", methods)]
    assert len(shares) == 4 and abs(sum(shares) - 100) <= 2


def test_a_tiny_mann_whitney_p_is_not_rounded_to_zero(tmp_path):
    write_patients(simulate(500, genes=60, cpgs=60, subtypes=2), tmp_path)
    files = {name: tmp_path / f"{name}.tsv" for name in ("expression", "clinical")}
    run_stage("prepare", files | {"label": "subtype"}, tmp_path)
    run_stage("differential", {"cohort": tmp_path / "cohort.h5mu", "model": tmp_path / "model.zip"}, tmp_path)
    assert 0 < table(tmp_path, "mann-whitney")["p"].min() < 1e-46


def test_a_marker_in_a_promoter_is_given_with_its_gene(labelled, test_data):
    paired = labelled("pair", annotation=test_data / "annotation.tsv")
    markers = table(labelled("classify", paired, method="ridge"), "markers").set_index("feature")
    pairs = table(paired, "pair").query("methylation_feature in @markers.index")
    assert len(pairs) > 5
    for pair in pairs.itertuples():
        assert all(pair.gene in genes.split(";") for genes in markers.loc[[pair.methylation_feature], "gene"])


def test_settings_that_could_not_be_obeyed_are_refused(prepare, labelled):
    encoded = labelled("encode", method="pca")
    with pytest.raises(InputError, match="does not read omics"):
        labelled("classify", encoded, omics="expression")
    with pytest.raises(InputError, match="Set --k to 2 or more"):
        labelled("cluster", encoded, k=1)
    with pytest.raises(InputError, match="needs a column of subtypes"):
        prepare(classes="Type A", **SURVIVAL)


def test_a_list_of_genes_needs_its_omic_where_both_are_named_by_gene(labelled, test_data):
    averaged = labelled("pair", annotation=test_data / "annotation.tsv", average=True)
    limited = partial(labelled, "classify", averaged, method="ridge", limit_to=test_data / "expression.tsv")
    with pytest.raises(InputError, match="could be of either"):
        limited()
    assert set(table(limited(omics="methylation"), "markers")["omic"]) == {"methylation"}


def test_box_plots_of_a_null_cohort_print_nothing_significant(prepare, test_data, tmp_path, monkeypatch):
    clinical = pd.read_table(test_data / "clinical.tsv")
    clinical["noise"] = np.random.default_rng(0).choice(["a", "b"], len(clinical))
    clinical.to_csv(tmp_path / "clinical.tsv", sep="\t", index=False)
    drawn, draw = [], screens.box_plots
    monkeypatch.setattr(screens, "box_plots", lambda *given: drawn.append(draw(*given)) or drawn[0])
    out = prepare(label="noise", clinical=tmp_path / "clinical.tsv")("differential")
    printed = [float(ax.get_title().rpartition("FDR = ")[2]) for ax in drawn[0].axes]
    assert len(printed) == 6 and min(printed) > 0.05
    assert table(out, "mann-whitney")["p"].min() < 0.05


def test_a_second_screen_for_survival_prints_no_p_value(unlabelled):
    encoded = unlabelled("encode", unlabelled("survival"), method="pca", latent=4)
    out = unlabelled("survival", encoded)
    assert set(table(out, "survival")["test"]) == {"descriptive"}
    assert "survival" not in result(out).tables
    assert "false discovery" not in " ".join(result(out).summary)


def test_settings_of_pair_that_need_an_annotation_are_not_ignored(labelled):
    with pytest.raises(InputError, match="Regions are read from an annotation"):
        labelled("pair", regions="TSS200")
    assert "were not averaged" in result(labelled("pair", average=True)).headline[0]


def test_stages_that_share_an_open_cohort_learn_what_separate_jobs_do(prepare, tmp_path_factory):
    first = prepare(label="subtype", **SURVIVAL).args[0]
    stages = {"differential": {}, "encode": {"method": "pca"}, "classify": {"method": "linear"}}
    learnt = []
    for cohort in (first / "cohort.h5mu", held_open(first / "cohort.h5mu")):
        out = first
        for stage, options in stages.items():
            given = {"cohort": cohort, "model": out / "model.zip"} | options
            execute(stage, resolve(STAGES[stage], given), out := tmp_path_factory.mktemp(stage))
        with ZipFile(out / "model.zip") as archive:
            learnt.append(archive.read("arrays.safetensors"))
    assert learnt[0] == learnt[1]
