import numpy as np
from deepautoglioma.stats.enrichment import over_representation, selection_chance
from numpy.testing import assert_allclose
from scipy import stats

OVERLAP, SIZE = np.array([0, 3, 20, 40, 100]), np.array([10, 10, 40, 40, 950])


def test_equal_chances_give_the_hypergeometric_test():
    p = over_representation(OVERLAP, SIZE, SIZE * 0.1, 100, 1000)
    assert_allclose(p, stats.hypergeom.sf(OVERLAP - 1, 1000, SIZE, 100), rtol=1e-9)


def test_unequal_chances_match_scipy():
    overlap, size = OVERLAP[:3], SIZE[:3]
    outside = (100 - 0.25 * size) / (1000 - size)
    odds = (0.25 / 0.75) / (outside / (1 - outside))
    expected = stats.nchypergeom_fisher.sf(overlap - 1, 1000, size, 100, odds)
    assert_allclose(over_representation(overlap, size, size * 0.25, 100, 1000), expected, rtol=1e-6)


def test_chances_rise_with_features_and_add_up_to_the_genes_selected():
    chance = selection_chance(np.array([0, 0, 1, 0, 0, 1], dtype=bool), np.array([1, 1, 2, 3, 3, 9]))
    assert_allclose(chance, [0, 0, 1 / 3, 1 / 3, 1 / 3, 1])
