"""One sample gives one result, whichever ids name its genes."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import load_model, read_tables
from deepautoglioma.stages.example_sample import SAMPLE, example_sample
from deepautoglioma.steps.gene_names import other_names, with_usual_names

from dev.gene_names import models_genes, names_of


@pytest.fixture(scope="module")
def model():
    return load_model("glioma-survival")


@pytest.fixture(scope="module")
def sample(model):
    """Unlogged expression of the genes that have both an Entrez and an Ensembl id."""
    expression = example_sample(model, 0)[1]["expression"][SAMPLE]
    return np.exp2(expression[expression.index.isin(ids("ENSG").index)]) - 1


def ids(pattern, alias=0):
    names = other_names()
    return names[names["name"].str.match(pattern) & (names["alias"] == alias)].groupby("gene")["name"].first()


def written(path, values):
    values.rename_axis("gene").rename(path.stem).to_csv(path, sep="\t")
    return path


def risks(model, *files, **options):
    table = model.predict(read_tables(expression=files, training=False, **options)).table
    return table["risk"].tolist()


def test_every_scheme_gives_the_same_result_alone_or_beside_the_others(model, sample, tmp_path):
    entrez = ids(r"\d+$")
    schemes = {
        "symbols": {},
        "entrez": entrez,
        "ensembl": ids("ENSG") + ".12",
        "aliases": ids(r"[A-Z]{3}\w+$", alias=1).loc[
            lambda names: ~names.str.match("MAR|SEP|DEC|OCT|NOV|APR")
        ],
        "both": "OLD" + entrez + "|" + entrez,
    }
    files = [written(tmp_path / f"by-{name}.tsv", sample.rename(names)) for name, names in schemes.items()]
    alone = [risks(model, file)[0] for file in files]
    assert np.isfinite(alone[0])
    assert alone == [alone[0]] * len(files)
    assert risks(model, *files) == pytest.approx(alone, abs=1e-5)


def test_transcripts_add_up_to_their_gene(model, sample, tmp_path):
    parts = pd.concat([sample * 0.25, sample * 0.75]).rename(ids("ENSG"))
    transcripts = [f"ENST{number:011d}.1" for number in range(len(parts))]
    pd.Series(parts.index, transcripts).to_csv(tmp_path / "map.csv", header=False)
    summed = risks(
        model, written(tmp_path / "a.tsv", parts.set_axis(transcripts)), feature_map=tmp_path / "map.csv"
    )
    assert summed == pytest.approx(risks(model, written(tmp_path / "b.tsv", sample)), abs=1e-3)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({"KMT2A": 1, "ENSG00000118058": 2, "MLL": 3}, 1),
        ({"ENSG00000118058.20": 2, "ENSG00000118058.20_PAR_Y": 0, "MLL": 3}, 2),
        ({"mll": 3}, 3),
    ],
)
def test_the_surest_name_counts(rows, expected, tmp_path):
    file = written(tmp_path / "one.tsv", pd.Series(rows | {"OTHER": 5.5}))
    omic = with_usual_names(read_tables(expression=file, training=False).omics["expression"])
    values = pd.Series(omic.values[0], omic.features)
    assert (values["KMT2A"], values["OTHER"]) == (expected, 5.5)


def test_the_table_is_of_the_shipped_models():
    names, genes = other_names(), models_genes()
    assert genes.isin(names["gene"]).mean() > 0.99, "run `make gene-names`"
    assert names["gene"].is_monotonic_increasing


def test_no_alias_is_taken_that_could_mean_another_gene():
    def table(*rows):
        return pd.DataFrame(rows, columns=["entrez", "name"])

    names = names_of(
        pd.Index(["OLD1"]),
        symbols=table(("1", "NEW1"), ("2", "NEW2")),
        aliases=table(*(("1", name) for name in ("OWN", "NEW2", "Shared", "THEN2", "X2")), ("2", "SHARED")),
        ensembl=table(("1", "ENSG00000000001"), ("2", "ENSG00000000002")),
        tcga=table(("1", "OLD1"), ("2", "THEN2")),
    )
    assert names.to_numpy().tolist() == [
        ["OLD1", "1", 0],
        ["OLD1", "ENSG00000000001", 0],
        ["OLD1", "NEW1", 0],
        ["OLD1", "OWN", 1],
    ]
