"""Null rates of the pairwise contrasts and of the log-rank test between held-out risk groups."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation.records import risk_groups
from deepautoglioma.stats.intervals import design_effect
from deepautoglioma.stats.moments import moments
from deepautoglioma.stats.pairwise import Contrasts
from deepautoglioma.stats.survival import log_rank
from scipy.stats import ttest_ind


def test_contrasts_of_unequal_groups_are_welchs_test():
    group = np.repeat([0, 1, 2], [12, 60, 30])
    values = np.random.default_rng(0).normal(size=(len(group), 5000)) * np.array([3, 1, 1])[group, None]
    compared = Contrasts(moments(values, np.arange(len(group)), group))
    p = compared.between(0, 1, np.arange(5000)).p
    assert compared.may_differ(0, 1, 0.05)[p < 0.05].all()
    assert p == pytest.approx(
        ttest_ind(values[group == 0], values[group == 1], equal_var=False).pvalue, rel=1e-4
    )
    assert 0.04 < (p < 0.05).mean() < 0.06


def test_risk_groups_of_noise(trials):
    p = []
    for trial in trials(200):
        risks, groups = pd.DataFrame(trial.x @ trial.risk_weights()), []
        for fold, risk in risks.items():
            groups.append(risk_groups(risk[trial.fold == fold], risk[trial.fold != fold]))
        p.append(
            log_rank(trial.time, trial.event, pd.concat(groups).sort_index(), None, design_effect(True)).p
        )
    assert np.mean(np.less(p, 0.05)) < 0.07
