"""Predicted chances of survival beside what happened."""

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.figures import style
from deepautoglioma.figures.survival_calibration import EVERYONE, predicted_and_observed
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.survival import kaplan_meier, step_function

COLUMNS = ["years", "group", "patients", "predicted", "observed", "low", "high"]
GROUPS = ("low risk", "middle risk", "high risk")
FEWEST_FOLLOWED = 5
FEWEST_IN_A_GROUP = 10


def calibration_table(records: pd.DataFrame) -> pd.DataFrame:
    """For each time, the mean predicted chance and the Kaplan-Meier estimate, overall and by thirds of risk.

    Parameters
    ----------
    records : DataFrame
        A row for each patient, with `time`, `event` and the columns survival_1y and so on.
    """
    rows = []
    for column in records.filter(regex=f"^{SURVIVAL_PREFIX}"):
        years = float(column.removeprefix(SURVIVAL_PREFIX).removesuffix("y"))
        days, given = years * DAYS_PER_UNIT["years"], records.dropna(subset=column)
        if (given["time"] >= days).sum() < FEWEST_FOLLOWED and (len(given) < 2 or not given["event"].all()):
            continue
        groups = {EVERYONE: given}
        if len(given) >= FEWEST_IN_A_GROUP * len(GROUPS):
            thirds = np.array_split(np.argsort(-given[column].to_numpy(), kind="stable"), len(GROUPS))
            groups |= {name: given.iloc[third] for name, third in zip(GROUPS, thirds, strict=True)}
        for name, group in groups.items():
            curve = kaplan_meier(group["time"], group["event"])
            observed = (step_function(curve.times, values, days, first=1) for values in curve[1:4])
            rows.append((years, name, len(group), group[column].mean(), *map(float, observed)))
    return pd.DataFrame(rows, columns=COLUMNS)


def add_calibration(result: Result, records: pd.DataFrame, subject: str = "The model predicted") -> None:
    """Add a sentence for the first page, a figure and a table.

    Parameters
    ----------
    result : Result
        Changed in place.
    records : DataFrame
        As for `calibration_table`.
    subject : str
        Opens the sentence.
    """
    table = calibration_table(records)
    result.tables["survival-calibration"] = Table(table, "Predicted and observed survival.")
    overall = table[table["group"] == EVERYONE]
    if overall.empty:
        result.headline.append(
            "Predicted survival could not be compared with what happened: too few patients were followed to "
            "any of the model’s times."
        )
        return
    times = [
        f"{row.predicted:.0%} alive at year {row.years:g}, where {row.observed:.0%} were"
        + ("" if np.isnan(row.low) else f" (95% interval {row.low:.0%} to {row.high:.0%})")
        for row in overall.itertuples()
    ]
    result.headline.append(f"{subject} {'; '.join(times)}. {_verdict(overall)}")
    result.figures["survival-calibration"] = style.picture(
        predicted_and_observed(table),
        "Predicted against observed (Kaplan-Meier) survival, with 95% intervals. Points under the line mean "
        "that the predictions were too hopeful.",
    )


def _verdict(overall: pd.DataFrame) -> str:
    hopeful, gloomy = overall["predicted"] > overall["high"], overall["predicted"] < overall["low"]
    findings = [
        f"too {word} at {_years(overall['years'][wrong])}"
        for word, wrong in (("hopeful", hopeful), ("gloomy", gloomy))
        if wrong.any()
    ]
    return f"That is {', and '.join(findings)}." if findings else "The two agree within chance."


def _years(years: pd.Series) -> str:
    *earlier, last = (f"{year:g}" for year in years)
    return f"years {', '.join(earlier)} and {last}" if earlier else f"year {last}"
