"""Predicted chances of survival beside what happened."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.evaluation.records import RISK_GROUPS, is_cross_validated
from deepautoglioma.figures import style
from deepautoglioma.figures.survival_calibration import EVERYONE, predicted_and_observed
from deepautoglioma.names import joined
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.intervals import design_effect
from deepautoglioma.stats.survival import kaplan_meier, step_function

COLUMNS = ["years", "group", "patients", "predicted", "observed", "low", "high"]
TAIL = 0.025
FEWEST_FOLLOWED = 5
FEWEST_IN_A_GROUP = 10


def calibration_table(records: pd.DataFrame, inflation: float = 1.0) -> pd.DataFrame:
    """For each time, the mean predicted chance and the Kaplan-Meier estimate, overall and by thirds of risk.

    Parameters
    ----------
    records : DataFrame
        A row for each patient, with `time`, `event` and the columns survival_1y and so on.
    inflation : float, default 1
        The factor on the variance behind each 95% interval, such as the design effect of shared folds.
    """
    rows = []
    for column in records.filter(regex=f"^{SURVIVAL_PREFIX}"):
        years = float(column.removeprefix(SURVIVAL_PREFIX).removesuffix("y"))
        days, given = years * DAYS_PER_UNIT["years"], records.dropna(subset=column)
        if (given["time"] >= days).sum() < FEWEST_FOLLOWED and (len(given) < 2 or not given["event"].all()):
            continue
        groups = {EVERYONE: given}
        if len(given) >= FEWEST_IN_A_GROUP * len(RISK_GROUPS):
            groups |= _by_risk(given, column)
        for name, group in groups.items():
            rows.append((years, name, len(group), group[column].mean(), *_observed(group, days, inflation)))
    return pd.DataFrame(rows, columns=COLUMNS)


def miscalibration(records: pd.DataFrame, inflation: float = 1.0) -> str:
    """Say where predicted survival is off, as in "too hopeful at year 1"; "" if nowhere.

    The intervals are Bonferroni-corrected for the number of times.

    Parameters
    ----------
    records, inflation
        As for `calibration_table`.
    """
    times = max(1, len(records.filter(regex=f"^{SURVIVAL_PREFIX}").columns))
    table = calibration_table(records, inflation * (ndtri(TAIL / times) / ndtri(TAIL)) ** 2)
    overall = table[table["group"] == EVERYONE]
    hopeful, gloomy = overall["predicted"] > overall["high"], overall["predicted"] < overall["low"]
    return ", and ".join(
        f"too {word} at {_years(overall['years'][wrong])}"
        for word, wrong in (("hopeful", hopeful), ("gloomy", gloomy))
        if wrong.any()
    )


def add_calibration(result: Result, records: pd.DataFrame, subject: str = "The model predicted") -> None:
    """Add a sentence for the first page, a figure and a table.

    Parameters
    ----------
    result : Result
        Changed in place.
    records : DataFrame
        As for `calibration_table`, with `repeat` and `fold`.
    subject : str
        Opens the sentence.
    """
    inflation = design_effect(is_cross_validated(records))
    table = calibration_table(records, inflation)
    result.tables["survival-calibration"] = Table(table, "Predicted and observed survival.")
    overall = table[table["group"] == EVERYONE]
    if overall.empty:
        result.headline.append(
            "Predicted survival could not be compared with what happened: too few patients were followed to "
            "any of the model’s times."
        )
        return
    times = [
        f"{row.predicted:.0%} alive at year {row.years:g}, where {row.observed:.0%} were "
        f"(95% interval {row.low:.0%} to {row.high:.0%})"
        for row in overall.itertuples()
    ]
    fault = miscalibration(records, inflation)
    verdict = f"That is {fault}." if fault else "The two agree within chance."
    result.headline.append(f"{subject} {'; '.join(times)}. {verdict}")
    result.figures["survival-calibration"] = style.picture(
        predicted_and_observed(table),
        "Predicted against observed (Kaplan-Meier) survival, with 95% intervals. Points under the line mean "
        "that the predictions were too hopeful.",
    )


def _by_risk(records: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The groups of the held-out curves where there are any, and otherwise thirds of these patients."""
    if "risk_group" in records:
        return {name: own for name in RISK_GROUPS if len(own := records[records["risk_group"] == name])}
    thirds = np.array_split(np.argsort(-records[column].to_numpy(), kind="stable"), len(RISK_GROUPS))
    return {name: records.iloc[third] for name, third in zip(RISK_GROUPS, thirds, strict=True)}


def _observed(group: pd.DataFrame, days: float, inflation: float) -> tuple[float, float, float]:
    """The share alive, with its interval. If nobody died, or everybody, that is the exact binomial one."""
    curve = kaplan_meier(group["time"], group["event"], inflation)
    alive, low, high = (float(step_function(curve.times, values, days, first=1)) for values in curve[1:4])
    if 0 < alive < 1:
        return alive, low, high
    known = (group["time"] >= days).sum() if alive else group["event"].sum()
    bound = TAIL ** (inflation / max(known, 1))
    return (alive, bound, 1.0) if alive else (alive, 0.0, 1 - bound)


def _years(years: pd.Series) -> str:
    return f"year{'s' * (len(years) > 1)} {joined(f'{year:g}' for year in years)}"
