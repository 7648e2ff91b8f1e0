import numpy as np
import pandas as pd
import pytest
from deepautoglioma.errors import InputError


@pytest.fixture(scope="module")
def betas(cohort):
    omic = cohort.omics["methylation"]
    return pd.DataFrame(omic.values[:30].T, omic.features).add_prefix("S").clip(0.001, 0.999).astype(float)


def m_values(betas):
    return np.log2(betas / (1 - betas))


def centred(values, centre="mean"):
    return values.sub(values.agg(centre, axis=1), axis=0)


@pytest.mark.parametrize("samples", [1, 30])
@pytest.mark.parametrize("scale", [m_values, lambda betas: betas - 0.5, lambda betas: 100 * betas])
def test_each_scale_gives_back_the_betas(read, betas, scale, samples):
    omic = read(methylation=scale(betas.iloc[:, :samples]).to_csv()).cohort.omics["methylation"]
    np.testing.assert_allclose(omic.values, betas[sorted(betas.columns[:samples])].T, atol=1e-5)


@pytest.mark.parametrize(
    "change",
    [
        centred,
        lambda betas: centred(betas, "median"),
        lambda betas: centred(m_values(betas)),
        lambda betas: centred(betas).div(betas.std(axis=1), axis=0),
        lambda betas: betas - betas.mean(),
        lambda betas: (betas - betas.mean()) / betas.std(),
        lambda betas: 2 * betas - 1,
        lambda betas: betas - 0.3,
        lambda betas: 0.85 * betas - 0.4,
    ],
)
def test_a_centred_or_shifted_sample_is_refused_even_alone(read, betas, change):
    for sample in betas.columns[:8]:
        with pytest.raises(InputError, match=f"'{sample}'.*neither betas nor M-values.*centred"):
            read(methylation=change(betas)[[sample]].to_csv())


@pytest.mark.parametrize("centre", ["mean", "median"])
def test_a_centred_matrix_is_refused_though_each_sample_could_be_m_values(read, centre):
    rng = np.random.default_rng(0)
    varied = pd.DataFrame(rng.normal(0, 3, (200, 20)), [f"cg{at:08}" for at in range(200)]).add_prefix("S")
    assert len(read(methylation=varied.to_csv()).cohort) == 20
    with pytest.raises(InputError, match="every CpG is centred"):
        read(methylation=centred(varied, centre).to_csv())


@pytest.mark.parametrize("log", [np.log2, np.log, np.log10])
def test_logged_betas_do_not_pass_for_m_values(read, betas, log):
    with pytest.raises(InputError, match="logarithms of betas"):
        read(methylation=log(betas.iloc[:, :1]).to_csv())


def test_m_values_of_unmethylated_cpgs_alone_are_read(read, betas):
    low = betas.iloc[:, :1].query("S0 < 0.3")
    omic = read(methylation=m_values(low).to_csv()).cohort.omics["methylation"]
    np.testing.assert_allclose(omic.values, low.T, atol=1e-5)
