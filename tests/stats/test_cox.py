import numpy as np
import pytest
from deepautoglioma.stats.cox import baseline_hazard, fit_cox, log_likelihood
from deepautoglioma.stats.survival import step_function
from numpy.testing import assert_allclose


@pytest.mark.parametrize("model", ["plain", "strata", "ridge"])
def test_matches_r(patients, design, r, model):
    settings = {"plain": {}, "strata": {"strata": patients.site}, "ridge": {"penalty": [20, 20, 0, 0]}}[model]
    fit = fit_cox(design, patients.time, patients.event, **settings)
    assert_allclose(fit.coef, r[f"{model} coef"], rtol=1e-6)
    assert_allclose(np.sqrt(np.diag(fit.covariance)), r[f"{model} se"], rtol=1e-6)
    assert_allclose(fit.log_likelihood, r[f"{model} loglik"], rtol=1e-8)
    given = log_likelihood(design @ fit.coef, patients.time, patients.event, settings.get("strata"))
    assert given == pytest.approx(fit.log_likelihood)


def test_a_poor_start_reaches_the_same_answer(patients, design, r):
    fit = fit_cox(design, patients.time, patients.event, start=[-8, 3, 10, -10])
    assert_allclose(fit.coef, r["plain coef"], rtol=1e-6)


def test_baseline_hazard_matches_r(patients, r):
    times, cumulative = baseline_hazard(
        patients.strong * r["screen strong"][0], patients.time, patients.event
    )
    assert_allclose(step_function(times, cumulative, [0, 3, 10, 40], first=0), r["baseline"], rtol=1e-9)


def test_collinear_columns_share_the_effect_and_a_constant_has_none(patients, r):
    x = np.column_stack([patients.strong, patients.strong, np.full(len(patients), 0.1)])
    fit = fit_cox(x, patients.time, patients.event)
    assert fit.coef[:2].sum() == pytest.approx(r["screen strong"][0])
    assert fit.coef[2] == 0
    assert np.diag(fit.covariance).min() > 1e6


@pytest.mark.filterwarnings("error")
def test_separation_and_more_columns_than_patients_stay_finite():
    time, event = np.arange(40.0), np.ones(40)
    assert 1 < fit_cox(-time[:, None], time, event).coef[0] < np.inf
    wide = fit_cox(np.random.default_rng(0).normal(size=(40, 60)), time, event)
    assert np.isfinite(wide.coef).all()
    assert wide.log_likelihood > -1


def test_risks_far_apart_do_not_overflow():
    assert log_likelihood([2000, 1000, 0], [1, 2, 3], [1, 1, 1]) == 0
    assert log_likelihood([0, 1000], [1, 2], [1, 1]) == pytest.approx(-1000)


def test_without_deaths_nothing_is_learnt(patients, design):
    alive = np.zeros(len(patients))
    assert not fit_cox(design, patients.time, alive).coef.any()
    assert len(baseline_hazard(patients.strong, patients.time, alive)[0]) == 0
