"""The suite's own knowledge of what is mistaken for glioma."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Model, Prepare
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.recognition.reference import OmicReference, load_reference, save_reference
from deepautoglioma.simulate import simulate
from deepautoglioma.steps.controls import BUILT_IN, Controls


@pytest.fixture(scope="module")
def reference(disease, frame, tmp_path_factory):
    """Of the simulated disease, made and stored as the glioma reference is."""
    platforms = [disease.new_patients(60, platform=name, draw=3).cohort for name in ("same", "other")]
    kinds = {kind: disease.new_patients(10, tissue=kind, draw=3).cohort for kind in ("normal", "look-alike")}
    learnt = {
        omic: OmicReference.fit(
            [frame(cohort, omic) for cohort in platforms],
            [{kind: frame(cohort, omic) for kind, cohort in kinds.items()}],
            measured.features,
            "normal",
            ranked=omic == "expression",
        )
        for omic, measured in disease.cohort.omics.items()
    }
    save_reference(learnt, path := tmp_path_factory.mktemp("reference") / "reference.npz")
    return load_reference(path)


def test_a_cohort_of_the_references_disease_gets_its_checks_unasked(disease, reference, quick_chain):
    model = quick_chain(Controls(reference=reference)).fit(disease.cohort)
    for kind in ("normal", "look-alike"):
        assert (model.predict(disease.new_patients(tissue=kind).cohort).table["resembles"] == kind).all()
    assert not model.predict(disease.new_patients(platform="other").cohort).review.resembles
    impure = model.predict(disease.new_patients(purity=0.5).cohort).table
    assert impure["tumour_fraction"].median() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("other", ["another cancer", "the look-alike tumour"])
def test_a_cohort_of_another_disease_does_not(disease, reference, quick_chain, other):
    cohort = (
        simulate(80, 900, 900, seed=6)
        if other == "another cancer"
        else disease.new_patients(80, tissue="look-alike")
    )
    controls = quick_chain(Controls(reference=reference)).fit(cohort.cohort).get("controls")
    assert not controls.checks_ and not controls.purity_


def drawn_from_the_summaries(omic, kind, count):
    """Simulated samples around the built-in reference's profile of gliomas, or of one kind of control."""
    check, rng = load_reference()[omic].check, np.random.default_rng(count)
    shift = check.contrasts[:, check.kinds.index(kind)] if kind else 0
    varied = rng.standard_normal((count, check.programmes.shape[1])) @ check.programmes.T * (not kind)
    values = check.centre + check.scale * (shift + varied + rng.normal(0, 0.3, varied.shape))
    values = values.clip(0, 1) if omic == "methylation" else 12 * values
    ids = pd.Index([f"s{number}" for number in range(count)])
    samples = pd.DataFrame(
        {"patient": ids, "label": np.where(varied @ check.programmes[:, 0] > 0, "a", "b")}, ids
    )
    return Cohort(samples, {omic: Omic(values.astype(np.float32), check.features, np.arange(count))})


@pytest.mark.parametrize(
    ("omic", "kind"),
    [
        ("methylation", "normal brain"),
        ("expression", "normal brain"),
        ("expression", "pilocytic astrocytoma"),
    ],
)
def test_the_built_in_reference_applies_to_gliomas_whatever_the_model_reads(omic, kind):
    cohort = drawn_from_the_summaries(omic, None, 60)
    measured, rng = cohort.omics[omic], np.random.default_rng(0)
    own = pd.Index([f"own{number}" for number in range(60)])

    def widened(given):
        values = np.hstack([given.omics[omic].values, rng.random((len(given), 60), np.float32)])
        return replace(
            given, omics={omic: Omic(values, measured.features.append(own), np.arange(len(given)))}
        )

    model = Model([Prepare(), Classify(method="ridge", limit_to=own)]).fit(widened(cohort))
    assert [entry["source"] for entry in model.get("controls").checks_] == [BUILT_IN]
    assert (model.predict(widened(drawn_from_the_summaries(omic, kind, 5))).table["resembles"] == kind).all()


def test_the_built_in_reference_leaves_the_simulated_cancer_alone(without_controls):
    assert not without_controls.get("controls").checks_


def test_no_check_is_claimed_for_methylation_that_is_given_by_gene(disease, reference, quick_chain):
    cpgs = disease.cohort.omics["methylation"]
    by_gene = replace(cpgs, features=pd.Index([f"GENE{number}" for number in range(len(cpgs.features))]))
    cohort = replace(disease.cohort, omics=disease.cohort.omics | {"methylation": by_gene})
    checks = pd.DataFrame(quick_chain(Controls(reference=reference)).fit(cohort).card["checks"])
    present = checks.query("check == 'controls'").groupby("omic")["present"].any()
    assert present.to_dict() == {"expression": True, "methylation": False}
