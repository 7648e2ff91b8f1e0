"""The null rates and coverage of what covariates prints, on out-of-fold calls."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.biology import covariates
from deepautoglioma.biology.held_out import HeldOut, held_out
from deepautoglioma.stats import association


def in_folds(trial, clinical):
    """Calls that know `age` as far as `clinical` says, and otherwise only noise."""
    risk = trial.x @ trial.risk_weights() + clinical * trial.age[:, None]
    fold = np.repeat(np.arange(trial.folds), trial.size)
    calls = pd.DataFrame(
        {"sample": trial.ids * trial.folds, "repeat": 1, "fold": fold, "risk": risk.T.ravel()}
    )
    calls["role"] = np.where(np.tile(trial.fold, trial.folds) == fold, "test", "train")
    calls["subtype"] = calls["pooled_subtype"] = np.where(calls.risk > 0, "S2", "S1")
    samples = pd.DataFrame({"patient": trial.ids, "time": trial.time, "event": trial.event}, trial.ids)
    return held_out(calls, samples, pd.DataFrame({"age": trial.age}, trial.ids))


def pooled(trial, clinical):
    """The same without the training rows, which only the comparison of models reads."""
    calls = trial.survival_records()
    calls["risk"] += clinical * trial.age
    calls["subtype"] = np.where(calls.risk > 0, "S2", "S1")
    return HeldOut(calls, calls, calls, pd.DataFrame({"age": trial.age}, trial.ids), external=False)


@pytest.mark.slow
def test_cox_models_find_nothing_in_calls_that_add_only_noise(trials):
    rejected = []
    for trial in trials(120, clinical=0.5):
        models = covariates.adjusted_models(pooled(trial, clinical=0.5))
        age, risk = models["risk"].regression.terms.itertuples()
        p = {
            "likelihood ratio of the subtype": models["subtype"].p,
            "likelihood ratio of the risk": models["risk"].p,
            "Wald of the subtype": models["subtype"].regression.terms.p.iloc[-1],
            "Wald of the risk": risk.p,
            "proportional hazards of the risk": risk.proportional_p,
            "proportional hazards overall": models["risk"].regression.proportional_p,
        }
        missed = {"interval of age": not age.low < np.exp(0.5) < age.high}
        rejected.append({name: value < 0.05 for name, value in p.items()} | missed)
    assert pd.DataFrame(rejected).mean().loc[lambda rates: rates > 0.09].to_dict() == {}


@pytest.mark.slow
def test_noise_is_not_associated_and_does_not_rank_within_groups(trials):
    rejected = []
    for trial in trials(100, clinical=0.5):
        data = pooled(trial, clinical=0)
        data.clinical["age"] = np.where(trial.age > 0, "old", "young")
        tests, strata = covariates.associations(data).iloc[0], covariates.within_strata(data).iloc[-1]
        rejected.append((tests.p < 0.05, tests.log_rank_p_within < 0.05, not strata.low < 0.5 < strata.high))
    assert (np.mean(rejected, axis=0) <= 0.09).all()


@pytest.mark.slow
def test_noise_is_no_gain(trials):
    models = pd.concat(
        covariates.compare_models(in_folds(trial, clinical=1)) for trial in trials(40, clinical=0.5, folds=3)
    )
    assert (models.gain_low[models.model.str.startswith("clinical +")] > 0).mean() <= 0.025


@pytest.mark.parametrize(("size", "groups"), [(30, 2), (150, 2), (60, 4)])
def test_a_measurement_against_unrelated_subtypes(size, groups):
    random = np.random.default_rng(0)
    p = [
        association.compare_numbers(random.lognormal(size=size), np.arange(size) % groups).p
        for _ in range(400)
    ]
    assert np.mean(np.array(p) < 0.05) == pytest.approx(0.05, abs=0.025)


@pytest.mark.parametrize(("size", "shape"), [(16, (2, 2)), (200, (2, 2)), (30, (3, 3)), (200, (4, 3))])
def test_groups_or_batches_against_unrelated_subtypes(size, shape, monkeypatch):
    monkeypatch.setattr(association, "RANDOM_TABLES", 499)
    random = np.random.default_rng(0)
    tables = random.multinomial(size, np.full(np.prod(shape), 1 / np.prod(shape)), 200).reshape(-1, *shape)
    p = np.array([association.compare_counts(t).p for t in tables if t.sum(0).all() and t.sum(1).all()])
    assert 0 < np.mean(p < 0.05) < 0.08
