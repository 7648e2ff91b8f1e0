"""The sentences, tables and figures that any scored set of patients gets, held out or external."""

from collections.abc import Sequence

import pandas as pd

from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.records import PIPELINE, first_tests, is_cross_validated, probabilities_of
from deepautoglioma.evaluation.survival_metrics import curve_rows, curves_test
from deepautoglioma.evaluation.thresholds import ALPHA, DEATHS_FOR_PRECISION
from deepautoglioma.figures import scores as score_figures
from deepautoglioma.figures import style
from deepautoglioma.figures.survival import survival_picture
from deepautoglioma.result import Picture, Table
from deepautoglioma.stats.intervals import design_effect
from deepautoglioma.stats.survival_groups import survival_groups

CLASS_COLUMNS = {
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "precision": "precision",
    "auc": "AUC",
}


def with_interval(score: pd.Series, form: str = ".3f") -> str:
    """Format a score with its 95% interval, or alone if it has none.

    Parameters
    ----------
    score : pandas.Series
        With `value`, `low` and `high`.
    form : str, default ".3f"
        The format specification of each number.
    """
    if pd.isna(score["low"]):
        return f"{score['value']:{form}}"
    return f"{score['value']:{form}} (95% interval {score['low']:{form}} to {score['high']:{form}})"


def accuracy_sentences(scores: pd.DataFrame, patients: str) -> list[str]:
    """State the accuracy, the share of patients who got a call, and the accuracy of those calls.

    Parameters
    ----------
    scores : pandas.DataFrame
        From `scores_of`.
    patients : str
        Who was scored, as in '90 held-out patients'.
    """
    text = (
        f"The likeliest subtype was right for {with_interval(scores.loc['accuracy'], '.1%')} of {patients}."
    )
    if "accuracy_of_calls" not in scores.index:
        return [f"{text} The model was not sure enough to call any of them."]
    called, right = scores.loc[["share_called", "accuracy_of_calls"], "value"]
    return [f"{text} The model was sure enough to call {called:.0%}; {right:.1%} of its calls were right."]


def survival_sentences(scores: pd.DataFrame, patients: str, deaths: int, one_test_set: bool) -> list[str]:
    """The verdicts on the subtypes and the risk score, for whichever the model has.

    Parameters
    ----------
    scores : pandas.DataFrame
        From `scores_of`.
    patients : str
        Who was scored, as in '90 held-out patients'.
    deaths : int
        How many of them died.
    one_test_set : bool
        False if the scores are cross-validated.
    """
    if not {"c_index", "c_index_subtypes"} & set(scores.index):
        return [
            f"Survival could not be scored, so no subtypes were found that hold: among {patients}, with "
            f"{deaths} deaths, no two in one test set can be ranked."
        ]
    verdicts = []
    if "c_index_subtypes" in scores.index:
        verdicts.append(f"In {patients}, {_subtype_verdict(scores, one_test_set)}")
    if "c_index" in scores.index:
        risk, subject = scores.loc["c_index"], "The" if verdicts else f"In {patients}, the"
        verdicts.append(
            f"{subject} risk score has a C-index of {with_interval(risk)}, where 0.5 is chance and "
            "1 is perfect." + ("" if risk["low"] > 0.5 else " That is not clearly better than chance.")
        )
    sentences = [" ".join(verdicts)]
    if deaths < DEATHS_FOR_PRECISION:
        sentences.append(f"Only {deaths} of these patients died, so the survival scores are rough.")
    return sentences


def metrics_as_table(metrics: pd.DataFrame) -> Table:
    """Wrap the metrics for a report, which prints only the overall scores of the user's model.

    Parameters
    ----------
    metrics : pandas.DataFrame
        From `metrics_table`.
    """
    overall = (metrics["model"] == PIPELINE) & ~metrics["metric"].astype(str).str.endswith("]")
    columns = ["split"] * (metrics.loc[overall, "split"].nunique() > 1) + ["metric", "value", "low", "high"]
    return Table(metrics, "The model’s overall scores.", int(overall.sum()), columns)


