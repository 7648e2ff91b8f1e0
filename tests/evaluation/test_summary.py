from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma.commands.evaluation import COMPARISONS
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.parts import evaluate
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.simulate import simulate
from lifelines.utils import concordance_index
from sklearn import metrics


def evaluated(model, cohort, **settings):
    design = Design(**{"folds": 3} | settings)
    design.check(model, cohort, "cohort")
    return summarise(evaluate(design, model, cohort), design, model)


def scores(result, split="cv", model="pipeline"):
    return scores_of(result.tables["metrics"].frame, split, model)["value"]


def with_outcomes(cohort, **columns):
    return replace(cohort, samples=cohort.samples.assign(**columns))


def shuffled(cohort):
    order = np.random.default_rng(0).permutation(len(cohort))
    return with_outcomes(
        cohort, **{name: cohort.samples[name].to_numpy()[order] for name in ("label", "time", "event")}
    )


def test_class_metrics_are_scikit_learns_on_the_listed_predictions(fit):
    cohort = simulate(signal=0.3).cohort
    result = evaluated(fit("classification", cohort), cohort, repeats=2)
    calls = result.tables["predictions"].frame.query("split == 'cv'")
    assert (
        calls.groupby("repeat")["sample"].apply(sorted).tolist()
        == [sorted(cohort.samples.index[cohort.complete])] * 2
    )
    references = {
        "accuracy": lambda t: metrics.accuracy_score(t["truth"], t["subtype"]),
        "balanced_accuracy": lambda t: metrics.balanced_accuracy_score(t["truth"], t["subtype"]),
        "f1": lambda t: metrics.f1_score(t["truth"], t["subtype"], average="macro"),
        "auc": lambda t: metrics.roc_auc_score(t["truth"], t.filter(like="probability_"), multi_class="ovr"),
        "sensitivity[Type B]": lambda t: metrics.recall_score(
            t["truth"] == "Type B", t["subtype"] == "Type B"
        ),
        "share_called": lambda t: t["called"].mean(),
    }
    for name, reference in references.items():
        assert scores(result)[name] == pytest.approx(
            np.mean([reference(t) for _, t in calls.groupby("repeat")])
        )
    assert 0.4 < scores(result)["accuracy"] < 1
    assert not result.tables["metrics"].frame.duplicated(["model", "split", "metric"]).any()


def test_c_indices_are_lifelines_within_folds(models, cohort):
    result = evaluated(models["prognosis"], cohort, folds=5, covariates=["age", "grade"])
    tested = result.tables["folds"].frame.query("role == 'test'").join(cohort.samples, on="sample")
    tested["rank"] = tested["subtype"].str[1:].astype(int)
    for metric, column in (("c_index", "risk"), ("c_index_subtypes", "rank")):
        expected = [concordance_index(f["time"], -f[column], f["event"]) for _, f in tested.groupby("fold")]
        assert scores(result)[metric] == pytest.approx(np.mean(expected))
    assert "the subtypes hold" in result.headline[0]
    assert set(result.tables["comparisons"].frame["model"]) == {"ridge-cox", "clinical"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["shuffled labels", "noise"])
def test_with_nothing_to_learn_accuracy_is_chance(kind, fit, cohort):
    cohort = (
        shuffled(cohort) if kind == "shuffled labels" else simulate(genes=5000, cpgs=5000, signal=0).cohort
    )
    result = evaluated(fit("classification", cohort, networks=True), cohort)
    assert scores(result)["accuracy"] < 1 / 3 + 0.12
    assert scores(result)["share_called"] < 0.05
    assert any("do not rely on its calls" in sentence for sentence in result.headline)


def test_with_shuffled_survival_no_subtypes_hold(fit, cohort):
    cohort = shuffled(cohort)
    result = evaluated(fit("prognosis", cohort), cohort, folds=5)
    assert scores(result)["c_index"] == pytest.approx(0.5, abs=0.12)
    assert "no subtypes were found that hold" in result.headline[0]


