"""What an evaluation will do, settled and checked before anything is fitted."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.commands.evaluation import EVALUATE
from deepautoglioma.commands.values import convert
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import grid
from deepautoglioma.evaluation.splits import Split, make_splits, strata_of
from deepautoglioma.evaluation.variants import default_comparisons, why_inapplicable
from deepautoglioma.io.clinical.covariates import typed_covariates
from deepautoglioma.minimums import MIN_CLASS_SIZE, MIN_DEATHS
from deepautoglioma.model import Model
from deepautoglioma.names import joined, suggested
from deepautoglioma.option_names import option_label
from deepautoglioma.presets import PROTOCOLS


@dataclass(frozen=True)
class Design:
    """The settings of an evaluation. Build one with `Design.of`, which checks them.

    Attributes
    ----------
    protocol : {"cv", "holdout", "splits"}, default "cv"
        K-fold cross-validation; the same on 70% of the patients, with the other 30% as a hold-out set; or
        `folds` random 60/40 splits.
    folds : int, default 10
        0 skips evaluation.
    repeats : int, default 1
        How many times the patients are split anew.
    covariates : list of str, default empty
        The columns of the clinical baseline.
    compare : list of str, default empty
        Further comparisons, from `commands.evaluation.COMPARISONS`.
    grid : str, default ""
        Settings to search in inner folds, written as for `grid.candidates`.
    """

    protocol: str = "cv"
    folds: int = 10
    repeats: int = 1
    covariates: list[str] = field(default_factory=list)
    compare: list[str] = field(default_factory=list)
    grid: str = ""

    @classmethod
    def of(cls, model: Model, **chosen: Any) -> Self:
        """A design whose settings are checked and converted as the options of `evaluate` are.

        Parameters
        ----------
        model : Model
            What is not chosen follows its preset.
        **chosen
            Fields of the design. None counts as not chosen, and `compare=[]` as no further comparison.
        """
        names = [item.name for item in fields(cls)]
        if unknown := [name for name in chosen if name not in names]:
            raise InputError(f"Evaluation has no setting '{unknown[0]}'. {suggested(unknown[0], names)}")
        settings: dict[str, Any] = {
            "protocol": PROTOCOLS[model.preset],
            "compare": default_comparisons(model),
        }
        for option in EVALUATE.options:
            if (given := chosen.get(option.name)) is None:
                continue
            if option.kind == "list":
                settings[option.name] = (
                    convert(option, given if isinstance(given, str) else list(given)) or []
                )
            elif (value := convert(option, str(given))) is not None:
                settings[option.name] = value
        return cls(**settings)

    @property
    def main_split(self) -> str:
        """The split that has several folds, on which models are compared."""
        return "splits" if self.protocol == "splits" else "cv"

    def possible_comparisons(self, model: Model) -> list[str]:
        """Return the names in `compare` that apply to a model, each once.

        Parameters
        ----------
        model : Model
            Fitted.
        """
        return [name for name in dict.fromkeys(self.compare) if not why_inapplicable(model, name)]

    def splits(self, model: Model, cohort: Cohort) -> list[Split]:
        """Split a cohort's patients into training and test sets; none for 0 folds.

        Parameters
        ----------
        model : Model
            Its task chooses the strata, and its seed the shuffle.
        cohort : Cohort
        """
        if self.folds == 0:
            return []
        strata = strata_of(cohort.samples, cohort.complete, model.task)
        others = strata_of(cohort.samples, ~cohort.complete, model.task)
        return make_splits(
            cohort.samples["patient"], strata, self.protocol, self.folds, self.repeats, model.seed, others
        )

    def check(self, model: Model, cohort: Cohort, name: str) -> None:
        """Raise InputError if the grid is invalid, or if these folds cannot score the cohort.

        Parameters
        ----------
        model : Model
        cohort : Cohort
        name : str
            What messages call the cohort.
        """
        if model.task == "discovery":
            raise InputError(
                "Discovered subtypes have no truth to be scored against, so this model cannot be evaluated. "
                "Read their stability in the result of discover."
            )
        grid.candidates(self.grid, model)
        if self.folds == 0:
            return
        check_folds(self.folds, self.protocol)
        outcome = "label" if model.task == "classification" else "event"
        if outcome not in cohort.samples:
            raise InputError(
                f"{name}: there is no {outcome} column. Give the cohort that the model was fitted on."
            )
        typed_covariates(cohort.clinical, self.covariates, "The clinical table")
        strata = strata_of(cohort.samples, cohort.complete, model.task)
        omics = joined(cohort.scored_omics)
        _check_outcomes(cohort.samples["patient"].groupby(strata).nunique(), model.task, name, omics)
        if any(len(split.test) == 0 for split in self.splits(model, cohort)):
            raise InputError(
                f"{name}: {strata.notna().sum()} samples with a known outcome and {omics} are too few for "
                f"{self.folds} folds. Lower {option_label('folds')}."
            )


def check_folds(folds: int, protocol: str) -> None:
    """Raise InputError for a single fold, unless the protocol makes it a random split.

    Parameters
    ----------
    folds : int
    protocol : str
    """
    if folds == 1 and protocol != "splits":
        raise InputError(
            f"One fold leaves nobody to train on. Set {option_label('folds')} to 2 or more, or to 0 to skip "
            "evaluation."
        )


def _check_outcomes(sizes: pd.Series, task: str, name: str, omics: str) -> None:
    if task == "prognosis":
        if (deaths := sizes.get(1.0, 0)) < MIN_DEATHS:
            raise InputError(
                f"{name}: only {deaths} patients with {omics} died, and evaluation needs {MIN_DEATHS}. Check "
                f"{option_label('event')} and {option_label('event_value')}, or add patients."
            )
    elif len(sizes) < 2:
        raise InputError(
            f"{name}: the main scores are of patients with {omics}, who cover fewer than two subtypes. Give "
            f"fewer omics, or set {option_label('folds')} to 0 to skip evaluation."
        )
    elif sizes.min() < MIN_CLASS_SIZE:
        raise InputError(
            f"{name}: the class '{sizes.idxmin()}' is too small to evaluate: it has {sizes.min()} patients "
            f"with {omics} and needs {MIN_CLASS_SIZE}. Name only the others in {option_label('classes')}, or "
            "merge it with one."
        )
