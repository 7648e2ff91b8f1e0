"""Take the offsets of merged cohorts out, and leave their real differences in."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.stats.batch import by_size
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.batch_offsets import BatchOffsets
from deepautoglioma.steps.pools import first_samples, keep_pools
from deepautoglioma.steps.profile_check import ProfileCheck
from deepautoglioma.steps.state import Inputs, State, Verdict


@dataclass(kw_only=True, eq=False)
class Batches(Step):
    """Correct each omic for the cohort's batches.

    A batch's offset is learnt against like tumours of the other batches, and not against the grand mean.
    Every sample, in training too, then loses as much of each offset as its own values show, so it needs
    neither a batch nor a class. `stats.batch` has the method, and says why no library is used.

    A model adds this step by itself, after Prepare, if the cohort has batches. Alterations, such as
    mutations and copy number, are left as they are.
    """

    role = "batches"

    omics_: dict[str, dict[str, Any]] = fitted()
    """For each omic with two sizeable batches: its `offsets`, and the `mean`, `spread` and ProfileCheck (as
    "likeness") of the corrected samples."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        from deepautoglioma.stats.moments import moments

        self.omics_, patients, labels = {}, state.patients, state.labels()[1]
        for name, inputs in state.inputs.items():
            if inputs.alterations or name not in state.cohort.batches:
                continue
            batch = by_size(state.cohort.batches[name].iloc[state.rows].where(inputs.present), patients)
            if batch.max() < 1:
                continue
            offsets = BatchOffsets.fit(inputs, batch, labels, patients, kind_of(name).scale is Scale.BETA)
            corrected = offsets.removed_from(inputs)
            keep_pools(inputs, corrected, patients)
            found = moments(corrected.values, corrected.rows[first_samples(inputs, patients)])
            self.omics_[name] = {
                "offsets": offsets,
                "mean": np.where(inputs.kept, found.overall_mean, 0).astype(np.float32),
                "spread": np.where(inputs.kept, found.overall_sd, 0).astype(np.float32),
                "likeness": ProfileCheck.fit(corrected, patients, rng),
            }
        return self

    def transform(self, state: State) -> State:
        inputs = dict(state.inputs)
        for name, learnt in self.omics_.items():
            corrected = learnt["offsets"].removed_from(inputs[name])
            inputs[name] = replace(corrected, mean=learnt["mean"], spread=learnt["spread"])
            if state.training:
                keep_pools(state.inputs[name], inputs[name], state.patients)
        return replace(state, inputs=inputs, preparer=_PrepareAndCorrect(state.preparer, self))

    def recognise(self, state: State) -> dict[str, list[Verdict]]:
        # Before correction a known platform's offset passes for a programme, even in another tissue.
        return {name: learnt["likeness"].judge(state.inputs[name]) for name, learnt in self.omics_.items()}


@dataclass(frozen=True)
class _PrepareAndCorrect:
    """Stands in for Prepare, for the later steps that put a profile on the model's scale."""

    prepare: Any
    batches: Batches

    def transform(self, state: State) -> State:
        return self.batches.transform(self.prepare.transform(state))

    def recognise(self, state: State) -> dict[str, list[Verdict]]:
        return self.prepare.recognise(state) | self.batches.recognise(state)

    def as_measured(self, state: State, omic: str) -> Inputs:
        return self.prepare.as_measured(state, omic)
