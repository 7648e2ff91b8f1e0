"""The comparison with clinical variables, in plain sentences."""

import numpy as np
import pandas as pd

from deepautoglioma.biology.covariates import ALL_LEVELS, CLINICAL, Adjusted
from deepautoglioma.evaluation.thresholds import ALPHA
from deepautoglioma.names import listed
from deepautoglioma.option_names import option_label
from deepautoglioma.result import REPEATS

REDUNDANT_LAMBDA = 0.7
"""The Goodman-Kruskal lambda from which a covariate is said to predict the subtype."""
DEATHS_PER_TERM = 10
OMIC_TERMS = {"subtype": "subtype", "risk": "risk score"}


def redundancy_warning(tests: pd.DataFrame, can_adjust: bool = True) -> list[str]:
    """Return a warning, with the next step, if one covariate largely predicts the subtypes; else no line.

    Parameters
    ----------
    tests : pandas.DataFrame
        From `covariates.associations`.
    can_adjust : bool, default True
        Whether the subtypes can be found again with a covariate taken out, as survival subtypes can.
    """
    close = tests[(tests["lambda"] >= REDUNDANT_LAMBDA) & (tests["p"] < ALPHA)]
    if close.empty:
        return []
    best = close.loc[close["lambda"].idxmax()]
    name, within = listed([best["covariate"]]), best["log_rank_p_within"]
    tells = f"it alone gives the subtype of {best['agreement']:.0%} of patients"
    finding = f"{REPEATS[0]} {name}: {tells}."
    if within < ALPHA:
        finding = (
            f"{REPEATS[1]} {name}: {tells}. Where the two disagree, the subtypes still differ in survival "
            f"(stratified log-rank {_p(within)})."
        )
    is_grouping = not best["test"].startswith(("Wilcoxon", "Kruskal"))
    steps = [f"look inside its classes (name it in {option_label('within')})"] if is_grouping else []
    steps += [f"adjust for it (name it in {option_label('adjust_for')})"] if can_adjust else []
    steps = steps or [f"ask for more subtypes ({option_label('k')})"]
    return [f"{finding} To see beyond {name}, run again and {', or '.join(steps)}."]


def survival_difference(p: float, patients: int, deaths: int) -> str:
    """Say whether subtypes differ in survival.

    Parameters
    ----------
    p : float
        Of the log-rank test.
    patients, deaths : int
    """
    verdict = "differ" if p < ALPHA else "do not clearly differ"
    return f"The subtypes {verdict} in survival (log-rank {_p(p)}; {patients:,} patients, {deaths:,} deaths)."


def associated(tests: pd.DataFrame) -> str:
    """Name the covariates that differ between the subtypes at a false discovery rate of `ALPHA`.

    Parameters
    ----------
    tests : pandas.DataFrame
        From `covariates.associations`.
    """
    found = tests.loc[tests["fdr"] < ALPHA, "covariate"]
    if found.empty:
        return f"No covariate differs between the subtypes at a false discovery rate of {ALPHA}."
    return f"The subtypes differ in {listed(found, 10)}, at a false discovery rate of {ALPHA}."


def gains(models: pd.DataFrame, covariates: list[str], patients: int) -> list[str]:
    """Say what the subtype and the risk score add to the clinical model's C-index, if it has one.

    Parameters
    ----------
    models : pandas.DataFrame
        From `covariates.compare_models`.
    covariates : list of str
    patients : int
        How many have survival and every covariate.
    """
    rows = models.set_index("model").dropna(subset="c_index")
    if CLINICAL not in rows.index:
        return []
    text = (
        f"In the {patients:,} patients with every covariate ({listed(covariates, 6)}), those alone give a "
        f"held-out C-index of {rows.loc[CLINICAL, 'c_index']:.3f}."
    )
    for added, name in OMIC_TERMS.items():
        if (model := f"{CLINICAL} + {added}") in rows.index:
            text += f" Adding the {name} gives {rows.loc[model, 'c_index']:.3f}: {_gain(rows.loc[model])}."
    return [text]


def _gain(model: pd.Series) -> str:
    gain, low, high = model["gain"], model["gain_low"], model["gain_high"]
    verdict = "a gain" if low > 0 else "a loss" if high < 0 else "no clear gain"
    interval = "" if np.isnan(low) else f", 95% interval {low:+.3f} to {high:+.3f}"
    return f"{verdict} ({gain:+.3f}{interval})"


def adjusted(models: dict[str, Adjusted], deaths: int) -> list[str]:
    """Say whether the omic terms stay prognostic after adjustment, and whether hazards are proportional.

    Parameters
    ----------
    models : dict of str to Adjusted
        From `covariates.adjusted_models`.
    deaths : int
        Among the patients in those models. Under `DEATHS_PER_TERM` for each term adds a caution.
    """
    sentences = []
    for added, model in models.items():
        if np.isnan(model.regression.log_likelihood):
            sentences.append(
                f"The model with the {OMIC_TERMS[added]} could not be fitted: its variables predict the "
                "order of deaths almost perfectly. Use fewer covariates, and none that records the outcome."
            )
        elif np.isnan(model.p):
            sentences.append(f"The {OMIC_TERMS[added]} holds no information beyond the covariates.")
        else:
            verdict = "is still" if model.p < ALPHA else "is not clearly"
            sentences.append(
                f"Allowing for the covariates, the {OMIC_TERMS[added]} {verdict} related to survival "
                f"(likelihood-ratio {_p(model.p)})."
            )
    if (terms := max(model.regression.df for model in models.values())) * DEATHS_PER_TERM > deaths:
        sentences.append(f"With {deaths} deaths for {terms} terms, these hazard ratios are unsteady.")
    return [" ".join(sentences), _proportional(models)]


def _proportional(models: dict[str, Adjusted]) -> str:
    terms = pd.concat([model.regression.terms for model in models.values()])
    overall = " and ".join(
        f"{_p(model.regression.proportional_p)} with the {OMIC_TERMS[added]}"
        for added, model in models.items()
        if not np.isnan(model.regression.proportional_p)
    )
    if not overall:
        return "Proportional hazards could not be checked."
    if len(varying := terms.loc[terms["proportional_p"] < ALPHA, "variable"].replace(OMIC_TERMS).unique()):
        return (
            f"Hazards may not be proportional for {listed(varying, 10)}: read those ratios as averages over "
            f"follow-up (overall {overall})."
        )
    return f"No variable departs clearly from proportional hazards (overall {overall})."


def within(strata: pd.DataFrame) -> list[str]:
    """State the risk score's C-index stratified by each covariate; an empty list if there is none.

    Parameters
    ----------
    strata : pandas.DataFrame
        From `covariates.within_strata`.
    """
    pooled = strata[(strata["level"] == ALL_LEVELS) & strata["c_index"].notna()]
    scores = [
        f"{row.c_index:.2f} ({row.low:.2f}–{row.high:.2f}) for the same {listed([row.covariate])}"
        for row in pooled.itertuples()
    ]
    return (
        [f"Among patients who are alike, the risk score’s C-index is {'; '.join(scores)}."] if scores else []
    )


def _p(value: float) -> str:
    return f"p = {value:.2g}" if value >= 1e-4 else "p < 0.0001"
