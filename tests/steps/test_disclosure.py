"""Attempts to rebuild a patient from a saved model."""

import zipfile
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import (
    Classify,
    Cluster,
    Cohort,
    Differential,
    Encode,
    InputError,
    Model,
    Prepare,
    Risk,
    Survival,
    load_model,
    save_model,
)
from deepautoglioma.cohort import Omic
from deepautoglioma.stages.recalibrate import recalibrate
from safetensors.numpy import load
from scipy.stats import zscore

CPGS = 600
CPG_NAMES = pd.Index([f"cg{n:03}" for n in range(CPGS)])


def odd_cohort(size, oddity=""):
    """Two classes, and noise that is each patient's own. Patient 0 is the odd one."""
    rng = np.random.default_rng(size)
    label = np.arange(size) % 2
    own = rng.normal(size=(size, CPGS))
    own[0] *= 3 if oddity == "outlier" else 1
    betas = 0.5 + 0.03 * (own + np.outer(label - 0.5, rng.normal(size=CPGS)))
    if oddity == "own features":
        betas[1:, : CPGS // 2] = np.nan
    genes = 8 + rng.normal(size=(size, 90)) + np.outer(label, rng.normal(size=90))
    samples = pd.DataFrame(
        {"label": np.array(["a", "b"], object)[label], "time": rng.uniform(90, 900, size) * (1 + label)},
        [f"P{number}" for number in range(size)],
    ).assign(event=1.0, patient=lambda table: table.index)
    samples.loc["P0", {"no label": ["label"], "no survival": ["time", "event"]}.get(oddity, [])] = np.nan
    with_genes = np.where((np.arange(size) == 0) & (oddity == "one omic"), -1, np.arange(size))
    omics = {
        "expression": Omic(genes.astype("f"), pd.Index([f"G{n}" for n in range(90)]), with_genes),
        "methylation": Omic(betas.astype("f"), CPG_NAMES, np.arange(size)),
    }
    return Cohort(samples, omics), own - own.mean(0)


def stored_profiles(model, path):
    """Every stored vector over the CpGs, both as it is and in betas."""
    save_model(model, path)
    vectors = []
    for array in load(zipfile.ZipFile(path).read("arrays.safetensors")).values():
        for axis in (
            np.flatnonzero(np.isin(array.shape, (CPGS, CPGS + 90))) if array.dtype.kind == "f" else ()
        ):
            vectors += list(np.moveaxis(array, axis, -1).reshape(-1, array.shape[axis])[:, -CPGS:])
    return np.nan_to_num([vector for vector in vectors if np.ptp(vector) > 0])


def fitted(cohort, method, scaling="standard"):
    steps = [Prepare(scaling=scaling), Differential(), Survival(), Encode(method="pca")]
    return Model([*steps, Risk(source="features"), Classify(method=method)]).fit(cohort)


@pytest.mark.parametrize(
    ("size", "oddity", "method", "scaling"),
    [
        (60, "one omic", "svm", "standard"),
        (60, "no label", "forest", "standard"),
        (60, "no label", "ridge", "robust"),
        (60, "no survival", "discriminant", "standard"),
        (60, "outlier", "ridge", "minmax"),
        (60, "outlier", "linear", "standard"),
        (60, "no label", "linear", "standard"),
        (11, "one omic", "linear", "standard"),
        (11, "one omic", "ridge", "standard"),
        (10, "", "svm", "standard"),
    ],
)
def test_no_patient_lies_in_the_span_of_the_stored_profiles(size, oddity, method, scaling, tmp_path):
    cohort, own = odd_cohort(size, oddity)
    model = fitted(cohort, method, scaling)
    stored = stored_profiles(model, tmp_path / "model.zip").astype(float)
    spread = model.get("encode").panel_.scale["methylation"]
    for profiles in (stored, stored * spread):
        left = own.T - profiles.T @ np.linalg.lstsq(profiles.T, own.T, rcond=None)[0]
        assert (1 - (left**2).sum(0) / (own**2).sum(1)).max() < 0.8
    guesses = np.array([*stored, *(a - b for a, b in combinations(stored, 2) if np.ptp(a - b) > 0)])
    assert np.abs(zscore(guesses, axis=1) @ zscore(own[0]) / CPGS).max() < 0.9


def with_controls(cohort, kinds, cpgs=CPGS):
    """The cohort with controls that have its first CpGs, and each control's own noise."""
    rng = np.random.default_rng(1)
    own = rng.normal(size=(len(kinds), CPGS))
    shifts = {kind: rng.normal(0, 0.12, CPGS) for kind in sorted(set(kinds))}
    betas = (0.5 + 0.03 * own + [shifts[kind] for kind in kinds]).astype("f")
    ids = [f"control{number}" for number in range(len(kinds))]
    samples = pd.DataFrame({"patient": ids, "kind": kinds}, ids).eval("normal = kind == 'normal'")
    omics = {"methylation": Omic(betas[:, :cpgs], CPG_NAMES[:cpgs], np.arange(len(kinds)))}
    return replace(cohort, controls=Cohort(samples, omics)), own


def largest_share_rebuilt(own, stored, scales=()):
    """Of any one person's noise, by least squares on the stored profiles, each put on every scale."""
    profiles = np.vstack([stored, *(stored * scale for scale in scales)]).astype(float).T
    left = own.T - profiles @ np.linalg.lstsq(profiles, own.T, rcond=None)[0]
    return (1 - (left**2).sum(0) / (own**2).sum(1)).max()


@pytest.mark.parametrize("cpgs", [CPGS, CPGS // 4])
@pytest.mark.parametrize("oddity", ["one omic", "outlier", "two samples"])
def test_the_checks_of_a_cohort_with_controls_hold_no_tumour_and_no_control(oddity, cpgs, tmp_path):
    cohort, own = odd_cohort(60, oddity)
    if oddity == "two samples":
        cohort.samples.loc["P2", "patient"] = "P0"
    cohort, controls = with_controls(cohort, ["normal"] * 4 + ["look-alike"] * 5 + ["case-7731"], cpgs)
    model = Model([Prepare(), Classify(method="ridge")]).fit(cohort)
    stored = stored_profiles(model, tmp_path / "model.zip")
    check, purity = model.get("controls").checks_[0]["check"], model.get("controls").purity_["methylation"]
    scales = [learnt.scale if len(learnt.scale) == CPGS else 1 for learnt in (check, purity.dilution)]
    assert check.kinds == ["look-alike", "normal"]
    for scale in scales:
        assert largest_share_rebuilt(own, stored, [scale]) < (0.9 if oddity == "outlier" else 0.8)
        assert largest_share_rebuilt(controls, stored, [scale]) < 0.5
    text = b"".join(map((archive := zipfile.ZipFile(tmp_path / "model.zip")).read, archive.namelist()))
    assert not any(name in text for name in (b"case-7731", b"control0", b'"P0"'))


@pytest.mark.parametrize("oddity", ["no survival", "outlier"])
def test_a_recalibrated_model_holds_none_of_the_new_patients(oddity, tmp_path):
    cohort, own = odd_cohort(100, oddity)
    methylation = cohort.omics["methylation"]
    level, bias = np.random.default_rng(0).normal(0, [[0.12], [0.05]], (2, CPGS)).astype("f")
    methylation.values[:] += level
    methylation.values[:30] += bias
    model = fitted(cohort, "ridge").recipe().fit(cohort, np.arange(30, 100))
    new = Cohort(cohort.samples[:30], {"methylation": replace(methylation, rows=np.arange(30))})
    recalibrate(model, model.predict(new), tmp_path / "recalibrated.zip")
    model = load_model(tmp_path / "recalibrated.zip")
    (learnt,) = model.get("risk").recalibrations_
    assert len(learnt.profiles["methylation"]["mean"]) == CPGS
    assert largest_share_rebuilt(own[:30], stored_profiles(model, tmp_path / "model.zip")) < 0.5
    assert (np.diff(learnt.hazard) > 0).all()


def test_features_that_one_patient_has_are_not_stored(tmp_path):
    cohort, _ = odd_cohort(20, "own features")
    stored = stored_profiles(Model([Prepare()]).fit(cohort), tmp_path / "model.zip")
    assert len(stored) and not stored[:, : CPGS // 2].any()


def test_the_screens_scores_stay_out_of_the_file(tmp_path):
    cohort, _ = odd_cohort(20)
    model = Model([Prepare(), Differential(), Survival()]).fit(cohort)
    save_model(model, tmp_path / "model.zip")
    for role in ("differential", "survival"):
        saved = load_model(tmp_path / "model.zip").get(role).omics_["methylation"]
        assert saved.keys() <= {"passed", "ranking", "rankings"}
        np.testing.assert_array_equal(saved["passed"], model.get(role).omics_["methylation"]["passed"])


@pytest.mark.parametrize("patients", [1, 3])
@pytest.mark.parametrize("step", [Differential, lambda: Classify(method="ridge")])
def test_a_model_of_a_tiny_class_is_not_saved(patients, step, tmp_path):
    cohort, _ = odd_cohort(20)
    labels = ["rare"] * patients + list(cohort.samples["label"][patients:])
    model = Model([Prepare(), step()]).fit(replace(cohort, samples=cohort.samples.assign(label=labels)))
    with pytest.raises(InputError, match=f"'rare' has only {patients}"):
        save_model(model, tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())


def test_an_outlier_gets_no_centroid_and_no_death_is_dated():
    cohort, _ = odd_cohort(40, "outlier")
    model = Model([Prepare(), Encode(method="pca")])
    state = model.fit_transform(cohort)
    state.latent[0] += 100
    state = Cluster(k=3).fit(state, np.random.default_rng(0)).transform(state)
    assert np.unique(state.subtypes, return_counts=True)[1].min() >= 4
    risk = Risk().fit(state, np.random.default_rng(0))
    assert (np.diff(risk.hazard_) > 0).all()
    assert np.abs(cohort.samples["time"] - risk.days_[-1]).min() > 1e-3
