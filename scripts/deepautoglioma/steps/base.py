"""What every step has in common."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.names import suggested
from deepautoglioma.recognition.review import Review
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.steps.settings import check_read, check_values
from deepautoglioma.steps.state import Digest, Inputs, State, Verdict


def fitted() -> Any:
    """Declare an attribute that `fit` sets. These, and nothing else, are saved with the settings."""
    return field(init=False, default=None, repr=False)


@dataclass(kw_only=True, eq=False)
class Step:
    """An estimator in scikit-learn's style: settings in the constructor, then `fit` and `transform`."""

    role: ClassVar[str]
    before: ClassVar[tuple[str, ...]] = ()
    """Roles that would not see this step's work if it came after them."""

    def __new__(cls, **given: Any) -> Self:
        # Copies pass every setting and are not checked: one may keep settings that its new method ignores.
        if given.keys() != cls._defaults().keys():
            cls._check(cls._defaults(), given)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        check_values(self.role, self.get_params())

    def check_changes(self, **changes: Any) -> None:
        """Raise InputError if the step, once changed, could not take or would not read these settings.

        Parameters
        ----------
        **changes
            New values by name.
        """
        self._check(self.get_params(), changes)

    def reads(self) -> tuple[str, ...]:
        """Name the roles that must come earlier in the model."""
        return ("prepare",)

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        """Learn from the training samples, set the fitted attributes, and return the step.

        Parameters
        ----------
        state : State
            The training samples, after the earlier steps.
        rng : Generator
            The source of every random choice.
        """
        raise NotImplementedError

    def transform(self, state: State) -> State:
        """Return the state with this step's products added. Outcomes are never read here.

        Parameters
        ----------
        state : State
            Any samples, after the earlier steps.
        """
        raise NotImplementedError

    def recognise(self, state: State) -> dict[str, list[Verdict]]:
        """Check each sample's whole profile, in each omic that this step takes from the cohort.

        Parameters
        ----------
        state : State
            The samples, just after this step.

        Returns
        -------
        dict
            By omic, a verdict for each sample.
        """
        return {}

    def review(self, state: State, review: Review) -> None:
        """Add this step's objections to calling any sample.

        Parameters
        ----------
        state : State
            The samples after every step of the model.
        review : Review
            Changed in place.
        """

    def digests(self, state: State) -> list[tuple[Digest, Inputs]]:
        """Give this step's digests of the training samples, each with the values to look up in it.

        Parameters
        ----------
        state : State
            The samples, after every step of the model.
        """
        return []

    def check_shareable(self) -> None:
        """Raise InputError if a model file would hold the profile of a class of very few patients."""
        for name, patients in getattr(self, "_class_sizes", {}).items():
            if patients < MIN_GROUP:
                raise InputError(
                    f"The model was not saved: subtype '{name}' has only {patients} of the training "
                    f"patients, whose values could be read from it. Each needs {MIN_GROUP}: leave it out, "
                    "ask for fewer subtypes, or add patients."
                )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Give the step's settings by name.

        Parameters
        ----------
        deep : bool, default True
            Ignored; scikit-learn's `clone` passes it.
        """
        return {item.name: getattr(self, item.name) for item in fields(self) if item.init}

    def learnt(self) -> dict[str, Any]:
        """Give the fitted attributes that a model file holds, by name."""
        return {item.name: getattr(self, item.name) for item in fields(self) if not item.init}

    def _count_classes(self, state: State, classes: list[str], labels: np.ndarray) -> None:
        """For `check_shareable`. A fold's model is never saved, and may learn from a smaller class."""
        sizes = np.bincount(labels[state.once(labels >= 0, labels)], minlength=len(classes))
        self._class_sizes = dict(zip(classes, sizes, strict=True))

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {item.name: item.default for item in fields(cls) if item.init}

    @classmethod
    def _check(cls, settings: dict[str, Any], changes: dict[str, Any]) -> None:
        check_values(cls.role, changes)
        defaults = cls._defaults()
        if unknown := sorted(changes.keys() - defaults.keys()):
            raise InputError(f"{cls.role} has no setting '{unknown[0]}'. {suggested(unknown[0], defaults)}")
        chosen = [name for name, value in changes.items() if not np.array_equal(value, defaults[name])]
        check_read(cls.role, settings | changes, chosen)
