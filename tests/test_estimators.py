import mudata
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from deepautoglioma import InputError, SubtypeClassifier, SurvivalModel, load_model, read_tables, save_model
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

QUICK = {"latent": 8, "settings": {"encode": {"method": "pca"}}}


@pytest.fixture(scope="module")
def X(test_data):
    omics = ("expression", "methylation")
    return pd.concat(
        {name: pd.read_table(test_data / f"{name}.tsv", index_col=0).T for name in omics}, axis=1
    )


@pytest.fixture(scope="module")
def clinical(X, test_data):
    return pd.read_table(test_data / "clinical.tsv", index_col=0).loc[X.index]


@pytest.fixture(scope="module")
def survival(clinical):
    return clinical[["os_days", "os_event"]].set_axis(["time", "event"], axis=1)


@pytest.fixture(scope="module")
def classifier(X, clinical, test_data):
    annotation = test_data / "annotation.tsv"
    return SubtypeClassifier("discriminant", annotation=annotation, **QUICK).fit(
        X[:90], clinical["subtype"][:90]
    )


def test_a_clone_has_the_settings_and_nothing_learnt(classifier, X):
    copy = clone(classifier)
    assert is_classifier(copy) and copy.get_params() == classifier.get_params()
    with pytest.raises(NotFittedError):
        copy.predict(X)


def test_it_calls_held_out_samples_as_its_saved_model_does(classifier, X, clinical, tmp_path):
    assert classifier.score(X[90:], clinical["subtype"][90:]) > 0.8
    save_model(classifier.model_, tmp_path / "model.zip")
    saved = load_model(tmp_path / "model.zip").predict(read_tables(X[90:], training=False)).for_scoring()
    expected = saved.probabilities.loc[X.index[90:], classifier.classes_]
    np.testing.assert_allclose(classifier.predict_proba(X[90:]), expected, atol=1e-5)


def test_a_row_depends_on_nothing_else(classifier, X):
    everything, rows = classifier.predict_proba(X[90:]), [12, 3, 12]
    some = X[90:].iloc[rows, ::-1].set_axis(["TCGA-AA-0001-02", "Total", "Total"])
    np.testing.assert_allclose(classifier.predict_proba(some), everything[rows], atol=1e-5)
    np.testing.assert_allclose(classifier.predict_proba(some[:1]), everything[rows[:1]], atol=1e-5)
    np.testing.assert_allclose(classifier.predict_proba(X[90:].droplevel(0, axis=1)), everything, atol=1e-5)


def test_calls_give_reasons_where_predict_always_answers(classifier, X):
    some = X["expression"][90:93].copy()
    some.iloc[1] = np.random.default_rng(0).permutation(some.iloc[1])
    calls = classifier.calls(some)
    assert calls.index.equals(some.index) and calls["called"].tolist() == ["yes", "no", "yes"]
    assert calls["reason"].iloc[1] and calls["subtype"].iloc[1] == ""
    assert set(classifier.predict(some)) <= set(classifier.classes_)


def test_an_x_with_none_of_the_features_gets_no_answer(classifier, X):
    with pytest.raises(InputError, match="none of the model's features"):
        classifier.predict(X["expression"][90:93].add_prefix("other"))


def test_a_search_with_numbers_for_classes(X, clinical):
    y = clinical["subtype"].map({"Type A": 10, "Type B": 2, "Type C": 1}).to_numpy()
    search = GridSearchCV(
        SubtypeClassifier("ridge"),
        {"budget": np.array([2, 100])},
        scoring="neg_log_loss",
        cv=2,
        error_score="raise",
    )
    scores = search.fit(X, y).cv_results_["mean_test_score"]
    assert scores.min() > -np.log(3) and scores[0] != scores[1]
    assert search.classes_.tolist() == [1, 2, 10] and (search.predict(X) == y).mean() > 0.9


@pytest.mark.parametrize("form", ["array", "AnnData", "MuData"])
def test_cross_validation_on_other_forms_of_x(X, clinical, form):
    X = X.dropna(subset=X.columns[:1])
    with mudata.set_options(pull_on_update=False):
        parts = {name: AnnData(X[name].dropna(how="all")) for name in X.columns.unique(0)}
        given = {
            "array": X["expression"].to_numpy(),
            "AnnData": parts["expression"],
            "MuData": mudata.MuData(parts),
        }
        y = clinical["subtype"][X.index]
        scores = cross_val_score(SubtypeClassifier("ridge"), given[form], y, cv=2, error_score="raise")
    assert scores.min() > 0.8


def test_shuffled_labels_score_as_chance(X, clinical):
    y = np.random.default_rng(0).permutation(clinical["subtype"])
    assert cross_val_score(SubtypeClassifier("ridge"), X, y, cv=2).mean() < 0.55


def test_survival_in_either_form_and_any_unit(X, survival):
    months = np.rec.fromarrays([survival["event"] == 1, survival["time"] * 12 / 365.25], names="died,months")
    by_day = SurvivalModel(2, **QUICK).fit(X[:90], survival[:90])
    by_month = SurvivalModel(2, time_unit="months", **QUICK).fit(X[:90], months[:90])
    assert by_day.score(X[90:], survival[90:]) == by_month.score(X[90:], months[90:]) > 0.6
    alive = by_day.predict_survival(X[90:], [365.25, 730.5])
    np.testing.assert_allclose(alive, by_month.predict_survival(X[90:], [12, 24]), atol=1e-3)
    assert (alive[:, 0] > alive[:, 1]).all()
    worst = by_day.predict_proba(X[90:])[:, -1]
    assert len(by_day.subtypes_) == 2 and np.corrcoef(worst, by_day.predict(X[90:]))[0, 1] > 0.3


def test_a_search_for_survival(X, survival):
    search = GridSearchCV(SurvivalModel(2, **QUICK), {"budget": [20, 200]}, cv=2, error_score="raise")
    scores = search.fit(X, survival).cv_results_["mean_test_score"]
    assert scores.min() > 0.55 and scores[0] != scores[1]


def test_mistakes_are_named(X, clinical, survival):
    y, empty = clinical["subtype"], X.copy()
    empty.iloc[4] = np.nan
    for estimator, data, outcome, message in [
        (SubtypeClassifier(settings={"encoder": {}}), X, y, "no step 'encoder'"),
        (SubtypeClassifier(latent=4, settings={"encode": {"latent": 8}}), X, y, "Give it once"),
        (SubtypeClassifier("ridge", latent=4), X, y, "no latent features"),
        (SubtypeClassifier("tree"), X, y, "tree"),
        (SubtypeClassifier(), X, y.replace("Type A", "unknown"), "class 'unknown'"),
        (SubtypeClassifier(), empty, y, f"'{X.index[4]}' has no values"),
        (SubtypeClassifier(), X["expression"].assign(sex="F"), y, "'sex' is not numeric"),
        (SurvivalModel(), X, survival["time"], "who died"),
        (SurvivalModel(), X, survival.assign(event=survival["event"] + 1), "who died"),
    ]:
        with pytest.raises(InputError, match=message):
            estimator.fit(data, outcome)
