import pandas as pd
import pytest
from deepautoglioma import InputError
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.simulate import PLANTED_SET
from deepautoglioma.store.result_file import read_result


@pytest.fixture
def enrich(simulation, test_data, tmp_path):
    def run(change=lambda genes: genes, **options):
        names = simulation.cohort.omics["expression"].features
        genes = pd.DataFrame({"gene": names, "selected": "no", "features": 1})
        genes.loc[names.isin(simulation.drivers), "selected"] = "yes"
        change(genes).to_csv(tmp_path / "genes.tsv", sep="\t", index=False)
        given = {"genes": tmp_path / "genes.tsv", "gene_sets": test_data / "gene-sets.gmt"} | options
        run_stage("enrich", given, out := tmp_path / "out")
        assert (out / "enrich.png").exists() and (out / "network.png").exists()
        return pd.read_csv(out / "enrichment.tsv", sep="\t"), read_result(out / "result.zip")[0]

    return run


def test_finds_the_planted_sets_and_links_them(enrich, tmp_path):
    table, result = enrich()
    assert list(table.gene_set[table.fdr < 0.05]) == [PLANTED_SET, f"{PLANTED_SET}_PART"]
    assert PLANTED_SET in result.summary[0]
    assert len(pd.read_csv(tmp_path / "out" / "network.tsv", sep="\t")) == 1


def test_says_when_no_set_is_enriched(enrich):
    table, result = enrich(lambda genes: genes.assign(selected=["yes", "no", "no"] * (len(genes) // 3)))
    assert table.fdr.min() > 0.05
    assert "those selected in genes.tsv (" in result.summary[0] and "None of the 42 gene" in result.summary[0]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"gene_sets": None}, "No gene sets were given"),
        ({"change": lambda genes: genes[:0]}, "selected no gene"),
        ({"change": lambda genes: genes.assign(selected="yes")}, "selected every gene"),
        ({"change": lambda genes: genes.assign(gene="ENSG" + genes.gene)}, "same kind of id"),
        ({"min_size": 200}, "Add a broad collection"),
    ],
)
def test_with_nothing_to_test_it_says_why(enrich, given, reason):
    table, result = enrich(**given)
    assert table.empty
    assert reason in result.summary[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"change": lambda genes: genes.drop(columns="selected")}, "needs the columns 'gene' and 'selected'"),
        ({"change": lambda genes: genes.assign(selected="maybe")}, "neither yes nor no for 'SIM00001'"),
        ({"change": lambda genes: genes.assign(features="many")}, "column 'features'.*not a number"),
        ({"genes": None}, "Give both --cohort and --model"),
        ({"ranked_omic": "expression"}, "names one omic of a model"),
        ({"min_size": 9, "max_size": 8}, "larger than --max-size"),
    ],
)
def test_bad_input(enrich, given, message):
    with pytest.raises(InputError, match=message):
        enrich(**given)
