"""A workflow opens its cohort once, and each stage takes up the training samples where the last left them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from deepautoglioma.cohort import Cohort
from deepautoglioma.model import Model
from deepautoglioma.origin import lineage_of
from deepautoglioma.source import Source
from deepautoglioma.steps.state import State
from deepautoglioma.store.cohort_file import load_cohort


@dataclass
class OpenCohort:
    """A cohort, and what the model that was last applied made of its training samples."""

    cohort: Cohort
    _lineage: list[str] = field(default_factory=list)
    _state: State | None = None

    @classmethod
    def of(cls, source: Source) -> "OpenCohort":
        """Open a cohort, unless it is held open.

        Parameters
        ----------
        source : Source
        """
        return source.parsed or cls(load_cohort(source))

    def trained(self, model: Model) -> State:
        """Give what a model makes of the samples that it was fitted on.

        Parameters
        ----------
        model : Model
            Fitted on this cohort.
        """
        if self._state is None or self._lineage != lineage_of(model):
            self.forget()
            return self.remember(model, model.replay(self.cohort))
        return self._state

    def remember(self, model: Model, state: State) -> State:
        """Keep a state for `trained`, and return it.

        Parameters
        ----------
        model : Model
        state : State
            What the model made of its training samples.
        """
        self._lineage, self._state = lineage_of(model), state
        return state

    def forget(self) -> None:
        """Free the state's memory, which may be a whole matrix."""
        self._state = None


def held_open(path: Path) -> Source:
    """Name a cohort's file so that the stages which are given it share one `OpenCohort`.

    Parameters
    ----------
    path : Path
    """
    return replace(Source.of(path), parsed=OpenCohort(load_cohort(path)))
