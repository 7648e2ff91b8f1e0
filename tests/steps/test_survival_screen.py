"""A fold's quicker Cox screen selects what the full one would."""

from dataclasses import replace

import numpy as np
from deepautoglioma import Model, Prepare, Survival
from deepautoglioma.stats.score_screen import score_screen
from deepautoglioma.steps import survival
from scipy.stats import chi2


def test_the_score_test_of_two_groups_is_the_log_rank_test(log_rank_by_hand):
    rng = np.random.default_rng(0)
    time, event, rows = rng.integers(1, 15, 80), rng.random(80) < 0.7, rng.permutation(100)[:80]
    matrix = np.where(rng.random((100, 5)) < 0.1, np.nan, rng.integers(7, 9, (100, 5)))
    matrix[:, 4] = 7.5
    expected = [log_rank_by_hand(time[x > 0], x[x > 0], event[x > 0]) for x in matrix[rows, :4].T]
    p = score_screen(matrix, time, event, rows, np.full(5, 7.5))
    np.testing.assert_allclose(p, [*chi2.sf(expected, 1), np.nan], rtol=1e-4)


def test_a_fold_passes_and_ranks_as_the_full_screen_does(large, monkeypatch):
    monkeypatch.setattr(survival, "FITTED_IN_FOLDS", 200)
    state = Model([Prepare()]).fit_transform(large.cohort)
    full, quick = (
        Survival().fit(replace(state, in_fold=in_fold), np.random.default_rng(0)).omics_
        for in_fold in (False, True)
    )
    for omic in full:
        assert "coef" not in quick[omic]
        assert np.array_equal(quick[omic]["passed"], full[omic]["passed"])
        assert len(full[omic]["ranking"]) > 100
        assert np.array_equal(quick[omic]["ranking"][:100], full[omic]["ranking"][:100])
