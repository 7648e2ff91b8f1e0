"""The ways in which the encode step can compress features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from deepautoglioma.stats.axes import icluster_map, principal_axes
from deepautoglioma.stats.disclosure import damping


@dataclass(frozen=True)
class Encoder:
    """One row of `ENCODERS`: a linear map, a network, or a network beside a linear map.

    Parameters
    ----------
    title : str
        What the report calls it.
    linear : callable or None
        Fits the inputs × latent map, given the samples × inputs, a mask of one sample for each patient with
        the core omics, and the number of latent features.
    network : str, default none
        Describes the autoencoder, if there is one.
    on_axes : bool, default False
        Whether it reads each omic's weighted principal coordinates, rather than the features.
    citation : str, default none
        The key of the reference that the methods paragraph cites.
    """

    title: str
    linear: Callable[[np.ndarray, np.ndarray, int], np.ndarray] | None
    network: str = ""
    on_axes: bool = False
    citation: str = ""


def _pca(inputs: np.ndarray, core: np.ndarray, latent: int) -> np.ndarray:
    return principal_axes(inputs, max(2, min(latent, inputs.shape[1])))


def _icluster(inputs: np.ndarray, core: np.ndarray, latent: int) -> np.ndarray:
    return icluster_map(inputs[core] * damping(inputs[core])[:, None], latent)


ENCODERS = {
    "denoising": Encoder(
        "an autoencoder",
        _pca,
        "one input for each omic’s principal components, a linear shortcut, trained to rebuild samples with "
        "features and whole omics masked",
        on_axes=True,
    ),
    "concatenated": Encoder(
        "an autoencoder",
        None,
        "one input for each omic, a linear bottleneck, squared error",
        citation="munquad2023",
    ),
    "tanh": Encoder(
        "an autoencoder", None, "a joint input, a tanh bottleneck, log loss", citation="tian2022"
    ),
    "pca": Encoder("principal component analysis", _pca, on_axes=True),
    "icluster": Encoder("iCluster", _icluster, citation="shen2009"),
}
"""By the autoencoder's `architecture`, or else by `method`. The command lists them too."""
