"""One omic's batch offsets, and its values with each sample's share of them taken out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from deepautoglioma.stats.axes import damped
from deepautoglioma.stats.batch import BIOLOGICAL_AXES, make_up_weights, shares_of_offsets, within_batches
from deepautoglioma.stats.disclosure import to_standard_error
from deepautoglioma.steps.pools import landmarks, pools_of
from deepautoglioma.steps.state import Inputs

FEATURES_AT_ONCE = 20_000


@dataclass
class BatchOffsets:
    """What each batch adds to each feature, against like tumours of the largest batch."""

    offsets: np.ndarray
    """Batches × features. Rounded to their standard errors, so that they reveal no patient."""
    prior: np.ndarray
    """Each batch's share of the training patients."""
    columns: np.ndarray
    """The features by which a sample's batch is told. The next three are on these."""
    centre: np.ndarray
    noise: np.ndarray
    axes: np.ndarray
    bounded: bool
    """Whether the values are betas, which stay between 0 and 1."""

    @classmethod
    def fit(
        cls, inputs: Inputs, batch: np.ndarray, labels: np.ndarray, patients: np.ndarray, bounded: bool
    ) -> Self:
        """Learn the offsets, and how to tell them in a sample.

        Parameters
        ----------
        inputs : Inputs
            One omic of the training samples.
        batch : int array of shape (samples,)
            From `stats.batch.by_size`, with at least two batches.
        labels : int array of shape (samples,)
            -1 where the class is unknown.
        patients : array of shape (samples,)
        bounded : bool
        """
        columns, used = landmarks(inputs), batch >= 0
        values = inputs.take(columns)
        scale = damped(within_batches(values[used], batch[used])[1].std(0))
        weights = make_up_weights(values[used] / scale, batch[used], labels[used])
        offsets = np.zeros((len(weights), len(inputs.features)), np.float32)
        kept, counted = np.flatnonzero(inputs.kept), replace(inputs, rows=inputs.rows[used])
        for block in np.array_split(kept, len(kept) // FEATURES_AT_ONCE + 1):
            offsets[:, block] = _offsets(counted.take(block), batch[used], weights)

        corrected = np.where(used[:, None], values - offsets[:, columns][batch], np.nan)[inputs.present]
        centre = np.nansum(corrected, 0) / (~np.isnan(corrected)).sum(0).clip(1)
        centre = to_standard_error(centre, np.nan_to_num(corrected - centre))
        standard = np.nan_to_num((corrected - centre) / scale)
        count = max(1, min(BIOLOGICAL_AXES, min(standard.shape) // 8))
        axes = pools_of(inputs, patients).axes(standard, count)
        scores = (standard := standard[used[inputs.present]]) @ axes
        noise = (standard - scores @ axes.T).std() + 1e-6
        prior = np.bincount(batch[used]) / used.sum()
        return cls(offsets, prior, columns, centre, scale * noise, axes * scores.std(0) / noise, bounded)

    def shares(self, inputs: Inputs) -> np.ndarray:
        """Estimate how much of each offset each sample carries, as samples × batches.

        Parameters
        ----------
        inputs : Inputs
            Any samples, after Prepare.
        """
        offsets = self.offsets[:, self.columns] / self.noise
        standard = (inputs.take(self.columns) - self.centre) / self.noise
        shares = [shares_of_offsets(sample, offsets, self.axes, self.prior) for sample in standard]
        return np.array(shares, np.float32).reshape(-1, len(self.prior))

    def removed_from(self, inputs: Inputs) -> Inputs:
        """The omic on the scale of the largest batch. Each sample is corrected by itself.

        Parameters
        ----------
        inputs : Inputs
            Any samples, after Prepare.
        """
        if inputs.columns is not None and (inputs.columns < 0).all():
            return inputs  # such as methylation that comes by gene, which Pair may still read
        present = replace(inputs, rows=inputs.rows[inputs.present])
        values = present.take(np.arange(len(inputs.features)))
        for sample, shares in zip(values, self.shares(present), strict=True):
            sample -= shares @ self.offsets
        if self.bounded:
            values.clip(0, 1, out=values)
        rows = np.where(inputs.present, np.cumsum(inputs.present) - 1, -1)
        return replace(inputs, values=values, rows=rows, columns=None)


def _offsets(values: np.ndarray, batch: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each feature is brought to the level of the largest batch that has it."""
    means, residuals = within_batches(values, batch)
    levels = means - weights @ residuals
    offsets = np.nan_to_num(levels - np.take_along_axis(levels, np.isnan(levels).argmin(0)[None], 0))
    return np.array([to_standard_error(own, residuals[batch == at]) for at, own in enumerate(offsets)])
