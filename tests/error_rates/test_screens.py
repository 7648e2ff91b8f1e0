"""The null rates of the tests that are run on every feature or gene set, and of the batch check."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Encode, Model, Prepare, Survival
from deepautoglioma.biology.enrichment import enrich
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.stats.association import compare_counts, rank_test, spearman
from deepautoglioma.stats.cox_screen import cox_screen
from deepautoglioma.stats.moments import moments
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.stats.survival import log_rank

SIZE, FEATURES = 90, 4000
GROUPS = np.repeat([0, 1, 2], [45, 30, 15])


@pytest.fixture(params=["expression", "methylation"])
def noise(request):
    """Normal values, or betas that pile up near 0 and 1; a twentieth are missing."""
    random, shape = np.random.default_rng(0), (SIZE, FEATURES)
    values = random.normal(size=shape) if request.param == "expression" else random.beta(0.4, 0.8, shape)
    return np.where(random.random(shape) < 0.05, np.nan, values).astype(np.float32)


def assert_null(p):
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.015)
    assert np.sum(fdr(p) < 0.05) <= 1


def test_anova(noise):
    assert_null(moments(noise, np.arange(SIZE), GROUPS).anova()[1])


def test_cox_screen(noise, trials):
    (trial,) = trials(1, size=SIZE)
    assert_null(cox_screen(noise, trial.time, trial.event)["p"].to_numpy())


def test_cox_screen_of_latent_features_whose_omics_were_weighed_by_survival(trials):
    p = []
    for trial in trials(20, size=SIZE, features=200):
        samples = pd.DataFrame({"patient": trial.ids, "time": trial.time, "event": trial.event}, trial.ids)
        blocks = zip("abcde", np.hsplit(trial.x.astype(np.float32), 5), strict=True)
        omics = {name: Omic(x.copy(), pd.Index(map(str, range(40))), np.arange(SIZE)) for name, x in blocks}
        model = Model([Prepare(), Encode(method="pca"), Survival()]).fit(Cohort(samples, omics))
        p.append(model.get("survival").omics_["latent"]["p"])
    assert np.mean(np.concatenate(p) < 0.05) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize("groups", [GROUPS, GROUPS > 1], ids=["Kruskal-Wallis", "Mann-Whitney"])
def test_rank_tests(noise, groups):
    assert_null(rank_test(noise, groups))


def test_spearman(noise):
    assert_null(spearman(noise, np.roll(noise, 1, axis=1))[1])


@pytest.mark.parametrize("batches", [2, 6])
def test_log_rank_of_unrelated_batches(trials, batches):
    p = np.array([log_rank(t.time, t.event, t.random.integers(batches, size=120)).p for t in trials(400)])
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.03)


@pytest.mark.parametrize("batches", [2, 4])
def test_subtypes_against_unrelated_batches(batches):
    drawn = np.random.default_rng(0).integers(batches, size=(400, 360))
    p = np.array([compare_counts(pd.crosstab(batch, np.tile(GROUPS, 4)).to_numpy()).p for batch in drawn])
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.03)


def test_random_gene_sets_where_annotated_genes_are_selected_more_often():
    random = np.random.default_rng(0)
    genes = pd.DataFrame({"gene": [f"G{number}" for number in range(8000)], "features": 1})
    genes["selected"] = random.random(8000) < np.repeat([0.24, 0.08], [3000, 5000])
    sets = {f"set {number}": random.choice(genes.gene[:3000], 100, replace=False) for number in range(400)}
    table = enrich(genes, sets, 5, 500)
    assert 0.01 < (table.p < 0.05).mean() < 0.07
    assert (table.fdr > 0.05).all()
