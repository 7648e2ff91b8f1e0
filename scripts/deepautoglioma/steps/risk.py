"""A continuous risk score and survival probabilities, by ridge Cox regression."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from numbers import Real
from typing import Self

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.option_names import option_label
from deepautoglioma.recognition.review import Review
from deepautoglioma.recognition.survival_level import SurvivalLevel, hazard_curve
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.cox import fit_cox, log_likelihood
from deepautoglioma.stats.disclosure import past_one_patient
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.clinical_stack import ClinicalStack
from deepautoglioma.steps.inner_splits import inner_folds
from deepautoglioma.steps.panel import AXES_FOR_FILLING, Panel, coverage, side_by_side
from deepautoglioma.steps.recalibration import is_on_platform
from deepautoglioma.steps.selection import choose
from deepautoglioma.steps.state import Digest, Inputs, State

PENALTIES = 10.0 ** np.arange(1.5, -1.6, -0.5)
"""As multiples of a sample's mean squared length; strongest first."""
MAX_RANK = 256
INNER_TOLERANCE = 0.05
"""Newton's last step leaves an error of the order of its square, which does not sway the tuning."""


def check_deaths(deaths: int) -> None:
    """Raise InputError if the training patients have too few deaths for a survival model.

    Parameters
    ----------
    deaths : int
    """
    if deaths < MIN_DEATHS:
        raise InputError(
            f"The training patients have only {deaths} deaths, and a survival model needs {MIN_DEATHS}. "
            f"Check {option_label('event')} and {option_label('event_value')}, or add patients."
        )


def known_survival(state: State) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Time, event, and a mask of one sample for each patient whose survival is known.

    Parameters
    ----------
    state : State
        The training samples.
    """
    time, event, known = state.survival()
    if not known.any():
        raise InputError(
            f"Survival subtypes need survival data. In prepare, name {option_label('time')} and "
            f"{option_label('event')}."
        )
    known = state.once(known)
    check_deaths(int(event[known & state.core].sum()))
    return time, event, known


@dataclass(kw_only=True, eq=False)
class Risk(Step):
    """Learn a risk score and survival probabilities, by ridge Cox regression.

    The risk is a log hazard ratio against the average training patient; higher is worse.

    Parameters
    ----------
    source : {"latent", "features"}, default "latent"
        Whether it reads the latent features, or genes and CpGs.
    budget : int, default 2000
        The most features of each omic, when `source` is "features".
    times : sequence of float, default (1, 3, 5)
        The years at which predictions give survival probabilities.
    clinical_features : sequence of str, default ()
        Clinical columns to add to the omics' prediction, such as age and grade. New samples may lack them.
    penalty : float, default 0
        The ridge penalty, as a multiple of a sample's mean squared length. 0 chooses it on inner folds.
    """

    role = "risk"
    before = ("discover",)

    source: str = "latent"
    budget: int = 2000
    times: Sequence[float] = (1.0, 3.0, 5.0)
    clinical_features: Sequence[str] = ()
    penalty: float = 0.0

    panel_: Panel | None = fitted()
    centre_: np.ndarray = fitted()
    coef_: np.ndarray = fitted()
    clinical_: ClinicalStack | None = fitted()
    days_: np.ndarray = fitted()
    """An even grid, over the whole months for which ten training patients were still followed."""
    hazard_: np.ndarray = fitted()
    """The cumulative baseline hazard on that grid."""
    recalibrations_: list[SurvivalLevel] = fitted()
    """Levels that were learnt later, from outcomes on other platforms; oldest first."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(isinstance(years, Real) and 0 < float(years) < np.inf for years in self.times):
            raise InputError(f"risk's times cannot be {self.times!r}. Give years above 0, such as (1, 3, 5).")

    def reads(self) -> tuple[str, ...]:
        return ("encode",) if self.source == "latent" else ("prepare",)

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        time, event, known = known_survival(state)
        self.panel_, self.recalibrations_ = None, []
        if self.source == "features":
            self.panel_ = Panel.fit(state, choose(state, "ranked", self.budget, rng), AXES_FOR_FILLING)
            known = known & state.core
        inputs, paired = self._inputs(state)[0][known], state.core[known]
        centre = inputs[paired].mean(0)
        axes = _regression_axes(inputs - centre, half_whiten=not self.panel_)
        x = (inputs - centre) @ axes
        held_out = inner_folds(state, np.nan_to_num(event), rng)[:, known]
        # Each combination of omics has its own baseline hazard, so lacking one cannot predict death.
        outcome = (time[known], event[known], state.pattern[known])
        penalties = np.array([self.penalty]) if self.penalty else PENALTIES
        coef, held_out_risk = _tuned_ridge_cox(x, outcome, held_out, penalties)
        time, event = time[known][paired], event[known][paired]
        # Held-out risks set the spread of the survival curves: fitted ones would overstate it.
        slope = fit_cox(held_out_risk[paired, None], time, event, penalty=1e-3).coef[0]
        slope = np.clip(np.nan_to_num(slope), 0.1, 2)
        self.coef_ = (axes @ coef * slope).astype(np.float32)
        if self.panel_:
            self.coef_ = past_one_patient(self.coef_[:, None], len(x))[:, 0]
        # Keep only the part of the mean that moves the risk: all of it could reveal a patient left out.
        self.centre_ = self.coef_ * (centre @ self.coef_) / (self.coef_ @ self.coef_ + np.float32(1e-30))
        risk, self.clinical_ = held_out_risk[paired] * slope, None
        if self.clinical_features:
            patients = known & state.core
            self.clinical_ = ClinicalStack.for_risk(state, self.clinical_features, patients, risk)
            risk = self.clinical_.risk(replace(state, rows=state.rows[patients]), risk)
        self.days_, self.hazard_ = hazard_curve(risk, time, event)
        return self

    def transform(self, state: State) -> State:
        inputs, shares = self._inputs(state)
        risk = (inputs - self.centre_) @ self.coef_
        return replace(
            state, risk=self.clinical_.risk(state, risk) if self.clinical_ else risk, coverage=shares
        )

    def review(self, state: State, review: Review) -> None:
        if self.clinical_:
            self.clinical_.review(state, review)

    @property
    def level(self) -> SurvivalLevel:
        """Survival on the training platform."""
        return SurvivalLevel(self.days_, self.hazard_)

    def levels(self, state: State, review: Review) -> list[SurvivalLevel | None]:
        """The level that holds for each sample's platform; None if there is none.

        Parameters
        ----------
        state : State
            The samples after every step of the model.
        review : Review
            Of the same samples.
        """
        found = np.full(len(state.rows), None, object)
        for level in (self.level, *self.recalibrations_):
            found[is_on_platform(level, state, review)] = level
        return found.tolist()

    def with_recalibration(self, level: SurvivalLevel) -> Self:
        """A fitted copy that also has this level.

        Parameters
        ----------
        level : SurvivalLevel
        """
        step = copy(self)
        step.recalibrations_ = [*self.recalibrations_, level]
        return step

    def digests(self, state: State) -> list[tuple[Digest, Inputs]]:
        assert state.preparer
        return [
            (digest, state.preparer.as_measured(state, omic))
            for level in self.recalibrations_
            for omic, digest in level.digests.items()
        ]

    def _inputs(self, state: State) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        if self.panel_:
            blocks = self.panel_.read(state)
            return side_by_side(self.panel_.filled(blocks)), coverage(blocks)
        assert state.latent is not None
        return state.latent, state.coverage


