"""cross_validate takes any legal chain, and uses or refuses every setting."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from deepautoglioma import InputError, Model, cross_validate
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.parts import evaluate
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.evaluation.variants import without_networks
from pypdf import PdfReader
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

QUICK = {"encode": {"method": "pca", "latent": 8}, "classify": {"method": "ridge"}}


def chain(roles, **settings):
    model = Model.start()
    for role in ("prepare", *roles.split()):
        model.steps.append(model.step_from_preset(role, **settings.get(role, {})))
    return model


@pytest.mark.parametrize(
    ("roles", "scored"),
    [
        ("encode cluster", {"c_index_subtypes", "log_rank_p"}),
        ("encode cluster classify", {"c_index_subtypes", "log_rank_p"}),
        ("encode cluster risk", {"c_index", "c_index_subtypes", "log_rank_p"}),
        ("encode risk classify", {"c_index"}),
        ("risk", {"c_index"}),
    ],
)
def test_a_chain_is_scored_on_what_it_predicts(roles, scored, cohort):
    source = {"source": "latent" if "encode" in roles else "features"}
    compare = ["single-omics", "shuffled", "encoders"] if roles in ("encode cluster", "risk") else []
    result = cross_validate(
        chain(roles, **QUICK, risk=source), cohort, folds=2, covariates="age", compare=compare
    )
    scores = scores_of(result.tables["metrics"].frame, "cv")["value"]
    assert set(scores.index) & {"c_index", "c_index_subtypes", "log_rank_p"} == scored
    assert scores.iloc[0] > 0.6
    if compare:
        shuffled = result.tables["comparisons"].frame.set_index("model").loc["shuffled"]
        assert shuffled["difference"] == pytest.approx(scores.iloc[0] - shuffled["value"])
    assert ("subtypes" in result.headline[0]) == ("cluster" in roles)
    assert ("Only the risk score was scored" in " ".join(result.summary)) == (roles == "encode risk classify")


def test_a_chain_that_predicts_nothing_is_refused(cohort):
    with pytest.raises(InputError, match="Add Classify, Cluster or Risk"):
        cross_validate(chain("encode", **QUICK), cohort)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"protocol": "loo"}, "cannot be 'loo'"),
        ({"compare": ["xgboost"]}, "cannot be 'xgboost'"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": -1}, "from 0"),
        ({"repeats": 0}, "from 1"),
        ({"fold": 3}, "no setting 'fold'"),
        ({"folds": 0, "grid": "encode.size=1"}, "no such setting"),
        ({"grid": "classify.dropout=0,0.2"}, "reads no such setting"),
    ],
)
def test_a_bad_setting_is_refused(settings, message, models, cohort):
    with pytest.raises(InputError, match=message):
        cross_validate(models["classification"], cohort, **settings)


def test_settings_are_read_as_on_the_command_line(models):
    design = Design.of(models["prognosis"], covariates="age, grade", compare=(), folds=np.int64(3), grid=None)
    assert design == Design(folds=3, covariates=["age", "grade"])


def test_settings_that_no_folds_leave_unused_are_mentioned(models, cohort):
    assert cross_validate(models["classification"], cohort, folds=0).summary == []
    assert "not used" in cross_validate(models["classification"], cohort, folds=0, repeats=2).summary[0]


def test_a_recipe_is_scored_on_the_labels_of_the_cohort_given(models, cohort):
    renamed = replace(cohort, samples=cohort.samples.assign(label="other " + cohort.samples["label"]))
    result = cross_validate(models["classification"], renamed, folds=2)
    assert scores_of(result.tables["metrics"].frame, "cv")["value"]["accuracy"] > 0.9


def test_known_subtypes_are_compared_with_a_clinical_classifier(cohort):
    age = cohort.clinical["age"].astype(float)
    age.iloc[:20] = np.nan
    cohort = replace(cohort, clinical=cohort.clinical.assign(age=age.map(str, na_action="ignore")))
    result = cross_validate(chain("classify", **QUICK), cohort, folds=3, covariates=["age"])
    folds = result.tables["folds"].frame.join(age, on="sample").join(cohort.samples["label"], on="sample")
    right = []
    for _, fold in folds.dropna(subset="age").groupby("fold"):
        train, test = fold[fold.role == "train"], fold[fold.role == "test"]
        known, new = ((rows[["age"]] - train.age.mean()) / train.age.std() for rows in (train, test))
        right += list(LogisticRegression().fit(known, train.label).predict(new) == test.label)
    clinical = result.tables["comparisons"].frame.set_index("model").loc["clinical"]
    assert clinical["value"] == pytest.approx(np.mean(right))
    assert f"Among the {len(right)} patients with every covariate, the model beat" in result.headline[-1]


def test_the_printed_p_is_of_the_curves_drawn(models, cohort, log_rank_by_hand):
    model = models["prognosis"].edit("cluster", k=4).fit(cohort)
    model.get("cluster").k = 0  # as if the data had chosen it, so that the folds choose otherwise
    design = Design(folds=2, repeats=2)
    result = summarise(evaluate(design, model, cohort), design, model)
    drawn = result.tables["predictions"].frame.query("repeat == 1 and split == 'cv'")
    expected = log_rank_by_hand(drawn["time"], drawn["subtype"], drawn["event"])
    p = scores_of(result.tables["metrics"].frame, "cv")["value"]["log_rank_p"]
    freedom = drawn["subtype"].nunique() - 1
    assert freedom > 1
    assert p == pytest.approx(chi2.sf(expected / 2, freedom))
    (figure,) = PdfReader(BytesIO(result.figures["evaluate"].pdf)).pages
    assert f"Log-rank p = {p:.2g}" in figure.extract_text()


@pytest.mark.parametrize(
    ("roles", "name", "methods"),
    [
        ("encode classify", "no-network", ["pca", "linear"]),
        ("encode cluster risk classify", "pca", ["pca", "svm"]),
    ],
)
def test_the_baseline_without_networks(roles, name, methods):
    plain = without_networks(chain(roles))
    assert (plain.name, [plain.recipe.get(role).method for role in ("encode", "classify")]) == (name, methods)
    assert without_networks(plain.recipe) is None
