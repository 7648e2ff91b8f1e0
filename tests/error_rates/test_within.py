"""How often a class gets a verdict that its patients do not support."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.biology.within import against_chance, with_fdr
from scipy.stats import false_discovery_control


@pytest.mark.parametrize("size", [25, 80])
def test_classes_without_signal_seldom_pass(trials, size):
    scores = pd.DataFrame([against_chance(trial.survival_records()) for trial in trials(150, size=size)])
    assert (scores[["risk_p", "subtypes_p"]] < 0.05).mean().max() <= 0.09
    excludes_half = (scores["risk_low"] > 0.5) | (scores["risk_high"] < 0.5)
    assert (excludes_half == (scores["risk_p"] < 0.05)).all()
    runs = [with_fdr(run.assign(gain_p=np.nan)) for _, run in scores.groupby(scores.index // 3)]
    assert np.mean([(run.filter(like="_fdr") < 0.05).any(axis=None) for run in runs]) <= 0.1
    together = false_discovery_control(runs[0][["risk_p", "subtypes_p"]], axis=None)
    assert np.allclose(runs[0][["risk_fdr", "subtypes_fdr"]].to_numpy().ravel(), together)


def test_a_class_with_signal_passes(trials):
    found = [against_chance(trial.survival_records()) for trial in trials(10, signal=1.5, features=5)]
    assert all(row["risk"] > 0.5 and row["risk_p"] < 0.01 for row in found)
