import numpy as np
import pandas as pd
import pytest
from deepautoglioma.stats.cox import fit_cox
from deepautoglioma.stats.cox_models import held_out_risk, regress
from numpy.testing import assert_allclose


def fit(patients, *names):
    return regress(patients[list(names)], patients.time.to_numpy(float), patients.event.to_numpy())


def test_hazard_ratios_and_checks_match_r(patients, r):
    full = fit(patients, "strong", "weak", "group")
    assert list(full.terms.level) == ["per 1", "per 10", "a", "b", "c"]
    assert list(full.terms.note) == ["", "", "reference", "", ""]
    terms, units = full.terms.drop(index=2), np.array([1, 10, 1, 1])
    assert_allclose(np.log(terms.hazard_ratio) / units, r["plain coef"], rtol=1e-6)
    assert_allclose(np.log(terms.high / terms.low) / units, 2 * 1.959964 * r["plain se"], rtol=1e-6)
    assert_allclose([*terms.proportional_p[:3], full.proportional_p], r["zph"], rtol=1e-6)
    assert_allclose(full.p_against(fit(patients, "strong", "weak")), r["likelihood ratio"], rtol=1e-6)


def test_crossing_hazards_are_noticed():
    random = np.random.default_rng(0)
    group = np.repeat(["early", "late"], 150)
    time = random.weibull(np.where(group == "early", 0.6, 3))
    assert regress(pd.DataFrame({"group": group}), time, np.ones(300)).proportional_p < 1e-6


def test_a_repeated_variable_gets_no_estimate_and_leaves_the_first_alone(patients):
    patients = patients.assign(copy=patients.group.str.upper(), flat=1.0)
    once, twice = fit(patients, "group"), fit(patients, "group", "copy", "flat")
    assert_allclose(twice.terms.hazard_ratio[:3], once.terms.hazard_ratio)
    assert set(twice.terms.note[4:]) == {"no information of its own"}
    assert np.isnan(twice.p_against(once))


def test_a_group_without_deaths_is_marked_and_is_never_the_reference(patients):
    terms = fit(patients.assign(event=patients.event * (patients.group != "a")), "group", "strong").terms
    assert list(terms.note) == ["too few deaths to estimate", "reference", "", ""]
    assert list(terms.hazard_ratio.notna()) == [False, True, True, True]


def test_variables_that_differ_only_in_survivors_are_called_entangled(patients):
    patients = patients.assign(site=patients.site.astype(str))
    patients["near"] = patients.site.mask((patients.event == 0) & (patients.index < 15), "2")
    assert list(fit(patients, "site", "near").terms.note) == ["reference", "entangled with other terms"] * 2


def test_a_strong_skewed_variable_is_fitted_to_its_optimum():
    random = np.random.default_rng(0)
    size = random.lognormal(0, 2.5, 80)
    time, event = random.exponential(1 / (1 + size) ** 2), np.ones(80)
    best = fit_cox(size[:, None], time, event).log_likelihood
    assert regress(pd.DataFrame({"size": size}), time, event).log_likelihood == pytest.approx(best)


def test_a_variable_that_orders_the_deaths_gets_a_note_and_no_ratio():
    time = np.arange(1.0, 201)
    terms = regress(pd.DataFrame({"months": time / 30}), time, np.ones(200)).terms
    assert list(terms.note) == ["entangled with other terms"]
    assert terms[["hazard_ratio", "p"]].isna().all(axis=None)


def test_held_out_risk_is_the_cox_models_and_treats_strangers_as_average(patients, design, r):
    train = patients[["strong", "weak", "group"]]
    risk = held_out_risk(train, patients.time, patients.event, train)
    assert_allclose(risk, (design - design.mean(axis=0)) @ r["plain coef"], atol=0.02)
    stranger = pd.DataFrame({"strong": [np.nan], "weak": [np.nan], "group": ["z"]})
    assert held_out_risk(train, patients.time, patients.event, stranger) == pytest.approx(0)


def test_a_fold_in_which_nothing_varies_ties_every_patient(patients):
    flat = pd.DataFrame({"group": ["a"] * len(patients)})
    assert not held_out_risk(flat, patients.time, patients.event, flat).any()
