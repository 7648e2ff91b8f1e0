"""Discovery without outcomes: on TCGA's gliomas, and on one Gaussian cloud with their covariance."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma.store.model_file import load_model
from sklearn.metrics import adjusted_rand_score

from benchmarks.accuracy.bench import Bench, read, suite

CLOUD_SIZE = 400


def discovery(bench: Bench, task: str, out: Path) -> None:
    omics = {name: bench.inputs(task)[name] for name in ("expression", "methylation")}
    suite("run", "discovery", out=out / "gliomas", k=3, seed=bench.seed, **omics)
    genes = pd.read_table(omics["expression"], index_col=0).dropna()
    mixing = np.random.default_rng(bench.seed).standard_normal((genes.shape[1], CLOUD_SIZE))
    cloud = genes.sub(genes.mean(axis=1), axis=0).to_numpy() @ mixing / np.sqrt(genes.shape[1])
    cloud = pd.DataFrame(cloud, genes.index).add_prefix("simulated")
    cloud.to_csv(out / "cloud.tsv", sep="\t", float_format="%.3f")
    suite("run", "discovery", out=out / "cloud", omic=f"cloud={out / 'cloud.tsv'}", seed=bench.seed)


def discovery_table(bench: Bench) -> Iterator[list[object]]:
    yield ["Cohort", "Samples", "p of one cloud", "Subtypes", "Adjusted Rand index with the molecular class"]
    task = "molecular_class"
    known = read(bench.inputs(task)["clinical"]).set_index("patient")[task]
    for run, title in (("gliomas", "TCGA's gliomas, k = 3"), ("cloud", "one simulated Gaussian cloud")):
        if not (folder := bench.folder("discovery", task) / run).exists():
            continue
        found, step = read(folder / "subtypes.tsv"), load_model(folder / "model.zip").get("discover")
        both = found.join(known, on="sample").dropna()
        agreement = f"{adjusted_rand_score(both[task], both['subtype']):.2f}" if len(both) else ""
        yield [
            title,
            len(found),
            f"{step.p_:.3f}",
            len(step.classes_) if step.distinct else "none",
            agreement,
        ]
