"""What subtypes and risk scores share with clinical variables, and what they add to them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepautoglioma.biology.held_out import HeldOut
from deepautoglioma.evaluation.records import rank_of
from deepautoglioma.evaluation.scores import paired_difference, score_of
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.stats import association
from deepautoglioma.stats.cox_models import TERM_COLUMNS, Regression, held_out_risk, is_measurement, regress
from deepautoglioma.stats.intervals import Tally, design_effect, mean_score
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.stats.survival import c_index, log_rank, pairs_by_patient

TEST_COLUMNS = ["covariate", "patients", "test", "p", "fdr", "agreement", "lambda", "log_rank_p_within"]
COUNT_COLUMNS = ["covariate", "level", "subtype", "patients", "value"]
COX_COLUMNS = ["model", *TERM_COLUMNS]
MODEL_COLUMNS = ["model", "c_index", "low", "high", "gain", "gain_low", "gain_high", "p", "patients"]
STRATA_COLUMNS = ["covariate", "level", "patients", "deaths", "c_index", "low", "high", "c_index_subtypes"]
CLINICAL = "clinical"
ALL_LEVELS = "(within each)"
QUANTILE_GROUPS = 5


@dataclass(frozen=True)
class Adjusted:
    """A Cox model of the covariates together with the subtype, or with the risk score.

    Attributes
    ----------
    regression : Regression
    p : float
        Of the likelihood-ratio test against the covariates alone; NaN if they determine the added term.
    """

    regression: Regression
    p: float


def associations(data: HeldOut) -> pd.DataFrame:
    """Test each covariate against the subtypes, in the patients for whom it is known.

    Parameters
    ----------
    data : HeldOut

    Returns
    -------
    pandas.DataFrame
        `TEST_COLUMNS`, a row for each covariate. `agreement` is the share of patients whose subtype the
        covariate predicts, and `lambda` is Goodman and Kruskal's. `log_rank_p_within` tests the subtypes'
        survival, stratified by the covariate. For these three a measurement is cut into quintiles.
    """
    rows = []
    for name in data.covariates:
        calls = data.calls[data.values(name, data.calls).notna()]
        if calls.empty:
            continue
        values, subtypes = data.values(name, calls), calls["subtype"].to_numpy()
        groups = _groups(values)
        table = pd.crosstab(groups, subtypes).to_numpy()
        if is_measurement(values):
            test = association.compare_numbers(values.to_numpy(), subtypes)
        else:
            test = association.compare_counts(table)
        known = calls["time"].notna().to_numpy()
        outcome = calls["time"][known], calls["event"][known]
        within = log_rank(*outcome, subtypes[known], groups[known], design_effect(data.cross_validated))
        rows.append((name, len(calls), *test, np.nan, *association.predictability(table), within.p))
    tests = pd.DataFrame(rows, columns=TEST_COLUMNS)
    return tests.assign(fdr=fdr(tests["p"]))


def counts(data: HeldOut) -> pd.DataFrame:
    """Tabulate each covariate within each subtype.

    Parameters
    ----------
    data : HeldOut

    Returns
    -------
    pandas.DataFrame
        `COUNT_COLUMNS`. `value` is the share of the subtype's patients at that level, or a measurement's
        median.
    """
    rows = []
    for name in data.covariates:
        for subtype, values in data.values(name, data.calls).dropna().groupby(data.calls["subtype"]):
            if is_measurement(values):
                rows.append((name, "median", subtype, len(values), values.median()))
            else:
                sizes = values.value_counts().sort_index()
                rows += [(name, level, subtype, size, size / len(values)) for level, size in sizes.items()]
    return pd.DataFrame(rows, columns=COUNT_COLUMNS)


def adjusted_models(data: HeldOut) -> dict[str, Adjusted]:
    """Fit multivariate Cox models to the held-out patients who have survival and every covariate.

    Parameters
    ----------
    data : HeldOut

    Returns
    -------
    dict of str to Adjusted
        Under "subtype" and, if the model has a risk score, "risk".
    """
    calls = data.complete(data.calls)
    time, event, variables = calls["time"].to_numpy(), calls["event"].to_numpy(), data.variables(calls)
    clinical = regress(variables[data.covariates], time, event)
    models, effect = {}, design_effect(data.cross_validated)
    for added, column in data.omic_variables.items():
        regression = regress(variables[[*data.covariates, column]], time, event, {column: effect})
        if added == "risk":
            regression.terms.loc[regression.terms["variable"] == column, "level"] = "per SD"
        models[added] = Adjusted(regression, regression.p_against(clinical, effect))
    return models


def cox_table(data: HeldOut, models: dict[str, Adjusted]) -> pd.DataFrame:
    """Tabulate the subtypes' unadjusted hazard ratios, then those of the adjusted models.

    Parameters
    ----------
    data : HeldOut
    models : dict of str to Adjusted
        From `adjusted_models`.
    """
    calls = data.complete(data.calls)
    column, outcome = data.omic_variables["subtype"], (calls["time"].to_numpy(), calls["event"].to_numpy())
    alone = regress(data.variables(calls)[[column]], *outcome, {column: design_effect(data.cross_validated)})
    tables = [alone.terms.assign(model="subtype")]
    tables += [
        model.regression.terms.assign(model=f"{CLINICAL} + {added}") for added, model in models.items()
    ]
    return pd.concat(tables, ignore_index=True)[COX_COLUMNS]


def compare_models(data: HeldOut) -> pd.DataFrame:
    """Score the clinical, omic and combined models by held-out C-index, with each one's gain.

    The risk score and the survival subtypes are scored as they are, in every patient, so their figures
    match those of `evaluate` or `predict`. Refitting them could hide a reversed order of risk. The other
    models, and all gains, use the patients with every covariate.

    Parameters
    ----------
    data : HeldOut

    Returns
    -------
    pandas.DataFrame
        `MODEL_COLUMNS`. The gain is the paired difference from the model of all covariates.
    """
    models = {f"{name} alone": [name] for name in data.covariates if len(data.covariates) > 1}
    models |= {CLINICAL: data.covariates} | {added: [column] for added, column in data.omic_variables.items()}
    models |= {
        f"{CLINICAL} + {added}": [*data.covariates, column] for added, column in data.omic_variables.items()
    }
    in_folds, rows = _risks_in_folds(data, models), []
    followed = data.tested.dropna(subset="time")
    given = _given_risks(data, followed)
    for model, records in in_folds.items():
        scored = followed.assign(risk=given[model]) if model in given else records
        gain = (
            [np.nan] * 4 if model == CLINICAL else paired_difference(records, in_folds[CLINICAL], "c_index")
        )
        rows.append((model, *score_of(scored, "c_index").interval()[:3], *gain, scored["patient"].nunique()))
    return pd.DataFrame(rows, columns=MODEL_COLUMNS)


def _given_risks(data: HeldOut, rows: pd.DataFrame) -> dict[str, pd.Series]:
    """The models that come with an order of risk, and so need no fitting."""
    risks = {"risk": rows["risk"]} if "risk" in data.omic_variables else {}
    return risks | ({"subtype": rank_of(rows["subtype"])} if data.ranked else {})


def _risks_in_folds(data: HeldOut, models: dict[str, list[str]]) -> dict[str, pd.DataFrame]:
    """For each model, given by its variables, the folds' test rows with its `risk`."""
    rows = data.complete(data.folds)
    tested = rows[rows["role"] == "test"]
    risks = pd.DataFrame(_given_risks(data, tested), tested.index)
    fitted = {model: columns for model, columns in models.items() if model not in risks}
    risks[list(fitted)] = np.nan
    for _, fold in rows.groupby(["repeat", "fold"]):
        train, test = fold[fold["role"] == "train"], fold[fold["role"] == "test"]
        if not (train["event"].any() and len(test)):
            continue
        known, new = data.variables(train), data.variables(test)
        for model, columns in fitted.items():
            risk = held_out_risk(known[columns], train["time"], train["event"], new[columns])
            risks.loc[test.index, model] = risk
    return {model: tested.assign(risk=risks[model]) for model in models}


