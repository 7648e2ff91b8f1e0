import numpy as np
from deepautoglioma.stats.quantiles import onto_reference, reference_profile
from hypothesis import given, settings
from hypothesis import strategies as st

REFERENCE = reference_profile(np.linspace(2, 12, 40), np.ones(40))


def normalised(sample):
    return onto_reference(np.array(sample, np.float32), REFERENCE, np.argsort(REFERENCE))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 30) | st.just(np.nan), min_size=40, max_size=40))
def test_only_ranks_matter_and_the_level_is_that_of_the_features_present(sample):
    known = ~np.isnan(sample)
    result = normalised(sample)
    np.testing.assert_array_equal(result, normalised(np.log2(np.array(sample) * 7 + 1)))
    np.testing.assert_array_equal(np.isnan(result), ~known)
    np.testing.assert_allclose(np.nansum(result), REFERENCE[known].sum(), rtol=1e-5)


def test_ties_share_their_quantiles():
    result = normalised([0] * 10 + list(range(1, 31)))
    np.testing.assert_allclose(result[:10], np.sort(REFERENCE)[:10].mean(), rtol=1e-6)


def test_centred_data_keeps_its_spread():
    assert 0.9 < reference_profile(np.zeros(500), np.ones(500)).std() < 1.1
