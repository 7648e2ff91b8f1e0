import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cli import main
from deepautoglioma.simulate import PLANTED_SET, simulate
from deepautoglioma.simulate.patients import BLOCK
from scipy import stats


def matrix(cohort, name):
    omic = cohort.omics[name]
    return pd.DataFrame(omic.values, cohort.samples.index[omic.present], omic.features)


def subtype_p(cohort, name):
    values = matrix(cohort, name)
    values = values.loc[:, values.std() > 0.01].fillna(values.mean())
    groups = [group for _, group in values.groupby(cohort.samples["label"])]
    return pd.Series(stats.f_oneway(*groups).pvalue, values.columns)


def test_the_committed_test_data_is_what_the_command_writes(tmp_path, test_data):
    assert main(["simulate", "--more-omics", "copy-number,protein", "--out", str(tmp_path)]) == 0
    names = {path.name for path in tmp_path.glob("[!.]*")}
    assert len(names) == 17
    for name in names:
        if name.endswith(("expression.tsv", "methylation.tsv", "protein.tsv")):
            # Processors differ in the last bit of exp, which can move the last printed digit.
            ours, theirs = (pd.read_table(folder / name, index_col=0) for folder in (tmp_path, test_data))
            pd.testing.assert_frame_equal(ours, theirs, atol=0.0011, rtol=0)
        else:
            assert (tmp_path / name).read_bytes() == (test_data / name).read_bytes()


def test_files_of_several_blocks_hold_the_cohort(tmp_path):
    main(["simulate", "--patients", "20", "--cpgs", str(BLOCK + 5), "--out", str(tmp_path)])
    written = pd.read_table(tmp_path / "methylation.tsv", index_col=0).T
    expected = matrix(simulate(20, cpgs=BLOCK + 5).cohort, "methylation")
    assert written.index.equals(expected.index) and written.columns.equals(expected.columns)
    np.testing.assert_allclose(written, expected, atol=1e-6)


@pytest.mark.parametrize("omic", ["expression", "methylation"])
def test_the_truth_names_the_features_that_differ_in_old_and_new_patients(simulation, omic):
    planted = simulation.truth.query("omic == @omic")["feature"]
    for cohort in (simulation.cohort, simulation.new_patients(120).cohort):
        p = subtype_p(cohort, omic)
        assert (p[planted] < 0.01).mean() > 0.95
        assert (p.drop(planted) < 0.001).mean() < 0.02


def test_promoter_methylation_silences_the_drivers(simulation, cohort):
    genes, cpgs = matrix(cohort, "expression"), matrix(cohort, "methylation")
    promoters = simulation.annotation.query("region == 'TSS200'").groupby("gene")["probe"].first()
    assert max(genes[gene].corr(cpgs[promoters[gene]]) for gene in simulation.drivers) < -0.5
    assert len(set(simulation.drivers) & set(simulation.gene_sets[PLANTED_SET])) >= 13


def test_survival_follows_subtype_with_censoring_and_ties(cohort):
    assert cohort.samples.groupby("label")["time"].median().is_monotonic_decreasing
    assert 0.5 < cohort.samples["event"].mean() < 0.9
    assert cohort.samples["time"].duplicated().any()


def test_some_values_and_some_omics_are_missing(cohort):
    assert (~cohort.complete).sum() == 6
    assert np.isnan(cohort.omics["methylation"].values).mean() == pytest.approx(0.01, abs=0.003)


def test_without_signal_there_is_nothing_to_learn():
    cohort = simulate(300, signal=0).cohort
    assert subtype_p(cohort, "expression").min() > 1e-4
    assert stats.kruskal(*[time for _, time in cohort.samples.groupby("label")["time"]]).pvalue > 0.01


def test_another_platform_keeps_the_subtypes_and_another_tissue_does_not(simulation):
    markers = simulation.truth.query("omic == 'expression'")["feature"]
    platform = subtype_p(simulation.new_patients(120, platform="other").cohort, "expression")
    tissue = subtype_p(simulation.new_patients(120, tissue="other").cohort, "expression")
    assert 0.5 < markers.isin(platform.index).mean() < 0.85
    assert platform.reindex(markers).median() < 1e-4 and tissue.reindex(markers).median() > 0.1


@pytest.mark.parametrize("omic", ["expression", "methylation"])
def test_normal_tissue_is_quiet_and_a_look_alike_is_not(simulation, cohort, omic):
    tumour = matrix(cohort, omic)
    markers = simulation.truth.query("omic == @omic")["feature"]
    for tissue, low, high in (("normal", 0.25, 0.45), ("look-alike", 0.8, 1.1)):
        drawn = simulation.new_patients(120, tissue=tissue).cohort
        values = matrix(drawn, omic)
        assert low < (values.std() / tumour.std()).median() < high
        assert values.mean().corr(tumour.mean()) > 0.9
        moved = (values.mean() - tumour.mean()).abs() > 0.8 * tumour.std()
        assert 0.12 < moved.mean() < 0.4
        assert subtype_p(drawn, omic).reindex(markers).median() > 0.1


@pytest.mark.parametrize(("omic", "linear"), [("expression", np.exp2), ("methylation", np.asarray)])
def test_dilution_is_linear_and_ends_at_normal_tissue(simulation, omic, linear):
    pure, none, impure = (
        linear(simulation.new_patients(60, purity=purity).cohort.omics[omic].values) for purity in (1, 0, 0.3)
    )
    np.testing.assert_allclose(impure, 0.3 * pure + 0.7 * none, rtol=1e-3, atol=1.1e-3)
    normal = linear(simulation.new_patients(60, tissue="normal").cohort.omics[omic].values)
    np.testing.assert_allclose(np.nanmean(none, axis=0), np.nanmean(normal, axis=0), rtol=0.3)
    each = linear(simulation.new_patients(60, purity=[1, 0.3] * 30).cohort.omics[omic].values)
    np.testing.assert_array_equal(each[1::2], impure[1::2])


def test_a_cohort_with_controls(simulation):
    controls = simulation.with_controls(normal=5, look_alike=3).controls
    assert controls.samples.value_counts(["kind", "normal"]).to_dict() == {
        ("normal", True): 5,
        ("look-alike", False): 3,
    }
    assert controls.omics["methylation"].values.shape == (8, 450)
    assert simulation.with_controls(0, 0).controls is None
