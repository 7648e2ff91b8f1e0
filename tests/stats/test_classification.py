import numpy as np
import pytest
from deepautoglioma.stats import classification
from sklearn import metrics

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(3, size=80)
VOTES = RANDOM.integers(1, 4, size=(80, 3)) + np.eye(3)[TRUTH]  # few distinct values, so many ties
PROBABILITIES = VOTES / VOTES.sum(axis=1, keepdims=True)
WEIGHTS = np.vstack([np.ones(80), RANDOM.exponential(size=80)])


@pytest.mark.parametrize("draw", [0, 1])
@pytest.mark.parametrize("column", [0, 1, 2])
def test_class_scores_match_scikit_learn(draw, column):
    found = classification.class_scores(TRUTH, PROBABILITIES, WEIGHTS, lambda counts: counts)
    actual, chosen = column == TRUTH, PROBABILITIES.argmax(axis=1) == column
    weighted = {"sample_weight": WEIGHTS[draw]}
    recall, specificity = (
        metrics.recall_score(actual, chosen, pos_label=side, **weighted) for side in (1, 0)
    )
    assert {name: values[draw, column] for name, values in found.items()} == pytest.approx(
        {
            "auc": metrics.roc_auc_score(actual, PROBABILITIES[:, column], **weighted),
            "one_vs_rest_accuracy": metrics.accuracy_score(actual, chosen, **weighted),
            "sensitivity": recall,
            "specificity": specificity,
            "precision": metrics.precision_score(actual, chosen, **weighted),
            "f1": metrics.f1_score(actual, chosen, **weighted),
            "false_positive_rate": 1 - specificity,
            "geometric_mean": np.sqrt(recall * specificity),
            "mcc": metrics.matthews_corrcoef(actual, chosen, **weighted),
        }
    )


def test_brier_matches_scikit_learn():
    expected = [metrics.brier_score_loss(TRUTH, PROBABILITIES, sample_weight=weights) for weights in WEIGHTS]
    assert classification.brier(TRUTH, PROBABILITIES, WEIGHTS, lambda counts: counts) == pytest.approx(
        expected
    )


def test_calibration_error_weighs_each_bins_gap():
    right, confidence = np.array([1, 0, 1, 1, 1]), np.array([0.62, 0.68, 0.95, 1.0, 0.9])
    expected = 2 / 5 * (0.65 - 0.5) + 3 / 5 * (1 - 0.95)
    gaps = classification.calibration_gaps(right, confidence, np.ones((1, 5)), lambda counts: counts)
    assert np.abs(gaps).sum() == pytest.approx(expected)