def _regression_axes(centred: np.ndarray, half_whiten: bool) -> np.ndarray:
    """Principal axes for the Cox model, optionally scaled halfway to unit variance.

    Plain ridge hardly shrinks the largest axis and all but erases the small ones, yet how much tumours vary
    along an axis says little of what it means for survival.
    """
    axes = principal_axes(centred, min(MAX_RANK, *centred.shape))
    if not half_whiten:
        return axes
    spread = (centred @ axes).std(0)
    return axes / np.sqrt(spread + 0.01 * spread.max())


def _tuned_ridge_cox(
    x: np.ndarray,
    outcome: tuple[np.ndarray, np.ndarray, np.ndarray],
    held_out: np.ndarray,
    penalties: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients, and each sample's held-out risk, at the best cross-validated partial likelihood."""
    time, event, strata = outcome
    coefs = np.zeros((len(held_out), x.shape[1]))
    best = (-np.inf, 0.0, coefs)
    for penalty in penalties * ((x**2).sum(1).mean() + 1e-9):
        coefs, likelihood = coefs.copy(), 0.0
        for fold, seen in enumerate(~held_out):
            fit = fit_cox(
                x[seen], time[seen], event[seen], penalty, strata[seen], coefs[fold], INNER_TOLERANCE
            )
            coefs[fold] = fit.coef
            likelihood += log_likelihood(x @ fit.coef, time, event, strata) - fit.log_likelihood
        if likelihood < best[0]:
            break
        best = (likelihood, penalty, coefs)
    _, penalty, coefs = best
    return fit_cox(x, time, event, penalty, strata, coefs.mean(0)).coef, ((coefs @ x.T) * held_out).sum(0)
