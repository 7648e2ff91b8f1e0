import numpy as np
import pytest
from deepautoglioma.stats.set_scores import compare_sets
from scipy.sparse import csr_array

PATIENT, GENE = np.arange(1, 25)[:, None], np.arange(1, 41)
GROUP = np.arange(24) % 3
VALUES = (
    np.sin(PATIENT * GENE**1.5) + np.cos(PATIENT**2) * (GENE <= 8) + (GROUP == 0)[:, None] * np.sin(GENE / 5)
)
MEMBERS = csr_array(np.array([GENE <= 8, GENE % 4 == 0, (GENE > 20) & (GENE <= 26)]))


def test_it_agrees_with_limmas_linear_models():
    """The reference is R's limma 3.54: `lmFit` and `contrasts.fit` on the genes and on the sets' scores."""
    found = compare_sets(VALUES, np.eye(3)[GROUP], np.array([[1, -0.5, -0.5]]), MEMBERS)
    assert found.effect[0] == pytest.approx([0.8180526, -0.09151291, -1.307393], rel=1e-5)
    assert found.p[0] == pytest.approx([0.07988301, 0.7405149, 0.000966978], rel=1e-5)