@pytest.mark.slow
def test_every_comparison_gets_a_paired_test(fit, cohort):
    model = fit(
        "classification", cohort, networks=True, encode={"budget": 100, "epochs": 2}, classify={"epochs": 1}
    )
    result = evaluated(model, cohort, folds=2, compare=list(COMPARISONS))
    table = result.tables["comparisons"].frame.set_index("model")
    assert set(table.index) == {
        *("majority", "ridge", "forest", "ann", "random-features", "all-features"),
        *("expression-only", "methylation-only", "shuffled", "pca", "icluster", "no-network"),
    }
    assert table["p"].between(0, 1).all()
    assert table["difference"].to_numpy() == pytest.approx(
        scores(result)["accuracy"] - table["value"], abs=0.01
    )
    assert table.loc["shuffled", "value"] < 0.5 < table.loc["expression-only", "value"]
    assert "The model did not clearly beat" in result.headline[1]
    assert result.headline[2].startswith("Neural networks added nothing clear: the same model with PCA")


def test_a_comparison_that_does_not_apply_says_why(models, cohort):
    result = evaluated(models["classification"], cohort, folds=2, compare=["encoders"])
    assert "it does not read the latent features" in " ".join(result.summary)


def test_the_holdout_protocol_scores_both_of_its_parts(models, cohort):
    result = evaluated(models["classification"], cohort, protocol="holdout", folds=2)
    calls = result.tables["predictions"].frame
    assert calls["sample"].is_unique
    assert calls["split"].str.startswith("holdout").mean() == pytest.approx(0.3, abs=0.01)
    assert min(scores(result, split)["accuracy"] for split in ("cv", "holdout")) > 0.9


def test_repeated_splits_score_survival(models, cohort):
    result = evaluated(models["prognosis"], cohort, protocol="splits")
    sizes = result.tables["predictions"].frame.groupby(["split", "repeat"]).size()
    assert (sizes["splits"].tolist(), sizes["splits-subset"].tolist()) == ([46] * 3, [2] * 3)
    assert scores(result, "splits")["c_index"] > 0.6


def test_few_deaths_leave_folds_without_any_and_still_give_a_result(fit, cohort):
    deaths = np.flatnonzero(cohort.complete & (cohort.samples["event"] == 1))[:7]
    cohort = with_outcomes(cohort, event=np.isin(np.arange(len(cohort)), deaths).astype(float))
    result = evaluated(fit("prognosis", cohort), cohort, folds=8)
    assert result.tables["predictions"].frame.groupby("fold")["event"].sum().min() == 0
    assert 0 <= scores(result)["c_index"] <= 1
    assert "Only 7 of these patients died" in " ".join(result.headline)


def test_zero_tied_missing_and_very_long_times(fit, cohort):
    time, event = cohort.samples["time"].to_numpy() // 200 * 20, cohort.samples["event"].to_numpy().copy()
    unknown, longest = np.flatnonzero(cohort.complete)[:2]
    time[unknown], event[unknown], time[longest] = np.nan, np.nan, 50_000
    cohort = with_outcomes(cohort, time=time, event=event)
    result = evaluated(fit("prognosis", cohort), cohort)
    calls = result.tables["predictions"].frame
    assert len(calls) == len(cohort) - 1
    assert (calls["time"].min(), calls["time"].max()) == (0, 50_000)
    assert scores(result)["c_index"] > 0.6
    assert "brier_5y" not in scores(result)  # no fold that tested such a patient had trained on one


def test_planted_markers_come_back_in_every_fold(models, cohort):
    table = evaluated(models["classification"], cohort).tables["stability"].frame
    assert table["share"].head(3).tolist() == [1, 1, 1]
    assert table["subtype"].head(3).tolist() == models["classification"].classes
    assert table["share"].min() == pytest.approx(1 / 3)
