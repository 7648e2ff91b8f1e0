import numpy as np
import pandas as pd
import pytest
from deepautoglioma import cross_validate
from deepautoglioma.evaluation.records import RISK_GROUPS, risk_groups
from deepautoglioma.evaluation.risk_score import LEADING, with_stability
from deepautoglioma.model import Model
from deepautoglioma.steps.encode import Encode
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.steps.risk import Risk


def test_cut_points_come_from_the_training_patients_alone():
    groups = risk_groups(pd.Series([-9, 0.5, 1.5, 50, np.nan]), pd.Series([0.0, 1, 2, 3]))
    assert groups[:4].tolist() == ["low risk", "low risk", "middle risk", "high risk"] and groups.isna()[4]


def test_stability_needs_the_same_direction():
    def features(names, direction="high"):
        return pd.DataFrame({"omic": "protein", "feature": names, "direction": direction})

    far_down = [*map(str, range(LEADING)), "EGFR"]
    folds = [features(["EGFR"]), features(["EGFR"], "low"), features(far_down), features(["PTEN"])]
    found = with_stability(features(["EGFR"]), folds).iloc[0]
    assert (found["folds"], found["share"], found["same_direction"]) == (1, 0.25, 0.5)


@pytest.fixture(scope="module")
def result(cohort):
    return cross_validate(Model([Prepare(), Encode(method="pca"), Risk()]), cohort, folds=3, repeats=1)


def test_the_leading_features_are_planted_and_recur(result, simulation):
    table = result.tables["risk-features"].frame
    assert set(table["omic"]) == {"expression", "methylation"} and result.figures["risk-features"].caption
    assert table["feature"][:10].isin(simulation.truth["feature"]).mean() >= 0.8
    assert table["same_direction"][:10].mean() > 0.9


def test_held_out_groups_differ_in_survival_and_are_those_of_the_calibration(result):
    groups = result.tables["risk-groups"].frame.set_index("group")
    assert tuple(groups.index) == RISK_GROUPS
    assert (groups["deaths"] / groups["patients"]).is_monotonic_increasing
    calibration = result.tables["survival-calibration"].frame.drop_duplicates("group").set_index("group")
    assert calibration["patients"][groups.index].tolist() == groups["patients"].tolist()
