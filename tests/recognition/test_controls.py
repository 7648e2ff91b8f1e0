"""Normal tissue, look-alike tumours and impure tumours."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Cluster, Encode, Model, Prepare, Risk, load_model, save_model
from deepautoglioma.card import checks_of
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.recognition.dilution import mixed, unmixed

BOTH = ("expression", "methylation")
each_omic = pytest.mark.parametrize("omics", [BOTH, BOTH[:1], BOTH[1:]], ids="+".join)


@each_omic
@pytest.mark.parametrize("kind", ["normal", "look-alike"])
def test_a_control_gets_no_result_and_is_named(disease, with_controls, only, kind, omics):
    prediction = with_controls.predict(only(disease.new_patients(40, tissue=kind).cohort, omics))
    table = prediction.table
    assert (table["resembles"] == kind).all() and (table["called"] == "no").all()
    assert (table["subtype"] == "").all() and table["probability"].isna().all()
    assert prediction.probabilities.isna().all(axis=None)


@each_omic
def test_tumours_still_get_calls(disease, with_controls, only, omics):
    new = disease.new_patients(200).cohort
    assert with_controls.predict(only(new, omics)).recognised.mean() >= 0.92


@each_omic
@pytest.mark.parametrize("purity", [0.5, 0.3, 0.15])
def test_an_impure_tumour_is_called_rightly_or_not_at_all(disease, with_controls, only, purity, omics):
    new = disease.new_patients(150, purity=purity).cohort
    table = with_controls.predict(only(new, omics)).table
    called, right = table["called"] == "yes", table["subtype"] == new.samples["label"].to_numpy()
    assert (called & ~right).mean() <= 0.02
    if purity == 0.5:
        assert (called & right).mean() >= 0.85
    if purity == 0.15:
        assert called.mean() <= 0.05
    else:
        assert table["tumour_fraction"].median() == pytest.approx(purity, abs=0.08)


def test_controls_that_lack_most_features_still_undo_dilution(disease, quick_chain, only):
    cohort = only(disease.with_controls(look_alike=0), BOTH[1:])
    cpgs = cohort.controls.omics["methylation"]
    few = replace(cpgs, values=cpgs.values[:, ::4], features=cpgs.features[::4])
    model = quick_chain().fit(replace(cohort, controls=replace(cohort.controls, omics={"methylation": few})))
    new = disease.new_patients(150, purity=0.5).cohort
    table = model.predict(new).table
    assert table["tumour_fraction"].median() == pytest.approx(0.5, abs=0.08)
    assert (table["subtype"] == new.samples["label"].to_numpy())[table["called"] == "yes"].mean() > 0.98
    assert (model.predict(disease.new_patients(tissue="normal").cohort).table["resembles"] == "normal").all()


@pytest.mark.parametrize(
    "steps",
    [
        [Classify(method="forest")],
        [Encode(method="pca"), Cluster(), Risk(), Classify(method="svm")],
        [Encode(method="pca"), Cluster()],
        [Risk(source="features")],
    ],
    ids=lambda steps: "-".join(step.role for step in steps),
)
def test_any_chain_declines_normal_tissue(disease, steps, tmp_path):
    save_model(Model([Prepare(), *steps]).fit(disease.with_controls()), tmp_path / "model.zip")
    model = load_model(tmp_path / "model.zip")
    table = model.predict(disease.new_patients(tissue="normal").cohort).table
    assert (table["called"] == "no").all() and table.reindex(columns=["risk"]).isna().all(axis=None)
    assert model.predict(disease.new_patients(100).cohort).recognised.mean() >= 0.88


def test_a_sample_is_judged_alone_as_it_is_among_others(disease, with_controls):
    new = disease.new_patients(12, purity=np.linspace(0, 1, 12)).cohort
    alone = pd.concat([with_controls.predict(new, [row]).table for row in range(12)], ignore_index=True)
    pd.testing.assert_frame_equal(alone, with_controls.predict(new).table, atol=1e-4)


def test_controls_that_are_really_tumours_cost_no_calls(disease, quick_chain):
    tumours = disease.new_patients(12, draw=7).cohort
    controls = replace(tumours, samples=tumours.samples[["patient"]].assign(kind="normal", normal=True))
    model = quick_chain().fit(replace(disease.cohort, controls=controls))
    assert model.predict(disease.new_patients(200).cohort).recognised.mean() >= 0.9


def test_a_held_out_patients_normal_tissue_does_not_train_the_model(disease, quick_chain):
    cohort = disease.with_controls(look_alike=0)
    matched = cohort.controls.samples.assign(patient=cohort.samples["patient"].to_numpy()[:12])
    cohort = replace(cohort, controls=replace(cohort.controls, samples=matched))
    assert not quick_chain().fit(cohort, np.arange(10, 240)).get("controls").checks_
    assert quick_chain().fit(cohort, np.arange(8, 240)).get("controls").checks_


def test_a_model_says_which_checks_it_lacks(with_controls, without_controls):
    assert checks_of(with_controls.steps, BOTH)["present"].all()
    assert set(checks_of(without_controls.steps, BOTH).query("~present")["check"]) == {
        "controls",
        "tumour fraction",
    }


@pytest.mark.parametrize("logged", [True, False])
def test_unmixing_undoes_mixing(logged):
    tumour, normal = np.random.default_rng(0).uniform(0.1, 0.9, (2, 5, 40))
    fraction = np.full((5, 1), 0.4)
    np.testing.assert_allclose(
        unmixed(mixed(tumour, normal, fraction, logged), normal, fraction, logged), tumour
    )


def expression_controls(disease, only, change):
    """A cohort whose only controls are 12 normal tissues, with their samples × genes changed."""
    cohort = only(disease.with_controls(look_alike=0), BOTH[:1])
    genes = cohort.controls.omics["expression"]
    frame = change(pd.DataFrame(genes.values[genes.rows], columns=genes.features))
    changed = Omic(frame.to_numpy(np.float32), frame.columns, np.arange(len(frame)))
    return replace(cohort, controls=Cohort(cohort.controls.samples[: len(frame)], {"expression": changed}))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda frame: frame[:3], "needs samples of 4 people"),
        (lambda frame: frame.iloc[:, :12], "share under 30 features"),
        (lambda frame: frame.add_prefix("probe"), "share under 30 features"),
        (lambda frame: frame - frame.mean(), "centred gene by gene"),
    ],
)
def test_controls_that_cannot_be_used_are_named_and_no_check_is_claimed(disease, only, change, why):
    model = Model([Prepare()]).fit(expression_controls(disease, only, change))
    (warning,) = model.get("controls").warnings
    assert "'normal' could not be used" in warning and why in warning
    assert not checks_of(model.steps, BOTH[:1])["present"].any()


@pytest.mark.parametrize("together", [True, False])
def test_centred_tumours_take_only_controls_that_were_centred_with_them(disease, only, together):
    genes = disease.cohort.omics["expression"]
    mean = np.nanmean(genes.values, 0)
    cohort = expression_controls(disease, only, lambda frame: frame - mean * together)
    centred = replace(cohort, omics={"expression": replace(genes, values=genes.values - mean)})
    controls = Model([Prepare()]).fit(centred).get("controls")
    assert (bool(controls.checks_), bool(controls.warnings)) == (together, not together)


def test_controls_of_another_platform_are_said_to_be_confounded_with_it(disease, only, quick_chain):
    bias = np.random.default_rng(0).normal(0, 3, 900).astype(np.float32)
    model = quick_chain().fit(expression_controls(disease, only, lambda frame: frame + bias))
    assert "may decline real tumours" in model.get("controls").warnings[0]
    assert "whose platform may be taken" in checks_of(model.steps, BOTH[:1])["detail"][0]
    new = disease.new_patients(10).cohort
    genes = new.omics["expression"]
    shifted = replace(new, omics={"expression": replace(genes, values=genes.values + bias)})
    assert model.predict(shifted).table["reason"].str.endswith("platform of those controls").all()


def test_an_unknown_diluent_does_not_pass_for_another_platform(disease, with_controls, only):
    cohort = only(disease.new_patients(150).cohort, ["expression"])
    tumours = cohort.omics["expression"]
    normal = np.nanmean(disease.new_patients(20, tissue="normal").cohort.omics["expression"].values, 0)
    unknown = normal + np.random.default_rng(0).normal(0, 0.3, len(normal))
    diluted = replace(tumours, values=mixed(tumours.values, unknown, 0.35, True).astype(np.float32))

    table = with_controls.predict(replace(cohort, omics={"expression": diluted})).table

    impure = table.query("tumour_fraction < 0.45")
    assert len(impure) > 50
    assert not impure.query("called == 'yes'")["note"].str.contains("another platform").any()