def within_strata(data: HeldOut) -> pd.DataFrame:
    """Compute the C-index within each level of each categorical covariate.

    Only patients of the same level and fold are paired. A level with under `MIN_DEATHS` deaths gets NaN.

    Parameters
    ----------
    data : HeldOut
        Of a model with a risk score.

    Returns
    -------
    pandas.DataFrame
        `STRATA_COLUMNS`. The level `ALL_LEVELS` pools the pairs of a covariate's levels.
    """
    rows = []
    for name in data.covariates:
        calls = data.calls[data.values(name, data.calls).notna() & data.calls["time"].notna()]
        values = data.values(name, calls)
        if is_measurement(values):
            continue
        calls = calls.assign(stratum=calls.groupby([values, "repeat", "fold"]).ngroup())
        for level, own in [*calls.groupby(values), (ALL_LEVELS, calls)]:
            scores = [np.nan] * 4
            if (deaths := int(own["event"].sum())) >= MIN_DEATHS:
                outcome = own["time"], own["event"], own["stratum"]
                pairs = Tally(own["patient"], *pairs_by_patient(own["risk"], *outcome))
                subtypes = c_index(rank_of(own["subtype"]), *outcome) if data.ranked else np.nan
                scores = [*mean_score([pairs], deaths, data.cross_validated).interval()[:3], subtypes]
            rows.append((name, level, len(own), deaths, *scores))
    return pd.DataFrame(rows, columns=STRATA_COLUMNS)


def _groups(values: pd.Series) -> np.ndarray:
    if is_measurement(values):
        return np.searchsorted(values.quantile(np.arange(1, QUANTILE_GROUPS) / QUANTILE_GROUPS), values)
    return pd.factorize(values)[0]
