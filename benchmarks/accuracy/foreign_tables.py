"""The tables on samples that the model has not learnt."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.accuracy.bench import SURVIVAL, Bench, read

CLASSES = "molecular_class"
TESTS = {
    "held out": "held-out TCGA",
    "external": "other gliomas",
    "control": "controls",
    "diluted": "diluted to",
    "swapped": "methylation swapped with a patient of",
    "class left out": "class left out of training",
    "cohort left out": "controls whose cohort the reference lacks",
}


def foreign(bench: Bench) -> Iterator[list[object]]:
    yield ["Samples", "Which", "Omics", "n", "Called", "Called wrongly", "Survival model: called", "wrongly"]
    folders = [bench.folder("foreign", task) for task in (CLASSES, SURVIVAL)]
    if not all(folder.exists() for folder in folders):
        return
    classes, survival = (_shares(read(folder / "records.tsv")) for folder in folders)
    for test, title in TESTS.items():
        for place, ((group, omics), row) in enumerate(classes.loc[test].iterrows()):
            key = (test, group, omics)
            other = survival.loc[key] if key in survival.index else pd.Series(index=row.index, dtype=float)
            shares = ("" if pd.isna(share) else f"{share:.1%}" for share in (*row.iloc[1:], *other.iloc[1:]))
            yield [title * (not place), group, omics, int(row["n"]), *shares]


def tumour_fraction(bench: Bench) -> Iterator[list[object]]:
    yield ["Samples", "Omics", "Estimated fraction: median (middle 80%)"]
    if (folder := bench.folder("foreign", CLASSES)).exists():
        records = read(folder / "records.tsv").dropna(subset="tumour_fraction")
        for (group, omics), rows in records[records["test"] == "diluted"].groupby(["group", "omics"]):
            low, middle, high = rows["tumour_fraction"].quantile([0.1, 0.5, 0.9])
            yield [f"diluted to {group}", omics, f"{middle:.0%} ({low:.0%} to {high:.0%})"]
        correlation = records["purity"].corr(records["tumour_fraction"], method="spearman")
        yield ["ucsf", "expression", f"Spearman’s r with the known purity: {correlation:.2f}"]


def denoising(bench: Bench) -> Iterator[list[object]]:
    if not (folder := bench.folder("denoising", CLASSES)).exists():
        yield ["Method"]
        return
    table = read(folder / "records.tsv").pivot_table("accuracy", "method", "given", sort=False)
    yield ["Method", *table.columns]
    for method, row in table.iterrows():
        yield [method, *(f"{value:.3f}" for value in row)]


def _shares(records: pd.DataFrame) -> pd.DataFrame:
    called = records["called"] == "yes"
    wrong = (called & (records["subtype"] != records["truth"])).astype(float).where(records["truth"].notna())
    groups = records.assign(called=called, wrong=wrong).groupby(["test", "group", "omics"])
    return groups.agg(n=("called", "size"), called=("called", "mean"), wrong=("wrong", "mean"))
