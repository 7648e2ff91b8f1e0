import numpy as np
import pytest
from deepautoglioma.stats.neighbours import nearest
from sklearn.neighbors import NearestNeighbors


@pytest.mark.parametrize("samples", [2, 300])
def test_neighbours_are_those_of_scikit_learn(samples):
    points = np.random.default_rng(0).standard_normal((samples, 20))
    search = NearestNeighbors(n_neighbors=min(5, samples - 1), metric="cosine")
    distances, expected = search.fit(points).kneighbors()
    rows, cosines = nearest(points, 5)
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_allclose(cosines, 1 - distances)
