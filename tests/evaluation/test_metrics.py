import pandas as pd
import pytest
from deepautoglioma.evaluation.metrics import comparisons_table, metrics_table


def calls(model, right_of_100):
    """Three folds of 100 patients of class a."""
    rows = [
        {"fold": fold, "patient": f"{fold}-{number}", "subtype": "a" if number < right_of_100 else "b"}
        for fold in range(3)
        for number in range(100)
    ]
    records = pd.DataFrame(rows).assign(
        model=model, sample=lambda t: t.patient, draw=0, split="cv", repeat=1, truth="a", called=True
    )
    return records.assign(**{f"probability_{name}": (records["subtype"] == name) * 1.0 for name in "ab"})


@pytest.mark.parametrize(
    ("baseline", "verdict"), [(69, "within noise"), (20, "pipeline better"), (100, "pipeline worse")]
)
def test_the_same_lead_in_every_fold_convinces_only_if_it_is_large(baseline, verdict):
    records = pd.concat(
        [calls("pipeline", 65 if baseline == 100 else 70), calls("ridge", baseline)], ignore_index=True
    )
    metrics = metrics_table(records, "classification", ["a", "b"])
    assert comparisons_table(records, metrics, "classification")["verdict"].tolist() == [verdict]


def test_repeating_the_folds_does_not_narrow_an_interval():
    once = calls("pipeline", 100)
    thrice = pd.concat([once.assign(repeat=repeat) for repeat in (1, 2, 3)], ignore_index=True)
    pd.testing.assert_frame_equal(
        *(metrics_table(records, "classification", ["a", "b"]) for records in (once, thrice))
    )


def test_many_small_classes_do_not_push_an_interval_off_its_estimate():
    classes = list("abcdefghij")
    records = pd.DataFrame(
        {"truth": classes * 3, "subtype": classes[1:5] + classes[4:] + classes * 2, "patient": range(30)}
    )
    records = records.join(pd.get_dummies(records["subtype"], "probability"))
    records = records.assign(
        model="pipeline", sample=range(30), draw=0, split="cv", repeat=1, fold=1, called=True
    )
    value, low, high = (
        metrics_table(records, "classification", classes).set_index("metric").loc["balanced_accuracy"][2:]
    )
    assert low + 0.04 < value < high - 0.04
