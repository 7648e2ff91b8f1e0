"""What predict withholds, what it scores, and what it says of its model."""

import pandas as pd
import pytest
from deepautoglioma import Classify, Cluster, Encode, InputError, Model, Prepare, Risk, load_model, save_model
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.evaluation.survival_calibration import calibration_table
from deepautoglioma.simulate import simulate
from deepautoglioma.stages.simulate import write_patients
from pypdf import PdfReader
from scipy.stats import CensoredData, ecdf

SURVIVAL = {"time": "os_days", "event": "os_event"}


@pytest.fixture(scope="module")
def disease():
    return simulate(160, 1500, 300, seed=2)


@pytest.fixture(scope="module")
def prognostic(disease, tmp_path_factory):
    steps = [Prepare(omics="expression"), Encode(method="pca"), Cluster(), Risk(), Classify(method="svm")]
    save_model(
        Model(steps).fit(disease.with_controls()), path := tmp_path_factory.mktemp("model") / "model.zip"
    )
    return path


@pytest.fixture
def predict(tmp_path):
    def run(model, *groups, days=1.0, out="out", **options):
        """The groups of simulated patients are given as one file, with their times multiplied by `days`."""
        for number, group in enumerate(groups):
            write_patients(group, tmp_path, f"{number}-")
        read = [
            [pd.read_table(tmp_path / f"{number}-{name}.tsv", index_col=0) for number in range(len(groups))]
            for name in ("expression", "clinical")
        ]
        pd.concat(read[0], axis=1).to_csv(tmp_path / "expression.tsv", sep="\t")
        pd.concat(read[1]).eval(f"os_days = os_days * {days}").to_csv(tmp_path / "clinical.tsv", sep="\t")
        files = {name: tmp_path / f"{name}.tsv" for name in ("expression", "clinical")}
        run_stage("predict", {"model": model} | files | options, tmp_path / out)
        calls, metrics = (
            pd.read_table(tmp_path / out / f"{name}.tsv") for name in ("predictions", "metrics")
        )
        pages = [
            " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / out / "report.pdf").pages
        ]
        return calls, metrics.set_index("metric")["value"], pages

    return run


def test_unrecognised_and_training_samples_enter_no_score(predict, prognostic, disease):
    tumours, normal = disease.new_patients(60), disease.new_patients(15, tissue="normal")
    alone, expected, _ = predict(prognostic, tumours, **SURVIVAL)
    calls, scores, pages = predict(prognostic, tumours, normal, disease, **SURVIVAL)
    pd.testing.assert_series_equal(scores, expected, atol=1e-6)
    declined = calls[calls["resembles"] == "normal"]
    assert len(declined) == 15 and (declined["counted"] == "no").all()
    assert declined.filter(regex="^(subtype|probability|risk|survival)").isna().all(axis=None)
    assert f"{15 + alone['risk'].isna().sum()} that the model did not recognise" in pages[0]
    assert f"{disease.cohort.omics['expression'].present.sum()} that trained the model" in pages[0]
    assert "alive at year 1" in pages[0]


def test_with_nothing_recognised_nothing_is_scored(predict, prognostic, disease):
    _, scores, pages = predict(prognostic, disease.new_patients(15, tissue="normal"), **SURVIVAL)
    assert scores.empty and "Nothing could be scored" in pages[0] and "not the tumour: 15" in pages[0]


def scipys_curve(time, event):
    return ecdf(CensoredData.right_censored(time, event == 0)).sf


def test_another_platform_gets_a_rank_until_it_is_recalibrated(predict, prognostic, disease, tmp_path):
    first, second = (disease.new_patients(120, platform="other", draw=draw) for draw in (1, 2))
    calls, scores, pages = predict(prognostic, first, days=0.4, recalibrate=True, out="first", **SURVIVAL)
    ranked = calls.dropna(subset="risk").sort_values("risk_rank")
    assert len(ranked) > 100 and ranked["risk"].is_monotonic_decreasing and ranked["risk_rank"].iloc[0] == 1
    assert calls["survival_1y"].isna().all() and "brier_1y" not in scores and scores["c_index"] > 0.65
    assert "too hopeful" in pages[0] and not any("times the hazard" in page for page in pages)

    recalibrated = tmp_path / "first" / "model.zip"
    calls, scores, pages = predict(recalibrated, second, days=0.4, **SURVIVAL)
    given = calls.dropna(subset="survival_1y")
    truth = second.clinical.set_index("patient").loc[given["sample"]]
    observed = scipys_curve(0.4 * truth["os_days"], truth["os_event"]).evaluate(365.25)
    assert len(given) > 100 and given["survival_1y"].mean() == pytest.approx(observed, abs=0.1)
    assert "were recalibrated" in " ".join(pages[:2])
    assert predict(recalibrated, first, days=0.4, **SURVIVAL)[1].empty  # they have now trained it
    same = disease.new_patients(10)
    pd.testing.assert_frame_equal(predict(recalibrated, same)[0], predict(prognostic, same)[0])


