import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation.findings import curves_picture
from deepautoglioma.evaluation.records import PIPELINE
from deepautoglioma.evaluation.survival_metrics import curves_test
from deepautoglioma.figures.style import colours
from deepautoglioma.figures.survival import survival_picture
from deepautoglioma.stats.cox_models import regress
from deepautoglioma.stats.intervals import FOLD_DESIGN_EFFECT
from deepautoglioma.stats.survival import log_rank
from deepautoglioma.stats.survival_groups import survival_groups
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.utils import median_survival_times

NAMES = ["S1", "S2", "S3"]


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    rank = rng.integers(3, size=240)
    death, last_seen = rng.exponential(2500 / 2.0**rank), rng.uniform(0, 4000, 240)
    time = np.ceil(np.minimum(death, last_seen) / 30) * 30  # with ties
    return pd.DataFrame({"time": time, "event": 1.0 * (death < last_seen), "subtype": np.take(NAMES, rank)})


def draw(time, event, groups):
    found = survival_groups(time, event, groups, NAMES)
    return survival_picture(found, colours(NAMES), log_rank(time, event, groups), "")


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_hazard_ratios_and_medians_are_those_of_lifelines(patients):
    found = survival_groups(*patients.T.to_numpy(), NAMES)
    cox = CoxPHFitter().fit(pd.get_dummies(patients, drop_first=True), "time", "event").summary
    expected = cox[["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%"]]
    np.testing.assert_allclose([found[name].hazard_ratio for name in NAMES[1:]], expected, rtol=1e-4)
    for name, own in patients.groupby("subtype"):
        fit = KaplanMeierFitter().fit(own["time"], own["event"])
        limits = median_survival_times(fit.confidence_interval_).iloc[0]
        np.testing.assert_array_equal(
            np.nan_to_num(found[name].median, nan=np.inf), [fit.median_survival_time_, *limits]
        )


def test_held_out_curves_give_the_texts_p_and_the_cox_tables_ratios(patients, drawn):
    records = patients.assign(
        model=PIPELINE,
        split="cv",
        repeat=0,
        fold=patients.index % 5,
        sample=patients.index,
        patient=patients.index,
        rank=1.0,
    )
    repeated = pd.concat([records, records.assign(repeat=1)], ignore_index=True)
    curves_picture(repeated, NAMES, "")
    outcome = patients["time"].to_numpy(), patients["event"].to_numpy()
    terms = regress(patients[["subtype"]], *outcome, {"subtype": FOLD_DESIGN_EFFECT}).terms[1:]
    assert {f"{t.hazard_ratio:.3g} ({t.low:.3g}–{t.high:.3g})" for t in terms.itertuples()} < set(
        texts(drawn[0])
    )
    assert {str(size) for size in patients["subtype"].value_counts()} < set(texts(drawn[0]))
    assert f"Log-rank p = {curves_test(records).p:.2g}" in texts(drawn[0])
    assert curves_test(records).p > log_rank(*outcome, patients["subtype"]).p


def test_a_curve_ends_when_fewer_than_ten_are_at_risk(patients, drawn):
    draw(*patients.T.to_numpy())
    curves = [line for line in drawn[0].axes[0].lines if line.get_drawstyle() == "steps-post"]
    for curve, (_, days) in zip(curves, patients.groupby("subtype")["time"], strict=True):
        end = curve.get_xdata()[-1]
        assert (days / 365.25 > end).sum() < 10 <= (days / 365.25 >= end).sum()


def test_numbers_at_risk_cover_the_groups_with_patients(drawn):
    draw([365.25 * years for years in (0, 2, 5, 1, 3)], [1, 1, 0, 1, 0], ["S1", "S1", "S1", "S3", "S3"])
    assert "Number at risk■322111■221100" in "".join(texts(drawn[0])) and "S2" not in texts(drawn[0])


def test_a_group_without_deaths_gets_no_ratio_or_median(patients, drawn):
    patients.loc[patients["subtype"] == "S1", "event"] = 0.0
    draw(*patients.T.to_numpy())
    shown = texts(drawn[0])
    assert shown[shown.index("S1") + 2 :][:3] == ["0", "NR (NR–NR)", "cannot be estimated"]
    assert shown[shown.index("S2") + 4] == "reference"


def test_one_group_gets_no_p(drawn):
    draw([100, 200], [1, 0], ["S1", "S1"])
    assert not any("Log-rank" in text for text in texts(drawn[0]))
