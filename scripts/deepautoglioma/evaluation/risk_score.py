"""The risk score explained: its features and how they recur across folds, and its held-out risk groups."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.evaluation.folds import SplitFit
from deepautoglioma.evaluation.records import RISK_GROUPS, is_cross_validated
from deepautoglioma.explain import composition
from deepautoglioma.figures import risk_score as draw
from deepautoglioma.figures.labels import feature_label
from deepautoglioma.figures.style import RISK_COLOURS, picture
from deepautoglioma.figures.survival import survival_picture
from deepautoglioma.model import Model
from deepautoglioma.names import joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stats import survival
from deepautoglioma.stats.intervals import design_effect
from deepautoglioma.stats.survival_groups import survival_groups
from deepautoglioma.steps.state import State

KEYS = ["omic", "feature", "direction"]
COLUMNS = [*composition.COLUMNS, "folds", "share", "same_direction"]
LEADING, DRAWN = 50, 24


def add_risk_features(
    result: Result, fits: list[SplitFit], model: Model, trained: Callable[[Model], State]
) -> None:
    """Add the features of the model's risk score, with how often each fold's model agrees.

    Parameters
    ----------
    result : Result
        Changed in place. A model without a risk score adds only an empty table.
    fits : list of SplitFit
        Of the design's main split; may be empty.
    model : Model
        As fitted on the whole cohort.
    trained : callable
        Gives what a model makes of its training samples.
    """
    if not (risk := model.get("risk")):
        result.tables["risk-features"] = Table(pd.DataFrame(columns=COLUMNS), "")
        return
    state = trained(model)
    table = with_stability(
        composition.risk_composition(model, state, LEADING), [f.risk_features for f in fits]
    )
    drawn = table.groupby("omic").head(max(1, DRAWN // max(1, table["omic"].nunique())))
    result.tables["risk-features"] = Table(table, "The leading features of the risk score.")
    if table.empty:
        return
    named = [f"{row.direction} {feature_label(row.feature, row.gene, 60)}" for row in table[:5].itertuples()]
    part = "The omics’ part of the risk score" if risk.clinical_features else "The risk score"
    result.summary.append(
        f"{part} rises most with {joined(named)}. It draws on many features: the {len(table):,} in "
        f"risk-features.tsv make up {table['weight'].sum():.0%} of its variance, and features that vary "
        "together can stand in for each other. They describe the model, and need not be causes."
    )
    caption = "The features that make up most of the risk score, and whether high values raise or lower it."
    if fits:
        caption += (
            f" Right: in how many of the {len(fits)} refitted models each was among its omic’s {LEADING} "
            "leading features, and had the same direction. Those models share most of their patients, so "
            "another cohort’s would agree less."
        )
    result.figures["risk-features"] = picture(draw.features(drawn), caption)
    result.methods = (
        f"{result.methods} A feature’s weight in the risk score was its slope times its covariance with the "
        "score."
    ).strip()


def with_stability(features: pd.DataFrame, folds: list[pd.DataFrame]) -> pd.DataFrame:
    """Count the folds whose risk score agrees with each feature.

    Parameters
    ----------
    features : DataFrame
        From `risk_composition`.
    folds : list of DataFrame
        The same of each fold's model, with many more features.

    Returns
    -------
    DataFrame
        `COLUMNS`. `folds` and `share` count those with the feature among its omic's `LEADING`, and
        `same_direction` is the share that have it at all; both need the direction to agree.
    """
    if not folds:
        return features.reindex(columns=COLUMNS)
    wanted = pd.MultiIndex.from_frame(features[KEYS])

    def count(tables: list[pd.DataFrame]) -> np.ndarray:
        return np.sum([wanted.isin(pd.MultiIndex.from_frame(table[KEYS])) for table in tables], axis=0)

    leading = count([fold.groupby("omic").head(LEADING) for fold in folds])
    return features.assign(
        folds=leading, share=leading / len(folds), same_direction=count(folds) / len(folds)
    )


def add_risk_groups(result: Result, records: pd.DataFrame, patients: str) -> None:
    """Add the Kaplan-Meier curves and a table of the held-out patients at low, middle and high risk.

    Parameters
    ----------
    result : Result
        Changed in place.
    records : DataFrame
        A row for each patient, with `risk_group`, `time`, `event`, `repeat` and `fold`.
    patients : str
        Who they are, such as "120 held-out patients".
    """
    effect = design_effect(is_cross_validated(records))
    test = survival.log_rank(records["time"], records["event"], records["risk_group"], None, effect)
    caption = (
        f"Survival of {patients} by their risk. The cut points are the thirds of each fold’s training "
        "patients, so no patient’s group depends on their own outcome."
    )
    groups = survival_groups(records["time"], records["event"], records["risk_group"], RISK_GROUPS, effect)
    colours = dict(zip(RISK_GROUPS, RISK_COLOURS, strict=True))
    result.figures["risk-groups"] = survival_picture(groups, colours, test, caption, effect)
    rows = [
        (name, len(group.time), int(group.died.sum()), group.median[0] / DAYS_PER_UNIT["years"])
        for name, group in groups.items()
    ]
    result.tables["risk-groups"] = Table(
        pd.DataFrame(rows, columns=["group", "patients", "deaths", "median_years"]),
        "The held-out patients by their risk.",
    )
