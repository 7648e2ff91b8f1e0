"""How much of a sample is tumour, and what it would read without the normal tissue in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from deepautoglioma.recognition.projection import MIN_FEATURES, factor_loadings, positions, standardised
from deepautoglioma.stats.disclosure import Pools

FRACTIONS = np.linspace(0, 1, 11)
MIXED_SAMPLES = 100
FACTORS = 20
NUISANCE_SCALES = {False: 0.5, True: 0.25}
"""Scale the tumours' factor loadings as nuisance, by whether values are logged: logs do not mix linearly."""
NORMAL_GENES_WEIGHT = 0.5
"""Genes that are higher in normal tissue count less than those that are lower: they vary more by site."""
LEAST_FRACTION = 0.25
"""Under this, errors in the normal profile outweigh what is left of the tumour."""
USUAL_QUANTILE = 0.25
MOST_TUMOURS_LOST = 0.08
"""If more of the training tumours than this read as too impure, the estimate is not to be trusted."""


def mixed(tumour: np.ndarray, normal: np.ndarray, fraction: np.ndarray | float, logged: bool) -> np.ndarray:
    """Tumours diluted with normal tissue.

    Parameters
    ----------
    tumour, normal : arrays that broadcast to (samples, features)
    fraction : float or array of shape (samples, 1)
        The tumour's share.
    logged : bool
        Whether the values are log2 amounts, which mix before the logarithm is taken.
    """
    if logged:
        return np.log2(fraction * np.exp2(tumour) + (1 - fraction) * np.exp2(normal))
    return fraction * tumour + (1 - fraction) * normal


def unmixed(values: np.ndarray, normal: np.ndarray, fraction: np.ndarray, logged: bool) -> np.ndarray:
    """Remove the normal tissue from samples: the inverse of `mixed`, held to values that can occur.

    Parameters
    ----------
    values : array of shape (samples, features)
        The impure samples.
    normal : array that broadcasts to (samples, features)
    fraction : array of shape (samples, 1)
        The tumour's share, above 0.
    logged : bool
        Whether the values are log2 amounts. Otherwise they are betas, and stay between 0 and 1.
    """
    if not logged:
        return ((values - (1 - fraction) * normal) / fraction).clip(0, 1)
    amount = np.exp2(values)
    # Where normal tissue gave nearly all of a gene's reads, subtracting it leaves only noise.
    return np.log2(np.maximum((amount - (1 - fraction) * np.exp2(normal)) / fraction, amount * fraction**2))


@dataclass
class Dilution:
    """An estimate of the tumour fraction in one omic, trained on mixtures of tumours and normal tissue.

    The fraction is relative: the median training tumour, which has normal cells of its own, reads 1.
    """

    centre: np.ndarray
    scale: np.ndarray
    contrast: np.ndarray
    """Features × 1: normal tissue less the tumours, in units of `scale`."""
    weights: np.ndarray
    programmes: np.ndarray
    """Features × factors: how tumours vary, which is treated as nuisance."""
    positions: np.ndarray
    """Along the contrast, the median position of the mixtures at each of FRACTIONS."""
    usual: float = 1.0
    """The lower quartile of the training tumours' fractions. Less pure samples are corrected up to it."""

    @classmethod
    def fit(
        cls, values: np.ndarray, once: np.ndarray, pools: Pools, normal: np.ndarray, logged: bool
    ) -> Self | None:
        """Calibrate on in-silico mixtures; None if the tumours cannot be told from the normal tissue.

        Parameters
        ----------
        values : array of shape (samples, features)
            The training tumours, with NaN where missing.
        once : bool array of shape (samples,)
            One sample of each patient.
        pools : Pools
            Stand in for single patients where axes are learnt.
        normal : array of shape (features,)
            The mean profile of normal tissue, on the same scale.
        logged : bool
            As in `mixed`.
        """
        if values.shape[1] < MIN_FEATURES:
            return None
        standard, centre, scale = standardised(values, once)
        tumours, programmes = centre + scale * standard[once], factor_loadings(pools, standard, FACTORS)
        contrast = ((normal - centre) / scale)[:, None]
        weights = contrast * np.where(logged & (contrast > 0), NORMAL_GENES_WEIGHT, 1)
        nuisance = programmes * NUISANCE_SCALES[logged]
        dilution = cls(centre, scale, contrast, weights.astype(np.float32), nuisance, FRACTIONS)
        some = tumours[:: -(-len(tumours) // MIXED_SAMPLES)]
        mixtures = (mixed(some, normal, fraction, logged) for fraction in FRACTIONS)
        dilution.positions = np.minimum.accumulate(
            [np.median(dilution._position(values)) for values in mixtures]
        )
        own = dilution.fraction(tumours)
        dilution.usual = float(np.quantile(own, USUAL_QUANTILE))
        return dilution if (own < LEAST_FRACTION).mean() <= MOST_TUMOURS_LOST else None

    def fraction(self, values: np.ndarray) -> np.ndarray:
        """Each sample's tumour fraction, from 0 to 1; NaN if it has too few features.

        Parameters
        ----------
        values : array of shape (samples, features)
        """
        return np.interp(-self._position(values), -self.positions, FRACTIONS)

    def _position(self, values: np.ndarray) -> np.ndarray:
        standard = (values - self.centre) / self.scale
        return positions(standard, self.contrast, self.weights, self.programmes)[:, 0]
