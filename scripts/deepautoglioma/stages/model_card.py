"""A model's card: recording its held-out scores, and putting it into words."""

from typing import Any

import pandas as pd

from deepautoglioma.card import CHECK_COLUMNS, Card, checks_of
from deepautoglioma.evaluation.findings import with_interval
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.variants import MAJORITY
from deepautoglioma.model import Model
from deepautoglioma.names import counted
from deepautoglioma.result import Result, Table

SCORES = {
    "accuracy": "accuracy",
    "share_called": "share called",
    "accuracy_of_calls": "accuracy of calls",
    "c_index": "C-index",
    "c_index_subtypes": "C-index of the subtypes",
}
UNSCORED = (
    "This model has not been scored on held-out patients, so nothing is known of how often it is right."
)
DISCOVERED = (
    "This model’s subtypes were found in the omics alone. A call says which of those groups a sample "
    "resembles, and is no diagnosis."
)
CONTINUUM = "This model’s training patients showed no distinct groups, so it gives no sample a subtype."
NO_CARD = (
    "This model was saved by an earlier version. It does not say whom it learnt from or how it scored, and "
    "it lacks the checks for normal tissue, look-alike and impure tumours. Train it again to get them."
)


def with_scores(card: Card, metrics: pd.DataFrame, split: str, protocol: str) -> Card:
    """Return a copy of the card with the held-out scores, and those no better than chance.

    Parameters
    ----------
    card : dict
    metrics : DataFrame
        As in metrics.tsv.
    split : str
        The split whose scores to record.
    protocol : str
        How the patients were split, in words.
    """
    scores = scores_of(metrics, split).filter(SCORES, axis=0)
    chance = {"c_index": 0.5, "c_index_subtypes": 0.5}
    chance |= scores_of(metrics, split, MAJORITY)["value"].filter(["accuracy"]).to_dict()
    judged = [metric for metric in chance if metric in scores.index]
    failed = [metric for metric in judged if not scores.loc[metric, "low"] > chance[metric]]
    values = scores.astype(object).where(scores.notna(), None).to_dict("index")
    evaluation = {"protocol": protocol, "scores": values, "failed": failed if judged else ["c_index"]}
    return card | {"evaluation": evaluation}


def card_section(model: Model) -> Result:
    """The section that opens a prediction report. Its headline is what must not be missed.

    Parameters
    ----------
    model : Model
    """
    card, result = model.card, Result("card", "The model")
    result.tables["checks"] = checks_table(model)
    if "population" not in card:
        result.headline.append(NO_CARD)
    else:
        result.summary.append(f"Trained on {card['date']} {_population(card['population'], model.task)}")
    if about := card.get("about"):
        result.summary += [f"{topic}: {text}" for topic, text in about.items()]
    elif evaluation := card.get("evaluation"):
        scores = (
            f"{name} {with_interval(pd.Series(evaluation['scores'][metric], dtype=float))}"
            for metric, name in SCORES.items()
            if metric in evaluation["scores"]
        )
        result.summary.append(
            f"On held-out patients ({evaluation['protocol']}): {'; '.join(scores) or 'no score'}."
        )
        if failed := " and ".join(SCORES[metric] for metric in evaluation["failed"]):
            result.headline.append(
                f"This model failed its own evaluation: its {failed} on held-out patients could not be told "
                "from chance. Do not rely on its results."
            )
    elif discover := model.get("discover"):
        result.headline.append(DISCOVERED if discover.distinct else CONTINUUM)
    elif "population" in card:
        result.headline.append(UNSCORED)
    if not about:
        result.summary.append(checks_sentence(result.tables["checks"].frame))
    result.summary += [
        f"Its chances of survival were recalibrated on {entry['date']}, on {entry['patients']:,} patients "
        f"with {counted(entry['deaths'], 'death')}, for those patients’ platform."
        for entry in card.get("recalibrations", ())
    ]
    return result


def checks_table(model: Model) -> Table:
    """Which checks of new samples a model has, and which it lacks.

    Parameters
    ----------
    model : Model
    """
    checks = checks_of(model.steps, list(model.get("prepare").omics_))
    if "population" not in model.card:
        checks.loc[~checks["present"], "detail"] = "saved by an earlier version"
    return Table(checks[CHECK_COLUMNS], "The checks that a new sample must pass to get a call.", len(checks))


def checks_sentence(checks: pd.DataFrame) -> str:
    """Say in one line which checks of new samples the model has, and which it lacks.

    Parameters
    ----------
    checks : DataFrame
        From `checks_table`.
    """

    def named(rows: pd.DataFrame) -> str:
        omics = rows.groupby("check", sort=False)["omic"].unique()
        return "; ".join(
            check if list(own) == ["all"] else f"{check} ({', '.join(own)})" for check, own in omics.items()
        )

    lacking = checks[~checks["present"]].drop_duplicates(["check", "omic"])
    partly = checks.groupby(["check", "omic"])["present"].transform("any")[lacking.index]
    lacking = lacking.assign(check=lacking["check"].mask(partly, "some kinds of " + lacking["check"]))
    has, lacks = named(checks[checks["present"]]), named(lacking)
    return f"Checks that it has: {has or 'only the basic ones'}. Checks that it lacks: {lacks or 'none'}."


def _population(population: dict[str, Any], task: str) -> str:
    omics = ", ".join(f"{count:,} with {name}" for name, count in population["omics"].items())
    text = f"from {counted(population['patients'], 'patient')} ({omics})"
    if batches := population.get("batches"):
        text += f" in {len(batches):,} batches"
    if filters := population.get("filters"):
        text += f", chosen by {' and '.join(filters)}"
    if task == "discovery":
        return f"{text}, to find subtypes without outcomes."
    if task == "classification":
        classes = "; ".join(f"{name} ({count:,})" for name, count in population["classes"].items())
        return f"{text}, to tell {population.get('label', 'the subtypes')}: {classes}."
    end_point = f" ({population['end_point']})" if "end_point" in population else ""
    return f"{text}, to predict survival{end_point}, with {counted(population['deaths'], 'death')}."
