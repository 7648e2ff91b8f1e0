"""Features that are associated with survival."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from deepautoglioma.minimums import MIN_DEATHS_TO_SCREEN
from deepautoglioma.stats.multiple import fdr, passes_fdr
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.selection import best_first
from deepautoglioma.steps.state import Inputs, Screen, State

FITTED_IN_FOLDS = 5000
"""Of each omic's features, those that lead by the score test. Far fewer are selected."""
BORDERLINE = 1.25
"""A score test's p-value within this factor of `alpha` may pass where Wald's does not, or the reverse."""


@dataclass(kw_only=True, eq=False)
class Survival(Step):
    """Screen features by univariate Cox models: latent ones after Encode, genes and CpGs before it.

    A fold's screen is never reported, so it fits only the features that lead or are borderline by the score
    test. The others keep that test's p-value, which is nearly the same.

    Parameters
    ----------
    alpha : float, default 0.05
        A feature passes if its Wald p-value is under this, and is ranked if its FDR is.
    """

    role = "survival"
    before = ("cluster", "classify")

    alpha: float = 0.05

    omics_: dict[str, dict[str, Any]] = fitted()
    """By omic or "latent", for each feature: coef, se, p, fdr, passed, ranking and status (a number among
    `statuses`). Empty if the cohort has no survival data, or fewer than MIN_DEATHS_TO_SCREEN deaths.
    A model file, and a fold of a large omic, keep only passed and ranking."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        from deepautoglioma.stats.cox_screen import cox_screen

        time, event, known = state.survival()
        if state.latent is None:
            sources = {name: (omic.values, omic.rows, omic.kept) for name, omic in state.inputs.items()}
        else:
            rows = np.where(state.core, np.arange(len(time)), -1)
            sources = {"latent": (state.latent, rows, np.ones(state.latent.shape[1], bool))}
        self.omics_ = {}
        for name, (values, rows, kept) in sources.items():
            used = state.once(known & (rows >= 0))
            if event[used].sum() < MIN_DEATHS_TO_SCREEN:
                continue
            if state.in_fold and name in state.inputs and kept.sum() > 2 * FITTED_IN_FOLDS:
                self.omics_[name] = self._screened_quickly(state.inputs[name], used, time[used], event[used])
                continue
            table = cox_screen(values, time[used], event[used], rows=rows[used])
            status, statuses = table["status"].factorize()
            p = np.where(kept, table["p"], np.nan)
            self.omics_[name] = self._screened(p, -p) | {
                "coef": table["coef"].to_numpy(),
                "se": table["se"].to_numpy(),
                "p": p,
                "fdr": fdr(p),
                "status": status.astype(np.uint8),
                "statuses": list(statuses),
            }
        return self

    def learnt(self) -> dict[str, Any]:
        """Leave out the statistics: with few deaths, the coefficients reveal those who died."""
        used = {
            name: {part: found[part] for part in ("passed", "ranking")}
            for name, found in (self.omics_ or {}).items()
        }
        return super().learnt() | {"omics_": used}

    def transform(self, state: State) -> State:
        screens = {name: Screen(found["passed"], [found["ranking"]]) for name, found in self.omics_.items()}
        return replace(state, screens=state.screens | {self.role: state.screens.get(self.role, {}) | screens})

    def _screened(self, p: np.ndarray, score: np.ndarray) -> dict[str, Any]:
        return {"ranking": best_first(score, passes_fdr(p, self.alpha)), "passed": p < self.alpha}

    def _screened_quickly(
        self, inputs: Inputs, used: np.ndarray, time: np.ndarray, event: np.ndarray
    ) -> dict[str, Any]:
        from deepautoglioma.stats.cox_screen import cox_screen
        from deepautoglioma.stats.score_screen import score_screen

        rows = inputs.rows[used]
        p = np.where(inputs.kept, score_screen(inputs.values, time, event, rows, inputs.mean), np.nan)
        leading = best_first(-p, ~np.isnan(p))[:FITTED_IN_FOLDS]
        borderline = np.flatnonzero((self.alpha / BORDERLINE < p) & (p < self.alpha * BORDERLINE))
        fitted = np.union1d(leading, borderline)
        p[fitted] = cox_screen(replace(inputs, rows=rows).take(fitted), time, event)["p"]
        # Far out in the tail the two tests' p-values are not comparable, so the leading ones stay ahead.
        score = -p
        score[leading] = 1 / (p[leading] + 1e-300)
        return self._screened(p, score)
