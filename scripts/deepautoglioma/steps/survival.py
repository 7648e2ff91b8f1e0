"""Features that are associated with survival."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from deepautoglioma.minimums import MIN_DEATHS_TO_SCREEN
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.selection import best_first
from deepautoglioma.steps.state import Screen, State


@dataclass(kw_only=True, eq=False)
class Survival(Step):
    """Screen features by univariate Cox models: latent ones after Encode, genes and CpGs before it.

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
    A model file keeps only passed and ranking."""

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
            table = cox_screen(values, time[used], event[used], rows=rows[used])
            status, statuses = table["status"].factorize()
            p = np.where(kept, table["p"], np.nan)
            q = fdr(p)
            self.omics_[name] = {
                "coef": table["coef"].to_numpy(),
                "se": table["se"].to_numpy(),
                "p": p,
                "fdr": q,
                "ranking": best_first(-p, q < self.alpha),
                "passed": p < self.alpha,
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
