"""Whether pathways, markers and patients' explanations say what is known to be so."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma import Model, explain, read_tables
from deepautoglioma.biology.pathways import gene_values, rank_sets, rankings_of
from deepautoglioma.io.omics.gene_sets import read_gene_sets
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.source import Source
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.steps.state import State
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model

from benchmarks.accuracy.bench import ALL_GENES, Bench, read

TASKS = (ALL_GENES, "molecular_class")
SHUFFLES, FDR = 40, 0.05
ARRAYS = ("gleize", "ducray", "freije")
Rows = Iterator[tuple[str, str]]


def explanations(bench: Bench, task: str, out: Path) -> None:
    rows = list(_pathways(bench) if task == ALL_GENES else _markers(bench, task))
    out.mkdir(parents=True)
    write_tsv(pd.DataFrame(rows, columns=["question", "found"]), out / "found.tsv")


def table(bench: Bench) -> Iterator[list[object]]:
    yield ["Question", "Found"]
    for task in TASKS:
        if (folder := bench.folder("explanations", task)).exists():
            yield from read(folder / "found.tsv").to_numpy().tolist()


def _pathways(bench: Bench) -> Rows:
    cohort = read_tables(
        **{name: bench.inputs(ALL_GENES)[name] for name in ("expression", "clinical", "label")}
    )
    model = Model([Prepare()])
    state = model.fit_transform(cohort)
    sets = read_gene_sets([Source.of(path) for path in sorted((bench.data / "gene-sets").iterdir())])
    values, (ranking,) = gene_values(model, state, "expression", sets), rankings_of(state, "expression", None)
    found = rank_sets(values, [ranking], sets, 5, 500).query("fdr <= @FDR")
    for name in ranking.names:
        own = found[found["ranking"] == name]
        leading = "; ".join(own["gene_set"][own["direction"] == "up"][:3])
        yield (
            f"Gene sets that pass in {name} glioblastoma, and the first three up",
            f"{len(own):,} {leading}".strip(),
        )
    random = np.random.default_rng(bench.seed)
    shuffled = (replace(ranking, design=random.permutation(ranking.design)) for _ in range(SHUFFLES))
    passing = sum(rank_sets(values, [one], sets, 5, 500)["fdr"].min() <= FDR for one in shuffled)
    yield "Shuffles of those labels in which any set passes", f"{passing} of {SHUFFLES}"


def _markers(bench: Bench, task: str) -> Rows:
    fit = bench.default_fit(task)
    model = load_model(fit / "model.zip")
    state = model.apply(load_cohort(fit / "cohort.h5mu"), as_trained=True)
    cpgs = explain.markers(model, state).query("omic == 'methylation' and subtype == 'IDHmut-non-codel'")
    betas = _by_class(state, "methylation").mean()[cpgs["feature"]]
    near = (betas.loc["IDHmut-non-codel"] - betas.loc["IDHmut-codel"]).abs() < 0.1
    yield (
        "Marker CpGs of IDHmut-non-codel within 0.1 of the codeleted tumours",
        f"{near.sum()} of {len(near)}",
    )
    lowest, highest = (_by_class(state, "expression").agg(end).stack() for end in ("min", "max"))
    for name in ARRAYS:
        array = read_tables(training=False, expression=bench.data / f"external/{name}-expression.tsv.gz")
        new = model.apply(array)
        cited = explain.explain(model, new, 8)
        rows = zip(new.samples.index.get_indexer(cited["sample"]), cited["feature"], strict=True)
        values = _values(new, "expression").stack()[list(rows)].to_numpy()
        own = pd.MultiIndex.from_frame(cited[["subtype", "feature"]])
        beyond = (values < lowest[own].to_numpy()) | (values > highest[own].to_numpy())
        question = f"Values cited in {name.title()} that no TCGA tumour of the subtype reaches"
        yield question, f"{beyond.sum()} of {len(beyond)}"


def _values(state: State, omic: str) -> pd.DataFrame:
    inputs = state.inputs[omic]
    return pd.DataFrame(inputs.take(np.arange(len(inputs.features))), columns=inputs.features)


def _by_class(state: State, omic: str) -> pd.api.typing.DataFrameGroupBy:
    return _values(state, omic).groupby(explain.subtypes_of(state))
