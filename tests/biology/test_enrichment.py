import numpy as np
import pandas as pd
import pytest
from deepautoglioma.biology.enrichment import enrich
from scipy import stats


def test_sets_are_cut_to_the_universe_whatever_their_spelling():
    genes = pd.DataFrame({"gene": ["HLA-A", "TP53", "EGFR", "IDH1", "ATRX", "IN-NO-SET"], "features": 1})
    genes["selected"] = [True, True, False, False, False, False]
    sets = {
        "one": ["hla.a", "HLA-A", "Tp53", "EGFR", "unmeasured"],
        "tiny": ["IDH1", "x", "y"],
        "other": ["ATRX"],
        "none": ["z"],
    }
    (row,) = enrich(genes, sets, min_size=2, max_size=3).itertuples()
    assert (row.gene_set, row.size, row.overlap, row.genes) == ("one", 3, 2, "HLA-A, TP53")
    assert row.p == pytest.approx(stats.fisher_exact([[2, 1], [0, 2]], "greater").pvalue)


def test_genes_with_many_probes_do_not_make_their_sets_enriched():
    random = np.random.default_rng(0)
    probes = np.ceil(random.lognormal(2, 1, 5000))
    genes = pd.DataFrame({"gene": [f"G{at}" for at in range(5000)], "features": probes})
    genes["selected"] = random.random(5000) < 1 - 0.98**probes
    sets = {f"set {at}": random.choice(genes.gene, 80, False, probes / probes.sum()) for at in range(400)}
    sets["real"] = [*genes.gene[genes.selected][:40], *genes.gene[~genes.selected][:40]]

    blind = enrich(genes.assign(features=1), sets, 5, 500)
    allowing = enrich(genes, sets, 5, 500)
    assert (blind.fdr < 0.05).mean() > 0.5
    assert 0.005 < (allowing.p < 0.05).mean() < 0.06
    assert list(allowing.gene_set[allowing.fdr < 0.05]) == ["real"]
