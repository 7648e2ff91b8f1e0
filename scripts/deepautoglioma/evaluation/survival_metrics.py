"""Scores of risks and survival subtypes, with intervals."""

import pandas as pd

from deepautoglioma.evaluation.records import PIPELINE, first_tests, is_cross_validated
from deepautoglioma.evaluation.scores import score_of
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.stats import survival
from deepautoglioma.stats.intervals import Estimate, design_effect

C_INDICES = ("c_index", "c_index_subtypes", "c_index_subtypes_ties_dropped")


def survival_metrics(records: pd.DataFrame) -> pd.DataFrame:
    """Score one prognosis model: a table of `metric`, `value`, `low` and `high`.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's records of one split, with one row for each patient in each test set.
    """
    timed = [name.replace(SURVIVAL_PREFIX, "brier_") for name in records if name.startswith(SURVIVAL_PREFIX)]
    rows = {metric: score_of(records, metric).interval() for metric in (*C_INDICES, *timed, "brier_plain")}
    table = pd.DataFrame(list(rows.values()), list(rows), Estimate._fields).drop(columns="p")
    if "rank" in records and records["rank"].notna().all():
        table.loc["log_rank_p", "value"] = curves_test(records).p
    return table.dropna(subset="value").reset_index(names="metric")


def curve_rows(records: pd.DataFrame) -> pd.DataFrame:
    """Return the rows behind the Kaplan-Meier curves: each patient once, with a `group`.

    The group is the `pooled_subtype` where there is one, and otherwise the subtype. Without survival
    subtypes it says whether the risk is above the training average.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's test rows on one split.
    """
    once = first_tests(records)
    if "rank" in once and once["rank"].notna().all():
        return once.assign(group=once.get("pooled_subtype", once["subtype"]).fillna(once["subtype"]))
    return once.assign(group=(once["risk"] > 0).map({False: "lower risk", True: "higher risk"}))


def curves_test(records: pd.DataFrame) -> survival.LogRank:
    """Run the log-rank test between the groups of `curve_rows`.

    Only the user's model has the same number of subtypes in every fold, so a baseline's test is stratified
    by fold.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's test rows on one split.
    """
    once, effect = curve_rows(records), design_effect(is_cross_validated(records))
    folds = None if (once["model"] == PIPELINE).all() else once.groupby(["repeat", "fold"]).ngroup()
    return survival.log_rank(once["time"], once["event"], once["group"], folds, effect)
