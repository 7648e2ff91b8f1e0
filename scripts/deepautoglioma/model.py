"""A model is a list of fitted steps, and so also the recipe for fitting them again."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self
from zlib import crc32

import numpy as np

from deepautoglioma.card import new_card
from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.prediction import Prediction
from deepautoglioma.presets import settings_for
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.batches import Batches
from deepautoglioma.steps.chain import GIVE_RESULTS, STEPS, after_prepare, check_order, with_checks
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.steps.recognise import Recognise
from deepautoglioma.steps.review import review_samples
from deepautoglioma.steps.state import State, Verdict


@dataclass(eq=False)
class Model:
    """A chain of steps that is fitted on a cohort, and then calls new samples.

    Parameters
    ----------
    steps : list of Step, default empty
        In the order in which they run, starting with Prepare. Fitting adds Controls and Recognise, and
        Batches if the cohort has any.
    preset : str, default "default"
        The settings that `step_from_preset` gives: "default", "paper-lgg", "paper-gbm" or "paper-prognosis".
        It does not change the steps that are given here.
    seed : int, default 0
        Every random choice follows from it.
    run, card
        Set by fitting.
    """

    steps: list[Step] = field(default_factory=list)
    preset: str = "default"
    seed: int = 0
    run: str = ""
    """The `run` of the cohort that the model was fitted on; empty if unknown."""
    card: dict[str, Any] = field(default_factory=dict)
    """What the model says of itself: its population, date and held-out scores."""

    @classmethod
    def start(cls, preset: str = "default", seed: int = 0) -> Self:
        """Make a model with no steps yet.

        Parameters
        ----------
        preset : str, default "default"
        seed : int, default 0
        """
        return cls([], preset, seed)

    def get(self, role: str) -> Any:
        """Find the last step with a role; None if there is none.

        Parameters
        ----------
        role : str
            The step's class name in lower case, such as "encode".
        """
        return next((step for step in reversed(self.steps) if step.role == role), None)

    @property
    def task(self) -> str:
        """The task: "prognosis" with Cluster or Risk, "discovery" with Discover, else "classification"."""
        if self.get("discover"):
            return "discovery"
        return "prognosis" if self.get("cluster") or self.get("risk") else "classification"

    @property
    def classes(self) -> list[str]:
        """The subtypes that the fitted model tells apart; empty if it gives none."""
        step = self.get("classify") or self.get("cluster") or self.get("discover")
        return step.classes_ if step else []

    def step_from_preset(self, role: str, **settings: Any) -> Any:
        """Make an unfitted step with the settings of the model's preset.

        Parameters
        ----------
        role : str
        **settings
            Values that override the preset's. None leaves the preset's value.
        """
        given = {name: value for name, value in settings.items() if value is not None}
        if role == "classify":
            given.setdefault("method", self._usual_classifier())
        return STEPS[role](**settings_for(self.preset, role, given.get("method", "")) | given)

    def recipe(self) -> Self:
        """Make an unfitted copy with the same settings."""
        return replace(self, steps=[replace(step) for step in self.steps])

    def edit(self, role: str, **settings: Any) -> Self:
        """Make an unfitted copy with other settings for one step.

        Parameters
        ----------
        role : str
            The last step with this role is changed.
        **settings
            New values. A new `method` also brings the preset's settings for that method.
        """
        old = self.get(role)
        old.check_changes(**settings)
        if "method" in settings:
            before, after = (self.step_from_preset(role, method=m) for m in (old.method, settings["method"]))
            changed = after.get_params().items()
            settings = {name: value for name, value in changed if value != getattr(before, name)} | settings
        return replace(self, steps=[replace(step, **settings if step is old else {}) for step in self.steps])

    def fit(
        self,
        cohort: Cohort,
        rows: np.ndarray | None = None,
        key: Sequence[int] = (),
        cache: dict | None = None,
    ) -> Self:
        """Fit every step, in place, and return the model.

        Parameters
        ----------
        cohort : Cohort
        rows : int array, default every sample
            Positions of the training samples in the cohort.
        key : sequence of int, default ()
            Identifies the fold, so that each fold draws its own random numbers.
        cache : dict, optional
            Variants of a model that are given the same dict fit their common first steps only once.
        """
        self.fit_transform(cohort, rows, key, cache)
        return self

    def fit_transform(
        self,
        cohort: Cohort,
        rows: np.ndarray | None = None,
        key: Sequence[int] = (),
        cache: dict | None = None,
        recognise: bool = True,
    ) -> State:
        """As `fit`, but gives what the steps made of the training samples.

        Parameters
        ----------
        cohort, rows, key, cache
            As in `fit`.
        recognise : bool, default True
            False saves the time of the last check, for a model that is only scored and never calls.
        """
        chain = [step for step in self.steps if step.role not in (Batches.role, Recognise.role)]
        for position, step in enumerate(chain):
            check_order(chain[:position], step)
        self.steps = with_checks(chain, cohort, recognise)
        state, self.run = replace(self.training_state(cohort, rows), in_fold=bool(key)), cohort.run
        cache = {} if cache is None else cache
        path: tuple = (id(cohort), state.rows.tobytes(), self.seed, tuple(key))
        for position, step in enumerate(self.steps):
            path += (step.role, *(_fingerprint(value) for value in step.get_params().values()))
            if path not in cache:
                step = replace(step).fit(state, self._rng(step, key))
                cache[path] = (step, step.transform(state))
            self.steps[position], state = cache[path]
        self.card = new_card(self.steps, state)
        return state

    def extend(self, step: Step, cohort: Cohort, state: State | None = None, recognise: bool = True) -> State:
        """Fit one more step on all usable samples, and add it to the model in place.

        Parameters
        ----------
        step : Step
        cohort : Cohort
            The one that the earlier steps were fitted on.
        state : State, optional
            What the previous call returned. It saves applying the earlier steps again.
        recognise : bool, default True
            False leaves out the last check, since another step will follow.

        Returns
        -------
        State
            The training samples after the new step.
        """
        earlier = [other for other in self.steps if other.role != Recognise.role]
        check_order(earlier, step)
        if earlier:
            self.get("prepare").check_trained_on(cohort)
        else:
            self.run, state = cohort.run, replace(self, steps=[step]).training_state(cohort)
        state = state or self.replay(cohort)
        added = [step, *after_prepare(cohort)] if step.role == Prepare.role else [step]
        if recognise and any(other.role in GIVE_RESULTS for other in (*earlier, step)):
            added.append(Recognise())
        for new in added:
            state = new.fit(state, self._rng(new, ())).transform(state)
        self.steps = [*earlier, *added]
        self.card = new_card(self.steps, state)
        return state

    def training_state(self, cohort: Cohort, rows: np.ndarray | None = None) -> State:
        """Make the starting state of the samples that have the omics needed to train this model.

        Parameters
        ----------
        cohort : Cohort
        rows : int array, default every sample
            The samples to choose from.
        """
        return State(cohort, self.get("prepare").usable(cohort, _all_if_none(cohort, rows)), training=True)

    def replay(self, cohort: Cohort) -> State:
        """What the fitted steps made of the samples that they were fitted on.

        Parameters
        ----------
        cohort : Cohort
        """
        return _replay(self.steps, self.training_state(cohort))

    def apply(self, cohort: Cohort, rows: np.ndarray | None = None, as_trained: bool = False) -> State:
        """What the fitted steps make of some samples, with no checks.

        Parameters
        ----------
        cohort : Cohort
        rows : int array, default every sample
        as_trained : bool, default False
            Whether these are the training samples, from which no normal tissue is taken out.
        """
        return _replay(self.steps, State(cohort, _all_if_none(cohort, rows), training=as_trained))

    def predict(
        self,
        cohort: Cohort,
        rows: np.ndarray | None = None,
        threshold: float | None = None,
        cache: dict | None = None,
    ) -> Prediction:
        """Call samples with the fitted model, and check whether it recognises each of them.

        Parameters
        ----------
        cohort : Cohort
        rows : int array, default every sample
        threshold : float, default the classifier's
            The least probability for a call.
        cache : dict, optional
            Variants of a model that are given the same dict apply their common first steps only once.
        """
        classify = self.get("classify")
        if not classify and self.task == "classification":
            raise InputError("The model has no classifier yet. Give the model that the classify stage wrote.")
        if threshold is None:
            threshold = classify.threshold if classify else 0.0
        state = State(cohort, _all_if_none(cohort, rows))
        verdicts: dict[str, list[Verdict]] = {}
        cache = {} if cache is None else cache
        path: tuple = (id(cohort), state.rows.tobytes())
        for step in self.steps:
            path += (step,)
            if path not in cache:
                state = step.transform(state)
                cache[path] = state, verdicts | step.recognise(state)
            state, verdicts = cache[path]
        review = review_samples(self.steps, state, verdicts)
        return Prediction(state, review, self.classes, threshold, self.get("risk"))

    def _usual_classifier(self) -> str:
        if not (cluster := self.get("cluster")):
            return "ridge" if self.get("discover") else "cnn"
        # Adjusted subtypes lie in what is left beside the covariates, which a few top features cannot show.
        return "ridge" if cluster.adjust_for else "svm"

    def _rng(self, step: Step, key: Sequence[int]) -> np.random.Generator:
        return np.random.default_rng([self.seed, crc32(step.role.encode()), len(key), *key])


def _replay(steps: list[Step], state: State) -> State:
    for step in steps:
        state = step.transform(state)
    return state


def _all_if_none(cohort: Cohort, rows: np.ndarray | None) -> np.ndarray:
    return np.arange(len(cohort)) if rows is None else np.asarray(rows)


def _fingerprint(value: Any) -> Any:
    """Large settings, such as an annotation, are shared between copies of a recipe rather than compared."""
    return repr(value) if isinstance(value, str | int | float | list | tuple | None) else id(value)
