import numpy as np
import pytest
from deepautoglioma.stats import survival
from deepautoglioma.stats.intervals import Tally, mean_score
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import chi2


def test_kaplan_meier_matches_r(patients, r):
    curve = survival.kaplan_meier(patients.time, patients.event)
    at = np.searchsorted(curve.times, [0, 3, 10, 40], side="right") - 1
    assert_allclose(curve.at([0, 3, 10, 40]), r["km surv"])
    assert_allclose([curve.low[at], curve.high[at]], [r["km lower"], r["km upper"]])
    assert list(curve.at([-1, 1e9])) == [1, curve.survival[-1]]


def test_a_curve_without_deaths_stays_at_one():
    curve = survival.kaplan_meier([1, 2], [0, 0])
    assert_allclose([curve.survival, curve.low, curve.high], 1)


def test_log_rank_matches_r(patients, r):
    plain = survival.log_rank(patients.time, patients.event, patients.group)
    assert_allclose(plain, [r["logrank"][0], 2, chi2.sf(r["logrank"][0], 2)])
    within = survival.log_rank(patients.time, patients.event, patients.group, patients.site)
    assert_allclose(within.statistic, r["logrank strata"])


def test_a_design_effect_widens_the_band_by_its_square_root(patients):
    plain, wide = (survival.kaplan_meier(patients.time, patients.event, effect) for effect in (1, 4))
    widths = [np.log(np.log(curve.low[:20]) / np.log(curve.high[:20])) for curve in (plain, wide)]
    assert_allclose(widths[1], 2 * widths[0])


@pytest.mark.parametrize("strata", [None, [0] * 5])
def test_log_rank_by_hand_with_a_group_lost_before_the_first_death(strata):
    found = survival.log_rank([1, 2, 3, 4, 0.5], [1, 1, 1, 1, 0], list("aabbc"), strata)
    assert found[:2] == pytest.approx(((2 - 1 / 2 - 1 / 3) ** 2 / (1 / 4 + 2 / 9), 1))


def test_log_rank_with_nothing_to_compare(patients):
    assert np.isnan(survival.log_rank(patients.time, patients.event, 0 * patients.site).p)
    assert np.isnan(survival.log_rank(patients.time, 0 * patients.event, patients.site).p)
    assert np.isnan(survival.log_rank(patients.time, patients.event, patients.site, patients.site).p)


@pytest.mark.parametrize("stratified", [False, True])
def test_concordance_matches_r_in_any_block_size(patients, r, stratified, monkeypatch):
    monkeypatch.setattr(survival, "PAIRS_AT_ONCE", 1000)
    given = patients.strong.round(), patients.time, patients.event, patients.site if stratified else None
    expected = r["concordance coarse" + " + strata(site)" * stratified]
    scores, comparable, squares = survival.pairs_by_patient(*given)
    c_index, pairs = survival.c_index(*given), comparable.sum() / 2
    error = np.linalg.norm(scores - c_index * comparable) / pairs
    assert_allclose([c_index, error], expected[:2])
    concordant, discordant, tied = expected[2:]
    assert (pairs, scores.sum() / 2) == (concordant + discordant + tied, concordant + tied / 2)
    assert squares == concordant + tied / 4
    score = mean_score([Tally(patients.index, scores, comparable, squares)], 50, cross_validated=False)
    assert (score.value, score.error) == pytest.approx(expected[:2], rel=0.05)


def test_no_comparable_pair():
    assert np.isnan(survival.c_index([1, 2], [5, 5], [1, 1]))
    assert not np.any(survival.pairs_by_patient([1, 2], [5, 6], [0, 0])[1])


def test_brier_matches_rs_censoring_weights(patients, r):
    found = [
        survival.brier_terms(expit(-patients.strong), patients.time, patients.event, at).mean()
        for at in (3, 10, 40)
    ]
    assert_allclose(found, r["brier"])


def test_brier_past_the_last_follow_up_is_unknown():
    assert np.isnan(survival.brier_terms([0.5, 0.5], [1, 2], [1, 0], at=3)).all()
