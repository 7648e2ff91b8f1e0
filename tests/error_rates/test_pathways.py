"""Null rates of the ranked test of gene sets, on simulated genes that are correlated within each set."""

import numpy as np
import pytest
from deepautoglioma.stats.set_scores import compare_sets
from scipy.sparse import csr_array
from scipy.stats import ttest_ind

SETS, SIZE, GROUP = 30, 20, np.repeat([0, 1], [15, 45])
MEMBERS = np.kron(np.eye(SETS), np.ones(SIZE))


def trials(correlation, spread_of_effects, planted=0.0):
    for seed in range(200):
        random = np.random.default_rng(seed)
        values = np.sqrt(correlation) * random.normal(size=(len(GROUP), SETS)) @ MEMBERS
        values += np.sqrt(1 - correlation) * random.normal(size=values.shape)
        values += np.outer(GROUP, spread_of_effects * random.normal(size=SETS * SIZE) + planted * MEMBERS[0])
        yield compare_sets(values, np.eye(2)[GROUP], np.array([[-1, 1]]), csr_array(MEMBERS > 0))


@pytest.mark.parametrize("correlation", [0, 0.3])
@pytest.mark.parametrize("spread_of_effects", [0, 0.7])
def test_sets_that_are_like_any_other_genes(correlation, spread_of_effects):
    p = np.array([found.p for found in trials(correlation, spread_of_effects)])
    assert 0.035 < (p < 0.05).mean() < 0.06
    assert (p < 0.001).mean() < 0.0025


def test_taking_the_genes_as_independent_would_not_do():
    p = [ttest_ind(*np.split(found.gene_effect[0], [SIZE])).pvalue for found in trials(0.3, 0)]
    assert np.mean(np.less(p, 0.05)) > 0.3


def test_a_shifted_set_is_found():
    assert np.mean([found.p[0, 0] < 0.05 for found in trials(0.3, 0.3, planted=0.8)]) > 0.9
