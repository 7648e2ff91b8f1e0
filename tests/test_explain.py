"""Explanations of simulated cohorts in which each feature's role is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import explain
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.model import Model
from deepautoglioma.steps.classify import Classify
from deepautoglioma.steps.encode import Encode
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.steps.risk import Risk

SIZE, CLASS = 150, np.arange(150) % 3
PLANTED = {"SHARED": (5, 5, 0), "OWN": (2, 0, 0), "BETWEEN": (0, -3, 3), "FAINT": (1.5, 0, 0)}
"""Ten features of each kind, with their shifts in the classes A, B and C."""


def simulated(omic="protein", seed=0):
    random = np.random.default_rng(seed)
    names = [f"{kind}{number}" for kind in (*PLANTED, "HARM", "HELP") for number in range(10)]
    names += [f"NOISE{number}" for number in range(140)]
    values, hazard = random.normal(size=(SIZE, len(names))), random.normal(size=SIZE)
    values[:, :40] += np.repeat(np.transpose(list(PLANTED.values())), 10, 1)[CLASS]
    values[:, 40:60] += np.outer(hazard, np.repeat([2, -2], 10))
    values += np.where(pd.Index(names).str.startswith("FAINT"), 1, random.uniform(8, 14, len(names)))
    ids = [f"P{number:03}" for number in range(SIZE)]
    outcomes = {"label": np.array(list("ABC"))[CLASS], "time": random.exponential(900 / np.exp(1.5 * hazard))}
    samples = pd.DataFrame({"patient": ids, **outcomes, "event": 1.0}, ids)
    return Cohort(samples, {omic: Omic(values.astype(np.float32), pd.Index(names), np.arange(SIZE))})


def fitted(cohort, *steps):
    model = Model([Prepare(), *steps])
    return model, model.fit_transform(cohort, recognise=False)


def kinds(table):
    return table["feature"].str.rstrip("0123456789")


@pytest.fixture(scope="module")
def classifier():
    return fitted(simulated(), Classify(method="ridge"))


def test_a_marker_sets_its_subtype_apart_from_the_nearest(classifier):
    found = explain.markers(*classifier)
    of_a, of_b = (found[found["subtype"] == name] for name in "AB")
    assert set(kinds(of_a[:20])) == {"OWN", "FAINT"} and len(of_a) <= 22
    assert set(kinds(of_b[:10])) == {"BETWEEN"} and set(of_b["nearest"][:10]) == {"A"}
    assert (of_b["mean"] - of_b["nearest_mean"])[:10].to_numpy() == pytest.approx(-3, abs=0.6)
    assert set(of_b["direction"][:10]) == {"low"}


def test_what_two_subtypes_share_is_in_their_contrasts_with_the_third(classifier):
    pairs = explain.contrasts(*classifier, top=10).groupby(["subtype", "other"])
    assert set(kinds(pairs.get_group(("A", "C")))) == {"SHARED"}
    assert set(kinds(pairs.get_group(("A", "B")))) == {"BETWEEN"}


def test_a_subtype_that_lacks_an_omic_is_not_compared_in_it():
    cohort = simulated()
    rows = np.where(CLASS == 2, -1, np.arange(SIZE))
    cohort = replace(cohort, omics=cohort.omics | {"other": replace(cohort.omics["protein"], rows=rows)})
    model, state = fitted(cohort, Encode(method="pca"), Classify(method="discriminant"))
    assert set(explain.markers(model, state).query("omic == 'other'")["nearest"]) == {"A", "B"}
    assert set(explain.contrasts(model, state).query("omic == 'other'")["other"]) == {"B"}


def test_noise_has_no_markers():
    cohort = simulated()
    labels = np.random.default_rng(1).permutation(cohort.samples["label"])
    classifier = fitted(
        replace(cohort, samples=cohort.samples.assign(label=labels)), Classify(method="ridge")
    )
    assert explain.markers(*classifier).empty and explain.contrasts(*classifier).empty


def test_explanations_cite_neither_background_nor_dead_probes():
    model, _ = fitted(simulated("expression"), Classify(method="ridge"))
    array = simulated("expression")
    omic = array.omics["expression"]
    omic.values[:, omic.features.get_loc("FAINT0")] = 9
    omic.values[:, omic.features.get_loc("SHARED0")] = 2
    found = explain.explain(model, model.apply(array), top=40)
    assert found["sample"].nunique() == SIZE
    assert "FAINT" not in set(kinds(found)) and "SHARED0" not in set(found.query("subtype != 'C'")["feature"])
    assert (found["feature"] == "SHARED0").sum() < 5 < 40 < (found["feature"] == "SHARED1").sum()


@pytest.mark.parametrize("steps", [[Encode(method="pca"), Risk()], [Risk(source="features")]])
def test_the_risk_score_is_made_of_the_planted_features(steps):
    found = explain.risk_composition(*fitted(simulated(), *steps), top=200)
    assert set(zip(kinds(found[:15]), found["direction"], strict=False)) == {
        ("HARM", "high"),
        ("HELP", "low"),
    }
    assert ((found["correlation"] > 0) == (found["direction"] == "high")).all()
    assert found["weight"].sum() == pytest.approx(1, abs=0.1)


def test_a_latent_feature_follows_what_it_is_made_of():
    model, state = fitted(simulated(), Encode(method="pca", latent=3))
    inputs = state.inputs["protein"]
    for row in explain.latent_composition(model, state, top=2).itertuples():
        values = inputs.take(inputs.features.get_indexer([row.feature]))[:, 0]
        assert np.corrcoef(values, state.latent[:, row.number])[0, 1] == pytest.approx(
            row.correlation, abs=0.01
        )
        assert abs(row.correlation) > 0.5
