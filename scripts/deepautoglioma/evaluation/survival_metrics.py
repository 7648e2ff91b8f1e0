"""Scores of risks and survival subtypes, with intervals."""

import pandas as pd

from deepautoglioma.evaluation.records import PIPELINE, first_tests, is_cross_validated
from deepautoglioma.evaluation.scores import score_of
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.stats import survival
from deepautoglioma.stats.intervals import Estimate, design_effect

C_INDICES = ("c_index", "c_index_subtypes", "c_index_subtypes_ties_dropped")


def survival_metrics(records: pd.DataFrame) -> pd.DataFrame:
    """`metric value low high` of one model.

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


def drawn(records: pd.DataFrame) -> pd.DataFrame:
    """The rows behind the Kaplan-Meier curves: each patient once, by the first fit that tested them.

    Their `group` is the subtype, with every fold held to one number of them where `pooled_subtype` is
    given. A model without survival subtypes is drawn by whether the risk is above the training average.
    """
    once = first_tests(records)
    if "rank" in once and once["rank"].notna().all():
        return once.assign(group=once.get("pooled_subtype", once["subtype"]).fillna(once["subtype"]))
    return once.assign(group=(once["risk"] > 0).map({False: "lower risk", True: "higher risk"}))


def curves_test(records: pd.DataFrame) -> survival.LogRank:
    """The log-rank test of the groups that are `drawn` from these records.

    Only the user's model is held to one number of subtypes, so the others are tested within folds.
    """
    once, effect = drawn(records), design_effect(is_cross_validated(records))
    folds = None if (once["model"] == PIPELINE).all() else once.groupby(["repeat", "fold"]).ngroup()
    return survival.log_rank(once["time"], once["event"], once["group"], folds, effect)