def test_a_few_samples_of_another_platform_leave_the_others_scores_whole(predict, prognostic, disease):
    same, other = disease.new_patients(60), disease.new_patients(5, platform="other", draw=4)
    alone, expected, _ = predict(prognostic, same, **SURVIVAL)
    _, scores, pages = predict(prognostic, same, other, **SURVIVAL)
    assert (
        scores["brier_1y"] == pytest.approx(expected["brier_1y"]) and scores["c_index"] != expected["c_index"]
    )
    assert f"For the {alone['survival_1y'].count()} patients who get chances of survival" in pages[0]
    assert "Figure 1. Predicted against observed" in pages[0]


def test_prepare_says_which_controls_it_could_not_use(test_data, tmp_path, capsys):
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")}
    three = pd.read_table(files["expression"], index_col=0).iloc[:, :3].add(1).set_axis(list("abc"), axis=1)
    three.to_csv(tmp_path / "normal.tsv", sep="\t")
    options = files | {"label": "subtype", "control_expression": tmp_path / "normal.tsv"}
    run_stage("prepare", options, tmp_path / "out")
    assert "'normal' could not be used" in capsys.readouterr().out


def test_recalibration_needs_outcomes_and_enough_of_them(predict, prognostic, disease):
    few = disease.new_patients(12, platform="other")
    with pytest.raises(InputError, match="needs outcomes"):
        predict(prognostic, few, recalibrate=True)
    with pytest.raises(InputError, match="needs 20 new patients"):
        predict(prognostic, few, recalibrate=True, **SURVIVAL)


def test_weeks_that_were_read_as_days_get_a_message_and_no_brier_score(predict, prognostic, disease):
    _, scores, pages = predict(prognostic, disease.new_patients(60), days=1 / 7, time_unit="days", **SURVIVAL)
    assert "another unit" in pages[0] and "c_index" in scores and "brier_1y" not in scores


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")  # SciPy's, at the ends
def test_observed_survival_is_kaplan_meiers(disease):
    records = disease.cohort.samples.assign(survival_2y=0.7)
    overall = calibration_table(records).iloc[0]
    curve = scipys_curve(records["time"], records["event"])
    band = curve.confidence_interval(method="log-log")
    expected = [0.7, *(float(line.evaluate(730.5)) for line in (curve, band.low, band.high))]
    assert overall[["predicted", "observed", "low", "high"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("label", "failed"), [("subtype", False), ("sex", True)])
def test_a_report_opens_with_the_card_of_its_model(predict, simulation, test_data, tmp_path, label, failed):
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")}
    run_stage("prepare", files | {"label": label, "keep": "batch=B1,B2"}, folder := tmp_path / "trained")
    trained = {"cohort": folder / "cohort.h5mu", "model": folder / "model.zip"}
    run_stage("classify", trained | {"method": "ridge"}, folder)
    assert "has not been scored" in predict(trained["model"], simulation.new_patients(3))[2][0]
    run_stage("evaluate", trained | {"folds": 3}, folder)
    card = load_model(trained["model"]).card
    opening, *later = predict(trained["model"], simulation.new_patients(3))[2]
    assert any("Do not rely on this result" in text for text in later) == failed
    assert f"Trained on {card['date']} from {card['population']['patients']} patients" in opening
    assert f"chosen by batch=B1,B2, to tell {label}" in opening and "lacks: controls" in opening
    assert f"accuracy {card['evaluation']['scores']['accuracy']['value']:.3f}" in opening
    assert ("failed its own evaluation" in opening) == failed
