import numpy as np
import pytest
from deepautoglioma.simulate import simulate
from deepautoglioma.stats.replicates import replicate_pairs
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

rng = np.random.default_rng(0)
GENE_LENGTH = rng.lognormal(0, 0.8, 300)


def specimens(values, relative=True):
    pairs = replicate_pairs(np.asarray(values, np.float32), relative)
    return connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(values),) * 2))[1].tolist()


def noisy(values, sd=0.15):
    return values + np.random.default_rng(len(values)).normal(0, sd, values.shape)


COPIES = {
    "exact": lambda values: values,
    "noisy": noisy,
    "natural log": lambda values: values * np.log(2),
    "shallower": lambda values: np.log2((2**values - 1) / 30 + 1),
    "by gene length": lambda values: np.log2((2**values - 1) / GENE_LENGTH + 1),
    "with gaps": lambda values: np.where(rng.random(values.shape) < 0.4, np.nan, noisy(values, 0.1)),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
@pytest.mark.parametrize("count", [10, 80])
def test_copies_are_found_and_no_others(cohort, copy, count):
    values = cohort.omics["expression"].values[:80]
    assert specimens(np.vstack([values, copy(values[:count])])) == [*range(80), *range(count)]


@pytest.mark.parametrize(("times", "sd"), [(3, 0.15), (5, 0.15), (30, 0)])
def test_every_sample_may_be_there_many_times(cohort, times, sd):
    values = np.tile(cohort.omics["expression"].values[:20], (times, 1))
    assert specimens(noisy(values, sd)) == [*range(20)] * times


def test_among_a_few_samples_only_close_copies_are_found(cohort):
    first, second = cohort.omics["methylation"].values[:2]
    assert specimens([first, second, first.round(2)], relative=False) == [0, 1, 0]
    assert specimens([first, first]) == [0, 0] and specimens([first, second]) == [0, 1]


@pytest.mark.parametrize("patients", [8, 15, 40, 300])
@pytest.mark.parametrize(("features", "signal"), [(50, 1), (400, 1), (400, 5)])
def test_different_tumours_are_never_joined(patients, features, signal):
    simulation = simulate(patients, features, features, signal=signal, one_omic=0, seed=patients)
    for name, omic in simulation.cohort.omics.items():
        assert not len(replicate_pairs(omic.values, name == "expression"))


def test_nor_are_normal_tissues_another_platform_or_empty_samples(simulation, cohort):
    tumours = cohort.omics["expression"].values
    normal = simulation.new_patients(12, tissue="normal").cohort.omics["expression"].values
    gappy = np.where(np.arange(300) % 3, np.nan, tumours[2:4])
    odd = [tumours[:2] + rng.normal(0, 3, 300), gappy, np.full((2, 300), np.nan), np.zeros((2, 300))]
    for values in (normal, np.vstack([tumours[4:], normal, *odd])):
        assert not len(replicate_pairs(values.astype(np.float32), relative=True))
