"""Simulated omics beyond expression and methylation: copy number, mutations, miRNA, protein and noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

GENES_IN_SEGMENT = 10
FLAT_SHARE = 0.08
"""The share of tumours with no change in copy number."""
MARKER_EVERY = 3


def _gistic_calls(scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Calls from -2 to 2, which the genes of a segment share but for a few focal changes."""
    by_gene = np.repeat(scores, GENES_IN_SEGMENT, axis=0)
    calls = np.digitize(by_gene + rng.normal(0, 0.15, by_gene.shape), [-3.5, -1.3, 1.3, 3.5]) - 2
    return calls * (rng.random(scores.shape[1]) > FLAT_SHARE)


@dataclass(frozen=True)
class MoreOmic:
    """How one omic is simulated, from normally distributed scores that subtype and prognosis shift.

    Parameters
    ----------
    naming : str
        The format of a feature's name, given its number.
    scores : int
        How many independent scores a patient has.
    effect : float
        A marker's shift in its subtype, in standard deviations.
    level : tuple of float
        The range of the scores' means.
    measure : callable
        Turns scores × patients into features × patients, given a random generator.
    """

    naming: str
    scores: int
    effect: float
    level: tuple[float, float]
    measure: Callable[[np.ndarray, np.random.Generator], np.ndarray] = lambda scores, _: scores

    def simulate(
        self,
        in_subtype: np.ndarray,
        prognosis: np.ndarray,
        signal: np.ndarray,
        disease: np.random.Generator,
        noise: np.random.Generator,
    ) -> pd.DataFrame:
        """Draw this omic's matrix, of features × patients.

        Parameters
        ----------
        in_subtype : ndarray of bool of shape (subtypes, patients)
        prognosis : ndarray of shape (patients,)
            The latent factor that shortens survival within a subtype.
        signal : ndarray of shape () or (patients,)
            Scales the effects of both.
        disease, noise : numpy.random.Generator
            One that is the same for every draw of patients, and one that is not.
        """
        level = disease.uniform(*self.level, (self.scores, 1))
        scores = level + noise.standard_normal((self.scores, len(prognosis)))
        markers, prognostic = scores[::MARKER_EVERY], scores[1 :: 2 * MARKER_EVERY]
        # Markers take the subtypes in turn, and every fourth is lower in its subtype.
        turn = np.arange(len(markers))
        shift = signal * self.effect * np.where(turn % 4 == 3, -1, 1)[:, None]
        markers += shift * in_subtype[turn % len(in_subtype)]
        prognostic += signal * self.effect / 3 * prognosis
        values = self.measure(scores, noise)
        return pd.DataFrame(values, [self.naming.format(number + 1) for number in range(len(values))])


MORE_OMICS = {
    "copy-number": MoreOmic("SIM{:05d}", 24, 2.5, (-0.4, 0.4), _gistic_calls),
    "mutations": MoreOmic("SIM{:05d}", 45, 2.0, (-2.4, -1.4), lambda scores, _: scores > 0),
    "mirna": MoreOmic("sim-miR-{}", 90, 1.5, (3, 14), lambda scores, _: scores.clip(0)),
    "protein": MoreOmic("PROT{:03d}", 60, 1.5, (-1, 1), lambda scores, _: scores / 2),
    "noise": MoreOmic("NOISE{:03d}", 100, 0, (0, 0)),
}
