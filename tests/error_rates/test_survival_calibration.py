import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation.survival_calibration import calibration_table, miscalibration
from deepautoglioma.figures.survival_calibration import EVERYONE

YEARS = (1, 3, 5)


def cohort(rng, size=100, true_hazard=1.0):
    """Exponential survival, with the chances that a hazard of 1 would give."""
    rate = np.exp(rng.normal(0, 0.8, size)) / 1500
    death, follow_up = rng.exponential(1 / (rate * true_hazard)), rng.uniform(200, 4000, size)
    chances = {f"survival_{years}y": np.exp(-rate * years * 365.25) for years in YEARS}
    return pd.DataFrame({"time": np.minimum(death, follow_up), "event": 1.0 * (death <= follow_up)} | chances)


@pytest.mark.slow
def test_right_predictions_are_covered_and_seldom_faulted():
    rng = np.random.default_rng(0)
    cohorts = [cohort(rng) for _ in range(150)]
    table = pd.concat(map(calibration_table, cohorts))
    covered = table["predicted"].between(table["low"], table["high"])
    assert covered.groupby(table["group"] == EVERYONE).mean().between(0.93, 0.99).all()
    assert np.mean([bool(miscalibration(records)) for records in cohorts]) <= 0.05


def test_wrong_predictions_are_faulted_even_if_nobody_died():
    rng = np.random.default_rng(1)
    assert miscalibration(cohort(rng, true_hazard=3)).startswith("too hopeful")
    assert miscalibration(cohort(rng, true_hazard=1e-9)) == "too gloomy at years 1, 3 and 5"
