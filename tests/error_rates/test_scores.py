"""The coverage of evaluate's and predict's intervals, and the null rates of their tests."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation import class_metrics
from deepautoglioma.evaluation.scores import paired_difference, score_of
from deepautoglioma.evaluation.survival_metrics import curves_test
from deepautoglioma.stats.intervals import design_effect
from deepautoglioma.stats.survival import kaplan_meier
from scipy.special import chdtrc, expit

CLASSES = ["a", "b"]


def covered(estimates, truths):
    return np.mean([found.low <= truth <= found.high for found, truth in zip(estimates, truths, strict=True)])


def true_c_index(trial):
    """The mean over the folds' models, on pairs of new patients."""
    x, _, time, event = trial.draw(6000)
    comparable = (event == 1) & (time < np.roll(time, 1))
    return np.mean((x - np.roll(x, 1, axis=0))[comparable] @ trial.risk_weights() > 0)


@pytest.mark.parametrize("settings", [{"features": 1}, {"features": 20}, {"folds": 3}, {"size": 40}])
def test_cross_validated_noise_gives_a_c_index_of_chance_and_curves_that_do_not_differ(trials, settings):
    records = [trial.survival_records() for trial in trials(150, **settings)]
    assert covered([score_of(own, "c_index").interval() for own in records], [0.5] * 150) > 0.92
    tests = pd.DataFrame(map(curves_test, records))
    assert (tests.p < 0.05).mean() < 0.075
    assert (chdtrc(1, tests.statistic) < 0.05).mean() > 0.09  # were the folds taken as independent


@pytest.mark.parametrize("settings", [{"signal": 1.0, "folds": 3}, {"signal": 0.6, "size": 200}])
def test_a_real_c_index_is_covered_but_not_lost_in_its_interval(trials, settings):
    cohorts = list(trials(120, **settings))
    found = [score_of(trial.survival_records(), "c_index").interval() for trial in cohorts]
    assert covered(found, map(true_c_index, cohorts)) > 0.92
    assert np.mean([estimate.low > 0.5 for estimate in found]) > 0.5


@pytest.mark.slow
def test_external_survival_scores(trials):
    def records(trial):
        risk = trial.x[:, 0]
        predicted = {"risk": risk, "rank": 1.0 + (risk > 0), "worst_probability": expit(risk)}
        alive = np.exp(-365.25 / 700 * np.exp(risk))
        return trial.rows(1, time=trial.time, event=trial.event, survival_1y=alive, **predicted)

    (everyone,) = trials(1, size=30_000, features=1, signal=1.0)
    population = records(everyone).assign(fold=np.arange(30_000) % 100)
    cohorts = [records(trial) for trial in trials(150, size=60, features=1, signal=1.0)]
    for metric in ("c_index", "c_index_subtypes", "c_index_subtypes_ties_dropped", "brier_1y", "brier_plain"):
        found = [score_of(own, metric).interval() for own in cohorts]
        assert 0.91 < covered(found, [score_of(population, metric).value] * 150) < 0.995, metric


@pytest.mark.slow
def test_cross_validated_brier_scores(trials):
    found, truths = [], []
    for trial in trials(120, signal=1.0):
        own = trial.survival_records()
        found.append(score_of(own.assign(survival_1y=expit(0.3 - own.risk)), "brier_1y").interval())
        x = trial.draw(2000)[0]
        predicted = expit(0.3 - x @ trial.risk_weights())
        alive = np.exp(-365.25 / 700 * np.exp(x[:, :1]))
        truths.append(np.mean(alive * (1 - predicted) ** 2 + (1 - alive) * predicted**2))
    assert covered(found, truths) > 0.92


def calls(trial, truth, log_odds, fold):
    named = {"truth": np.where(truth, "b", "a"), "subtype": np.where(log_odds > 0, "b", "a")}
    chances = {"probability_a": expit(-log_odds), "probability_b": expit(log_odds)}
    return trial.rows(fold, **named, **chances, called=np.abs(log_odds) > 1)


def cross_validated_calls(trial, columns=slice(None)):
    truth = trial.age > 0
    log_odds = (trial.x @ trial.weights(truth * 1.0, columns))[np.arange(trial.size), trial.fold]
    return calls(trial, truth, log_odds, trial.fold)


def test_models_that_are_equally_useless_do_not_differ(trials):
    halves, p = (slice(0, 10), slice(10, 20)), []
    for trial in trials(120):
        risks = paired_difference(*map(trial.survival_records, halves), "c_index")
        subtypes = paired_difference(*(cross_validated_calls(trial, half) for half in halves), "accuracy")
        p.append((risks.p, subtypes.p))
    assert (np.mean(np.array(p) < 0.05, axis=0) < 0.075).all()


def coverage_by_metric(cohorts, truth):
    tables = pd.concat(class_metrics.class_metrics(own, CLASSES, per_class=True) for own in cohorts)
    tables = tables[tables.metric.isin(truth.index)]
    wanted = tables.metric.map(truth)
    return ((tables.low <= wanted) & (wanted <= tables.high)).groupby(tables.metric).mean()


def test_cross_validated_noise_gives_class_scores_of_chance(trials, monkeypatch):
    monkeypatch.setattr(class_metrics, "DRAWS", 300)
    chance = pd.Series({"accuracy": 0.5, "balanced_accuracy": 0.5, "auc": 0.5, "mcc": 0.0})
    assert (coverage_by_metric(map(cross_validated_calls, trials(100)), chance) > 0.9).all()


@pytest.mark.slow
@pytest.mark.parametrize("sharpness", [1.5, 12.0])
def test_every_external_class_score_is_covered(trials, sharpness, monkeypatch):
    """With the sharper model many cohorts have no mistake at all."""

    def calibrated(trial):
        log_odds = sharpness * trial.x[:, 0]
        return calls(trial, trial.random.random(trial.size) < expit(log_odds), log_odds, 1)

    monkeypatch.setattr(class_metrics, "DRAWS", 1)
    everyone = calibrated(*trials(1, size=50_000, features=1))
    truth = class_metrics.class_metrics(everyone, CLASSES, per_class=True).set_index("metric").value
    truth["calibration_error"] = 0.0
    monkeypatch.setattr(class_metrics, "DRAWS", 300)
    coverage = coverage_by_metric(map(calibrated, trials(250, size=40, features=1)), truth)
    assert len(coverage) == len(truth)
    assert coverage.min() >= 0.89, coverage.idxmin()
    assert coverage.mean() > 0.93


@pytest.mark.parametrize("cross_validated", [False, True])
def test_kaplan_meier_bands(trials, cross_validated):
    days, hits = np.array([150, 500, 1000]), []
    for trial in trials(300):
        group = trial.survival_records().risk > 0 if cross_validated else trial.age > 0
        curve = kaplan_meier(trial.time[group], trial.event[group], design_effect(cross_validated))
        at, alive = np.searchsorted(curve.times, days, side="right") - 1, np.exp(-days / 700)
        hits.append((curve.low[at] <= alive) & (alive <= curve.high[at]))
    assert (np.mean(hits, axis=0) > 0.92).all()
    assert cross_validated or np.mean(hits) < 0.975
