from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Cluster, Encode, InputError, Model, Pair, Prepare, Survival, save_model
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.cohort import Omic
from deepautoglioma.steps.pair import PROMOTER, promoter_links
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.result_file import read_result
from numpy.testing import assert_allclose
from scipy import stats


@pytest.fixture
def drivers(tmp_path):
    def run(cohort, *steps, **options):
        save_cohort(cohort, tmp_path / "cohort.h5mu")
        save_model(Model([Prepare(), *steps]).fit(cohort), tmp_path / "model.zip")
        given = {"cohort": tmp_path / "cohort.h5mu", "model": tmp_path / "model.zip"} | options
        run_stage("drivers", given, out := tmp_path / "out")
        assert (out / "drivers.png").exists() and (out / "states.png").exists()
        table, genes = (
            pd.read_csv(out / f"{name}.tsv", sep="\t", index_col=0) for name in ("drivers", "genes")
        )
        return table, genes, " ".join(read_result(out / "result.zip")[0].summary)

    return run


@pytest.fixture(scope="module")
def links(simulation):
    return promoter_links(simulation.annotation, simulation.cohort)


def test_discovered_subtypes_give_the_planted_drivers(drivers, simulation, cohort, links):
    steps = Pair(links=links, average=True), Encode(method="pca"), Survival(), Cluster(k=3)
    table, genes, summary = drivers(cohort, *steps)
    found, planted = set(genes.index[genes.selected == "yes"]), set(simulation.drivers)
    assert planted <= found
    # A marker gene and a marker CpG in its promoter can meet both rules by coincidence.
    assert len(found - planted) <= 5
    assert (table.states[sorted(planted)] >= 2).all()
    in_promoters = simulation.annotation.query("region in @PROMOTER", local_dict={"PROMOTER": PROMOTER})
    assert genes.features.equals(in_promoters.gene.value_counts()[genes.index])
    assert set(table.subtype_test) == {"descriptive"}
    assert "descriptive" in summary
    assert "Spearman’s test at a false" in summary


def test_known_labels_and_statistics_match_scipy(drivers, cohort, links):
    table, _, summary = drivers(cohort, Pair(links=links))
    state = Model([Prepare(), Pair(links=links, average=True)]).fit(cohort).apply(cohort)
    gene = table.index[0]
    betas, levels = (
        inputs.take(inputs.features.get_indexer([gene]))[cohort.complete, 0]
        for inputs in (state.inputs["methylation"], state.inputs["expression"])
    )
    by_label = pd.Series(betas).dropna().groupby(pd.Series(cohort.samples.label[cohort.complete].to_numpy()))
    expected = [
        *stats.spearmanr(betas, levels, nan_policy="omit"),
        stats.kruskal(*dict(list(by_label)).values())[1],
    ]
    assert_allclose(
        table.loc[gene, ["spearman_r", "spearman_p", "subtype_p"]].astype(float), expected, rtol=1e-4
    )
    assert table.most_methylated[gene] == by_label.mean().idxmax()
    assert "descriptive" not in summary


def test_methylation_given_for_each_gene_needs_no_annotation(drivers, simulation, cohort, links):
    inputs = (
        Model([Prepare(), Pair(links=links, average=True)]).fit(cohort).apply(cohort).inputs["methylation"]
    )
    values = inputs.take(np.arange(len(inputs.features)))[inputs.present]
    by_gene = Omic(values, inputs.features, cohort.omics["methylation"].rows)
    _, genes, _ = drivers(replace(cohort, omics=cohort.omics | {"methylation": by_gene}))
    assert set(genes.selected[simulation.drivers]) == {"yes"}
    assert set(genes.features) == {1}


def test_no_gene_meets_the_rules(drivers, cohort, links):
    table, _, summary = drivers(cohort, Pair(links=links), correlation=-0.99)
    assert set(table.driver) == {"no"}
    assert "0 met both rules" in summary


def test_without_pairs_or_with_one_omic_it_says_why(drivers, cohort):
    table, genes, summary = drivers(cohort, Pair())
    assert table.empty and genes.empty
    assert "no CpG is linked" in summary
    assert "needs both" in drivers(replace(cohort, omics={"expression": cohort.omics["expression"]}))[2]


def test_without_subtypes_it_names_the_model_to_give(drivers, cohort):
    with pytest.raises(InputError, match="model from cluster"):
        drivers(replace(cohort, samples=cohort.samples.drop(columns="label")))
