"""Small Cox models, by lifelines, on tables of variables: floats are measurements, and text names groups."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, ndtr

from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.names import natural_key
from deepautoglioma.stats.cox import fit_cox
from deepautoglioma.stats.hazards import proportional_hazards
from deepautoglioma.stats.survival import Z_95

RIDGE_PENALTY = 0.1
"""For standardised columns. It is just enough to give a group without deaths a finite coefficient."""
TINY_PENALTY = 1e-10
"""Gives a separating column a huge standard error, where no penalty would make the fit fail."""
LARGEST_ERROR = 20.0
"""A standard error past this, for a group or a standard deviation, means that the estimate is infinite."""
ALIASED = 1e-7
NEWTON = {"precision": 1e-12, "r_precision": 0}
MAX_RESTARTS = 100
CONVERGED = 1e-7
TERM_COLUMNS = [
    *("variable", "level", "patients", "deaths"),
    *("hazard_ratio", "low", "high", "p", "proportional_p", "note"),
]


_warning_filters = Lock()  # they are shared by all threads, and folds run in several


class _Fit(NamedTuple):
    coef: np.ndarray
    error: np.ndarray
    log_likelihood: float


class Regression(NamedTuple):
    """A Cox model's table of terms, log-likelihood, degrees of freedom and global proportional-hazards p."""

    terms: pd.DataFrame
    """With `TERM_COLUMNS`."""
    log_likelihood: float
    """NaN if the model could not be fitted."""
    df: int
    proportional_p: float

    def p_against(self, smaller: "Regression", design_effect: float = 1.0) -> float:
        """The likelihood-ratio test against a model with some of these variables. NaN if none is new.

        Parameters
        ----------
        smaller : Regression
            Fitted to the same patients.
        design_effect : float, default 1
            The design effect of the added variables. The statistic is divided by it.
        """
        statistic = 2 * max(self.log_likelihood - smaller.log_likelihood, 0) / design_effect
        return float(chdtrc(self.df - smaller.df, statistic)) if self.df > smaller.df else np.nan


def is_measurement(variable: pd.Series) -> bool:
    """Tell whether a variable is continuous. Floats are; any other type names groups.

    Parameters
    ----------
    variable : pandas.Series
    """
    return pd.api.types.is_float_dtype(variable)


