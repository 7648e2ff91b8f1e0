"""The reader's words for the names that table files use, and what an empty cell means in each column."""

import re

from deepautoglioma.evaluation.metrics import BETTER, NOISE, WORSE
from deepautoglioma.evaluation.variants import title_of
from deepautoglioma.names import capitalised, percent

METRICS = {
    "auc": "AUC",
    "brier": "Brier score",
    "brier_plain": "Brier score, as in the paper",
    "c_index": "C-index",
    "c_index_subtypes": "C-index of the subtypes",
    "c_index_subtypes_ties_dropped": "C-index of the subtypes, without pairs of one subtype",
    "f1": "F1 score",
    "geometric_mean": "Geometric mean of sensitivity and specificity",
    "log_rank_p": "Log-rank p",
    "mcc": "Matthews correlation",
    "one_vs_rest_accuracy": "Accuracy of each subtype against the rest",
}
HEADERS = METRICS | {
    "ambiguous": "Ambiguous pairs",
    "beta_gap": "Gap in beta",
    "cpgs": "CpGs",
    "f": "F",
    "fdr": "FDR",
    "hazard_ratio_per_sd": "Hazard ratio per SD",
    "k": "Subtypes",
    "lambda": "Lambda",
    "log_rank_p_within": "Log-rank p within its groups",
    "median_years": "Median survival (years)",
    "methylation_feature": "Promoter methylation",
    "metric": "Score",
    "p": "p",
    "proportional_p": "p of proportional hazards",
    "se": "Standard error",
    "spearman_fdr": "FDR of r",
    "spearman_r": "Spearman’s r",
    "split": "Scored by",
    "state_betas": "Beta of each state",
    "subtype_fdr": "FDR between subtypes",
    "coef": "Coefficient",
}
HEADERS_IN_TABLE = {
    "checks": {"present": "In the model"},
    "comparisons": {"value": "Its value", "difference": "Your model’s lead"},
    "contrasts": {"other": "Against", "other_mean": "Their mean"},
    "leading-pathways": {"ranking": "In", "size": "Genes", "genes": "Leading genes"},
    "markers": {"nearest": "Nearest subtype", "nearest_mean": "Its mean"},
    "omics": {"alone": "Given it alone", "without": "Given all but it"},
    "predictions": {"risk": "Risk score", "risk_rank": "Rank of risk"},
    "scores": {"verdict": "Against your model"},
    "stability": {"share": "Share of the folds"},
    "subtype-sizes": {"nearest": "Nearest subtype"},
    "within": {
        "risk": "C-index of the risk score",
        "subtypes": "C-index of the subtypes",
        "risk_fdr": "Its FDR",
        "subtypes_fdr": "Their FDR",
        "gain_fdr": "FDR of the gain",
    },
}
NAMED_BY_USERS = {"rules": ("rule", "used"), "subtypes-by-batch": ("batch",)}
"""Tables whose columns, but for these, bear the user's own names for omics or subtypes."""
SPLITS = {
    "cv": "cross-validation",
    "holdout": "hold-out set",
    "splits": "random splits",
    "external": "new patients",
    "all": "all patients",
}
VERDICTS = {BETTER: "yours is better", WORSE: "yours is worse", NOISE: "no clear difference"}
COX_MODELS = {"risk": "risk score", "clinical + risk": "clinical + risk score"}

NOT_ESTIMATED = "it could not be estimated from these patients"
BLANKS = {
    "gene": "no gene is linked to that feature",
    "median_years": "over half were still alive at the end of follow-up",
    "reason": "the sample got a call",
}
BLANKS_IN_TABLE = {
    "covariates": {"log_rank_p_within": "the covariate has no groups, or survival is unknown"},
    "cox": dict.fromkeys(("p", "proportional_p"), "that level is the reference, or could not be estimated"),
    "models": dict.fromkeys(("gain", "p"), "the row is the reference"),
    "overview": {"": "the model gives no such prediction"},
    "predictions": dict.fromkeys(("subtype", "probability", "risk"), "the sample was not recognised")
    | {
        "risk_rank": "it was not recognised, or has chances of survival instead",
        "": "it was not recognised, is of another platform, or too few patients were followed that long",
    },
    "strata": {"": "that group has too few deaths, or only one subtype"},
    "subsets": {"": "too few patients have each of those combinations"},
    "within": {"": "the class was too small to test, or gave no such result"},
}
"""The key "" stands for every other column."""


def header_of(column: str, table: str) -> str:
    """Return the header that a report prints for a column.

    Parameters
    ----------
    column : str
        Its name in the table's file.
    table : str
        The table's name, such as "metrics".
    """
    if table in NAMED_BY_USERS and column not in NAMED_BY_USERS[table]:
        return column
    return HEADERS_IN_TABLE.get(table, {}).get(column) or _in_words(column, HEADERS)


def cell_of(text: str, column: str, table: str) -> str:
    """Return the words for a cell that holds one of the suite's own names. Other text is unchanged.

    Parameters
    ----------
    text : str
    column, table : str
        As for `header_of`.
    """
    match column:
        case "metric":
            return _in_words(text, METRICS)
        case "split":
            return SPLITS.get(text, text)
        case "verdict":
            return VERDICTS.get(text, text)
        case "model" if table in ("comparisons", "overview"):
            return title_of(text)
        case "model" | "variable" if table in ("cox", "models"):
            return COX_MODELS.get(text, text)
        case _ if table == "predictions" and re.fullmatch("probability|survival_.+y", column) and text:
            return percent(float(text))
        case "feature" if table == "survival":
            return re.sub(r"^latent_(?=\d+$)", "latent ", text)
    return text


def meaning_of_blank(column: str, table: str) -> str:
    """Say why a cell may be empty, in a clause such as "the sample got a call".

    Parameters
    ----------
    column, table : str
        As for `header_of`.
    """
    own = BLANKS_IN_TABLE.get(table, {})
    return own.get(column) or BLANKS.get(column) or own.get("", NOT_ESTIMATED)


def _in_words(name: str, known: dict[str, str]) -> str:
    if timed := re.fullmatch(r"(brier|survival)_(.+)y", name):
        return f"{'Brier score' if timed[1] == 'brier' else 'Alive'} at year {timed[2]}"
    return known.get(name) or capitalised(name.replace("_", " "))
