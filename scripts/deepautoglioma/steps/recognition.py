"""Whether a sample resembles the training samples enough to be called."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.steps.state import Inputs

LANDMARKS = 2000
PROGRAMMES = 10
MIN_LANDMARKS = 20


@dataclass
class Likeness:
    """What one omic looks like in training, on a set of landmark features."""

    columns: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    axes: np.ndarray
    usual: dict[str, float]

    @classmethod
    def fit(cls, inputs: Inputs) -> Self:
        columns = np.flatnonzero(inputs.kept)
        columns = columns[:: -(-len(columns) // LANDMARKS)]
        values = inputs.take(columns)[inputs.present]
        mean, spread = np.nanmean(values, 0), np.nanstd(values, 0) + 1e-3
        axes = principal_axes(np.nan_to_num((values - mean) / spread), PROGRAMMES)
        return cls(columns, mean, spread, axes, {})

    def judge(self, inputs: Inputs) -> pd.DataFrame:
        return pd.DataFrame({"verdict": [""] * len(inputs.rows)})
