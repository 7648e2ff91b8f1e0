from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import (
    Classify,
    Encode,
    InputError,
    Model,
    Prepare,
    Risk,
    cross_validate,
    load_model,
    save_model,
)
from deepautoglioma.io.clinical.covariates import group_key
from deepautoglioma.simulate import simulate
from deepautoglioma.stages.clinical_features import unused_clinical_features
from lifelines.utils import concordance_index

AGE_EFFECT, GRADE_EFFECT = 0.05, 1.0


def with_clinical_outcomes(cohort, seed):
    """Age and grade shorten survival beside the subtype, and a stain tells the class that no omic does."""
    rng, size = np.random.default_rng(seed), len(cohort)
    age, high, stained = rng.normal(50, 14, size).round(), rng.random(size) < 0.5, rng.random(size) < 0.5
    subtype = pd.factorize(cohort.samples["label"], sort=True)[0]
    time = rng.exponential(1500 * np.exp(-AGE_EFFECT * (age - 50) - GRADE_EFFECT * high - subtype))
    label = np.where(subtype == 0, "A", np.where(stained ^ (rng.random(size) < 0.05), "B", "C"))
    clinical = pd.DataFrame(
        {
            "age": age.astype(str),
            "grade": np.where(high, "G4", "G2"),
            "stain": np.where(stained, "yes", "no"),
        },
        cohort.samples.index,
    )
    samples = cohort.samples.assign(label=label, time=time.clip(max=2000), event=(time < 2000) * 1.0)
    selection = {"label": "class", "end_point": "os_days and os_event"}
    return replace(cohort, samples=samples, clinical=clinical.astype(object), selection=selection)


@pytest.fixture(scope="module")
def cohorts():
    simulation = simulate(400, seed=2)
    return with_clinical_outcomes(simulation.cohort, 0), with_clinical_outcomes(
        simulation.new_patients(400).cohort, 1
    )


def chain(last):
    return Model([Prepare(), Encode(method="pca", latent=16), last])


@pytest.fixture(scope="module")
def model(cohorts):
    return chain(Risk(clinical_features=["age", "grade"])).fit(cohorts[0])


def risk(model, cohort, **columns):
    return model.predict(replace(cohort, clinical=cohort.clinical.assign(**columns))).for_scoring().table


def test_the_true_effects_are_found(model):
    stack = model.get("risk").clinical_
    age, grade = stack.effects()
    assert age[0] / stack.features[0].scale == pytest.approx(AGE_EFFECT, abs=0.012)
    assert grade[1] - grade[0] == pytest.approx(GRADE_EFFECT, abs=0.3)


def test_each_known_feature_helps_and_none_leaves_the_omics_risk(model, cohorts):
    training, new = cohorts
    tables = [risk(model, new), risk(model, new, age=None), risk(model, new, age=None, grade=None)]
    scores = [
        concordance_index(new.samples["time"], -table["risk"], new.samples["event"]) for table in tables
    ]
    assert scores[0] > scores[1] + 0.02 > scores[2] + 0.03
    np.testing.assert_allclose(tables[2]["risk"], risk(chain(Risk()).fit(training), new)["risk"], atol=1e-5)


@pytest.mark.parametrize("columns", [{}, {"age": None}, {"age": None, "grade": None}])
def test_survival_keeps_its_level_whatever_is_known(model, cohorts, columns):
    new = replace(cohorts[1], clinical=cohorts[1].clinical.assign(**columns))
    predicted = model.predict(new).for_scoring().survival(365).mean()
    assert predicted == pytest.approx((new.samples["time"] > 365).mean(), abs=0.05)


@pytest.mark.parametrize(
    ("column", "value", "note"),
    [
        ("grade", "G3", "was not seen"),
        ("age", "18250", "is no number in"),
        ("age", "adult", "is no number in"),
        ("age", "-9", "is no number in"),
    ],
)
def test_an_unseen_value_counts_as_unknown_and_is_noted(model, cohorts, column, value, note):
    odd, unknown = (risk(model, cohorts[1], **{column: cell}) for cell in (value, None))
    np.testing.assert_allclose(odd["risk"], unknown["risk"])
    assert odd["note"].str.contains(f"'{value}', {note}").all()


def test_other_spellings_give_the_same_risk_after_saving(model, cohorts, tmp_path):
    save_model(model, tmp_path / "model.zip")
    new = cohorts[1]
    spelt = pd.DataFrame(
        {
            "Age": new.clinical["age"] + " years",
            "GRADE": new.clinical["grade"].map({"G2": "II", "G4": "WHO IV"}),
        }
    )
    again = risk(load_model(tmp_path / "model.zip"), replace(new, clinical=spelt))
    np.testing.assert_allclose(again["risk"], risk(model, new)["risk"], atol=1e-5)


def test_a_feature_under_a_near_name_is_pointed_out(model, cohorts):
    new = replace(cohorts[1], clinical=cohorts[1].clinical.rename(columns={"age": "age_at_surgery"}))
    (sentence,) = unused_clinical_features(model, model.apply(new))
    assert sentence.endswith("If the column 'age_at_surgery' holds it, rename it age.")


def test_only_grades_are_respelt():
    assert [group_key(cell) for cell in ("Grade 3", "3.0", "IIIa", "Male", "30")] == [
        "3",
        "3",
        "iiia",
        "male",
        "30",
    ]


def test_a_classifier_uses_a_feature_and_is_unsure_without_it(cohorts):
    training, new = cohorts
    fitted = chain(Classify(method="discriminant", clinical_features=["stain", "age"])).fit(training)
    assert (risk(fitted, new)["subtype"] == new.samples["label"].to_numpy()).mean() > 0.9
    assert (risk(fitted, new, stain=None)["called"][new.samples["label"].to_numpy() != "A"] == "no").all()


@pytest.mark.parametrize(
    "step", [Risk(clinical_features=["OS days"]), Classify(method="ridge", clinical_features=["class"])]
)
def test_the_outcome_is_refused_as_a_feature(cohorts, step):
    with pytest.raises(InputError, match="is what the model predicts"):
        chain(step).fit(cohorts[0])


def test_the_evaluation_shows_the_model_with_without_and_them_alone(model, cohorts):
    result = cross_validate(model, cohorts[0], folds=3, compare=[])
    scores = (
        result.tables["metrics"]
        .frame.query("metric == 'c_index' and split == 'cv'")
        .set_index("model")["value"]
    )
    assert scores["pipeline"] > max(scores["no-clinical-features"], scores["clinical-features"]) + 0.03
    assert "With age and grade, the risk score beat the same model without" in " ".join(result.headline)