def standardised_design(train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Both tables as numbers, with a column for each group, scaled by the training patients.

    Parameters
    ----------
    train, test : pandas.DataFrame
        The same variables. An unknown value, or a group that training lacks, counts as the training average.
    """
    blocks = []
    for name, known in train.items():
        values = np.concatenate([known.to_numpy(), test[name].to_numpy()])
        if is_measurement(known):
            blocks.append(values[:, None].astype(float))
        else:
            groups = pd.Index(known.dropna().unique()).sort_values()
            codes = groups.get_indexer(values)[:, None]
            blocks.append(np.where(codes < 0, np.nan, codes == np.arange(len(groups))))
    x = pd.DataFrame(np.hstack(blocks))
    mean, spread = x[: len(train)].mean(), x[: len(train)].std()
    x = ((x - mean) / spread.where(spread > 0)).fillna(0).to_numpy()
    return x[: len(train)], x[len(train) :]


def held_out_risk(train: pd.DataFrame, time: ArrayLike, event: ArrayLike, test: pd.DataFrame) -> np.ndarray:
    """The test patients' log hazards under a Cox model of the training patients.

    Parameters
    ----------
    train, test : pandas.DataFrame
        The same variables; see `standardised_design`.
    time, event : arrays
        Of the training patients.
    """
    known, new = standardised_design(train, test)
    varies = known.any(axis=0)
    coef = fit_cox(known[:, varies], time, event, RIDGE_PENALTY).coef
    # Summed row by row, so that patients who are alike tie exactly; a matrix product may not ensure that.
    return (new[:, varies] * coef).sum(axis=1)


def regress(
    variables: pd.DataFrame,
    time: np.ndarray,
    event: np.ndarray,
    design_effects: Mapping[str, float] | None = None,
) -> Regression:
    """Hazard ratios, with a row for every measurement and group. No value may be missing.

    A variable's first group is its reference, unless that has no death. As in R, a column that the
    earlier ones determine gets no estimate.

    Parameters
    ----------
    variables : pandas.DataFrame
        One row for each patient.
    time, event : arrays of shape (n,)
    design_effects : mapping, optional
        By variable, what the variance of its estimates is multiplied by.
    """
    terms, x = _design(variables, event)
    estimable = (terms["note"] == "").to_numpy()
    terms.loc[estimable & ~_independent(x * estimable), "note"] = "no information of its own"
    used = np.flatnonzero(terms["note"] == "")
    estimates, error, log_likelihood = _fit(x[:, used], time, event, TINY_PENALTY)
    spread = np.where(terms["measured"].to_numpy()[used], x[:, used].std(axis=0), 1.0)
    finite = error * spread < LARGEST_ERROR
    reasons = np.where(
        terms["deaths"] < MIN_DEATHS, "too few deaths to estimate", "entangled with other terms"
    )
    terms.loc[used[~finite], "note"] = reasons[used[~finite]]

    coef, se = np.full((2, len(terms)), np.nan)
    coef[used[finite]], se[used[finite]] = estimates[finite], error[finite]
    se *= np.sqrt([(design_effects or {}).get(name, 1.0) for name in terms["variable"]])
    names = terms["variable"].to_numpy()[used]
    p_by_variable, overall_p = _proportional_hazards_p(names, finite, x[:, used], time, event, estimates)
    with np.errstate(over="ignore"):
        terms = terms.assign(
            hazard_ratio=np.where(terms["note"] == "reference", 1.0, np.exp(coef)),
            low=np.exp(coef - Z_95 * se),
            high=np.exp(coef + Z_95 * se),
            p=2 * ndtr(-np.abs(coef / se)),
            proportional_p=terms["variable"].map(p_by_variable).astype(float).where(~np.isnan(coef)),
        )
    return Regression(terms[TERM_COLUMNS], log_likelihood, len(used), overall_p)


def _fit(x: np.ndarray, time: ArrayLike, event: ArrayLike, penalty: float) -> _Fit:
    """Fit with a ridge on the standardised columns. If the estimates run off to infinity, all are NaN."""
    from lifelines import CoxPHFitter

    table = pd.DataFrame(x).add_prefix("x").assign(time=np.asarray(time), event=np.asarray(event))
    start, best = None, -np.inf
    # lifelines warns of collinear and separating columns, which `regress` reports by their errors instead.
    # Where they overflow, it raises ConvergenceError or SciPy's ValueError.
    with _warning_filters, warnings.catch_warnings(action="ignore"), suppress(ValueError):
        # Its steps dwindle to nothing far from the optimum, as with a skewed covariate: go on from there.
        for _ in range(MAX_RESTARTS):
            fit = CoxPHFitter(penalizer=penalty / len(x))
            fit.fit(table, "time", "event", initial_point=start, fit_options=NEWTON)
            if abs(fit.log_likelihood_ - best) < CONVERGED:
                return _Fit(fit.params_.to_numpy(), fit.standard_errors_.to_numpy(), float(best))
            start, best = fit.params_.to_numpy() * x.std(axis=0, ddof=1), fit.log_likelihood_
    return _Fit(np.full(x.shape[1], np.nan), np.full(x.shape[1], np.nan), np.nan)


def _design(variables: pd.DataFrame, event: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    rows, columns = [], []
    for name, values in variables.items():
        if is_measurement(values):
            # A round unit near the spread: a hazard ratio per year of age would look like no effect.
            unit = 10.0 ** np.round(np.log10(values.std())) if values.std() > 0 else 1.0
            rows.append((name, f"per {unit:g}", len(values), int(event.sum()), True, ""))
            columns.append(values.to_numpy() / unit)
            continue
        deaths = pd.Series(event).groupby(values.to_numpy()).sum()
        deaths = deaths.sort_index(key=lambda levels: levels.map(natural_key))
        for level, died in deaths.items():
            own = (values == level).to_numpy()
            note = "reference" if level == (deaths > 0).idxmax() else ""
            rows.append((name, level, int(own.sum()), int(died), False, note))
            columns.append(own.astype(float))
    names = ["variable", "level", "patients", "deaths", "measured", "note"]
    return pd.DataFrame(rows, columns=names), np.column_stack(columns)


def _independent(x: np.ndarray) -> np.ndarray:
    """Whether each column adds anything to a constant and the columns before it."""
    basis, independent = np.empty((len(x), 0)), np.zeros(x.shape[1], dtype=bool)
    for at, column in enumerate((x - x.mean(axis=0)).T):
        rest = column - basis @ (basis.T @ column)
        if np.ptp(column) > 0 and np.linalg.norm(rest) > ALIASED * np.linalg.norm(column):
            basis, independent[at] = np.column_stack([basis, rest / np.linalg.norm(rest)]), True
    return independent


def _proportional_hazards_p(
    names: np.ndarray,
    finite: np.ndarray,
    x: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    coef: np.ndarray,
) -> tuple[dict[str, float], float]:
    """The proportional-hazards p of each variable, and of all together."""
    if not finite.any():
        return {}, np.nan
    terms = {name: np.flatnonzero(finite & (names == name)) for name in names[finite]}
    *each, overall = proportional_hazards(x, time, event, coef, [*terms.values(), np.flatnonzero(finite)])
    return dict(zip(terms, each, strict=True)), float(overall)