def class_table(metrics: pd.DataFrame, records: pd.DataFrame, classes: Sequence[str]) -> Table:
    """Tabulate each true subtype's size, sensitivity, specificity, precision and AUC.

    Parameters
    ----------
    metrics : pandas.DataFrame
        From `metrics_table`.
    records : pandas.DataFrame
        The test rows of the user's model on one split.
    classes : sequence of str
        The model's subtypes. Those with no patient get no row.
    """
    scores = scores_of(metrics, records["split"].iloc[0])["value"]
    sizes = first_tests(records).groupby("truth").size().reindex(classes).dropna().astype(int)
    table = pd.DataFrame({"subtype": sizes.index, "patients": sizes.to_numpy()})
    for metric, title in CLASS_COLUMNS.items():
        table[title] = scores.reindex([f"{metric}[{name}]" for name in sizes.index]).to_numpy()
    return Table(
        table, "Each subtype against the rest. The table of metrics has their intervals.", len(table)
    )


def class_pictures(records: pd.DataFrame, classes: Sequence[str], patients: str) -> tuple[Picture, Picture]:
    """The confusion matrix with the ROC curves, and the calibration. Each counts a patient once.

    Parameters
    ----------
    records : pandas.DataFrame
        The user's model on one split.
    classes : sequence of str
        The subtypes that the model can name.
    patients : str
        Who was scored, for the captions.
    """
    repeated, records = records["repeat"].nunique() > 1, first_tests(records)
    probabilities = pd.DataFrame(probabilities_of(records, classes), records.index, list(classes))
    known = records["truth"].isin(classes)
    right, confidence = probabilities.idxmax(axis=1) == records["truth"], probabilities.max(axis=1)
    repeats = " Each is shown as first tested; the scores average all repeats." if repeated else ""
    return (
        style.picture(
            score_figures.confusion_and_roc(records["truth"], probabilities, with_areas=not repeated),
            f"True and likeliest subtypes of {patients}, called or not. Shades are shares of a row.{repeats}",
        ),
        style.picture(
            score_figures.calibration(right[known].to_numpy(), confidence[known].to_numpy()),
            f"Whether the probabilities can be taken at their word, in {patients}. Points on the line are "
            "well calibrated; larger points hold more predictions.",
        ),
    )


def curves_picture(records: pd.DataFrame, classes: Sequence[str], caption: str) -> Picture:
    """Kaplan-Meier curves in which each patient counts once, with the log-rank test of those curves.

    Parameters
    ----------
    records : pandas.DataFrame
        The user's model on one split.
    classes : sequence of str
        The model's subtypes, which keep their colours if some have no patient.
    caption : str
        What the groups are.
    """
    once, test = curve_rows(records), curves_test(records)
    colours, effect = style.colours([*classes, *once["group"]]), design_effect(is_cross_validated(records))
    groups = survival_groups(once["time"], once["event"], once["group"], list(colours), effect)
    return survival_picture(groups, colours, test, caption, effect)


def _subtype_verdict(scores: pd.DataFrame, one_test_set: bool) -> str:
    if "log_rank_p" not in scores.index:
        return "no subtypes were found that hold: the patients tested together were all put in one."
    order, p = scores.loc["c_index_subtypes"], scores.loc["log_rank_p", "value"]
    allowance = "" if one_test_set else " after allowing for the folds’ overlap"
    evidence = f"The log-rank p is {p:.2g}{allowance}, and the subtypes' C-index {with_interval(order)}"
    if p < ALPHA and order["value"] > 0.5:
        return f"the subtypes hold: they differ in survival (log-rank p = {p:.2g})."
    doubt = ": they do not rank patients in the order that was learnt" if p < ALPHA else ""
    return f"no subtypes were found that hold. {evidence}{doubt}."
