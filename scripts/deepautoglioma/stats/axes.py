"""Linear summaries of a matrix: principal axes, and iCluster's sparse factors."""

import numpy as np
from scipy.linalg import eigh

MAX_EXACT = 1000
"""Past this many samples and features, a randomised SVD keeps the cost linear in each."""
ICLUSTER_ROUNDS = 50
ICLUSTER_LASSO = 0.1


def damped(spread: np.ndarray) -> np.ndarray:
    """Add the median variance to each feature's, so that scaling does not inflate near-constant features.

    Parameters
    ----------
    spread : array of shape (features,)
        Standard deviations.

    Returns
    -------
    array of shape (features,)
        The regularised standard deviations.
    """
    return np.hypot(spread, np.nanmedian(spread) + 1e-6)


def principal_axes(x: np.ndarray, count: int) -> np.ndarray:
    """Compute the leading right singular vectors of a matrix.

    They come from the eigenvectors of the smaller Gram matrix. A library SVD in float64 adds 11 s of CPU time
    to a workflow of about 100 s. In float32 its rounding errors can reveal a patient in a saved model.

    Parameters
    ----------
    x : array of shape (samples, features)
        Without NaN. Centre it first to get principal components.
    count : int
        How many vectors.

    Returns
    -------
    float32 array of shape (features, count)
        Columns past the rank of `x` are zero. Each column's entry of largest size is positive.
    """
    if min(x.shape) > max(MAX_EXACT, 2 * count):
        from sklearn.utils.extmath import randomized_range_finder

        x = randomized_range_finder(x, size=2 * count, n_iter=3, random_state=0).T @ x
    wide = len(x) < x.shape[1]
    variance, vectors = eigh((x @ x.T if wide else x.T @ x).astype(np.float64), driver="evd")
    rank = min(count, int((variance > variance[-1] * 1e-6).sum()))
    variance, vectors = variance[::-1][:rank], vectors[:, ::-1][:, :rank]
    axes = np.zeros((x.shape[1], count), np.float32)
    axes[:, :rank] = x.T @ (vectors / np.sqrt(variance)).astype(np.float32) if wide else vectors
    # An axis's sign is arbitrary; fixing it keeps results equal across BLAS builds.
    return axes * np.sign(axes[np.abs(axes).argmax(0), np.arange(count)])


def icluster_map(x: np.ndarray, count: int) -> np.ndarray:
    """Fit iCluster's factor model x = Wz + noise, by EM with a lasso on W and a variance for each feature.

    Parameters
    ----------
    x : array of shape (samples, features)
        Centred, without NaN.
    count : int
        The number of factors.

    Returns
    -------
    array of shape (features, count)
        `x` times this gives E[z | x], with each factor scaled by the norm of its loadings.
    """
    variance = (x**2).mean(0) + 1e-6
    axes = principal_axes(x, count)
    loadings, noise = axes * (x @ axes).std(0), variance / 2
    for _ in range(ICLUSTER_ROUNDS):
        weighted = loadings / noise[:, None]
        posterior_covariance = np.linalg.inv(np.eye(count, dtype=np.float32) + loadings.T @ weighted)
        to_factors = weighted @ posterior_covariance
        factors = x @ to_factors
        cross, second = x.T @ factors / len(x), factors.T @ factors / len(x) + posterior_covariance
        for k in range(count):
            unpenalised = cross[:, k] - loadings @ second[k] + loadings[:, k] * second[k, k]
            loadings[:, k] = (
                np.sign(unpenalised)
                * np.maximum(np.abs(unpenalised) - ICLUSTER_LASSO * noise / variance**0.5, 0)
                / second[k, k]
            )
        explained = (loadings * (2 * cross - loadings @ second)).sum(1)
        noise = np.maximum(variance - explained, 0.01 * variance)
    # In units of the data, so that K-means weighs a factor by how much it explains.
    return to_factors * np.linalg.norm(loadings, axis=0)
