"""The blocks that give the suite more data, or more to do. Each yields its rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.speed.inputs import BASE, EPIC, MANY, SEED, SMALL, Inputs, Size, tables_in
from benchmarks.speed.measure import Cost, suite, time_within
from benchmarks.speed.table import alone, longer

FOLDS = 2
GENE_SETS = 2000
FURTHER_OMICS = {"methylation 2": "methylation", "lncRNA": "expression", "protein": "expression"}
"""Each is cut from that matrix of a wider cohort."""


def scale(inputs: Inputs) -> Iterator[str]:
    base = SMALL if inputs.small else BASE
    tall, wide = (
        replace(base, patients=10 * base.patients),
        Size(base.patients, 10 * base.genes, 10 * base.cpgs),
    )

    def run(size: Size, *omics: str, **changes: object) -> Cost:
        options = inputs.workflow("classification", size) | {"folds": FOLDS, "out": inputs.out("scale")}
        return suite("run", "classification", *(f"--omic={omic}" for omic in omics), **options | changes)

    def cut(omic: str, part: int) -> Path:
        rows = base.genes if omic == "expression" else base.cpgs
        return _cut(inputs.cohort(wide) / f"{omic}.tsv", part, rows)

    run(SMALL, batch="batch", folds=0)  # batches have a kernel of their own to compile
    first = run(base)
    yield alone(f"The base: `run classification --folds {FOLDS}`, {base}", first)
    yield longer("Ten times the patients", run(tall), "the base", first, 10)

    five = run(base, *(f"{name}={cut(omic, at)}" for at, (name, omic) in enumerate(FURTHER_OMICS.items(), 1)))
    added = sum(base.genes if omic == "expression" else base.cpgs for omic in FURTHER_OMICS.values())
    share = 1 + added / base.features
    yield longer(f"Five omics, with {share:.3g} times the values", five, "the base", first, share)

    one = {"expression": None, "annotation": None, "gene_sets": None, "methylation": cut("methylation", 0)}
    others = [f"methylation {at + 1}={cut('methylation', at)}" for at in range(1, 10)]
    yield longer(f"Ten omics of {base.cpgs:,} CpGs", run(base, *others, **one), "one", run(base, **one), 10)

    plain = run(wide, out=(made := inputs.out("wide")))
    yield longer("Ten times the features", plain, "the base", first, 10)
    one_pass = plain.stage("prepare")
    yield longer(
        "That, with `--batch`", run(wide, batch="batch"), "without", plain, 1 + one_pass.wall / plain.wall
    )
    options = inputs.workflow("classification", wide) | {"out": inputs.out("scale")}
    yield longer("That, as `run discovery`", suite("run", "discovery", **options), "classification", plain, 1)
    options = {"cohort": made / "cohort.h5mu", "model": made / "model.zip", "out": inputs.out("scale")}
    ranked = suite("enrich", **options, gene_sets=_gene_sets(inputs.cohort(wide)))
    yield longer(f"Its ranked `enrich`, with {GENE_SETS:,} gene sets", ranked, "its `prepare`", one_pass, 1)


def many_patients(inputs: Inputs) -> Iterator[str]:
    size = SMALL if inputs.small else MANY
    folder = inputs.new_patients(size)  # the command `simulate` does not write so many
    options = tables_in(folder) | {"label": "subtype", "out": inputs.out("scale")}
    whole, search = time_within("io.cohort.near_identical:replicate_pairs", "prepare", **options)
    yield alone(f"`prepare`, {size}", whole)
    yield longer("Its search for near-identical samples", search, "all of it", whole, 0.5)


def epic(inputs: Inputs, kind: str) -> Iterator[str]:
    size = SMALL if inputs.small else EPIC
    cost = suite("run", kind, **inputs.workflow(kind, size), folds=inputs.folds, out=inputs.out("scale"))
    work = f"EPIC v2: `run {kind}`, {size}, {inputs.folds} folds"
    yield alone(work, cost, "at most 10 GB", (cost.gigabytes or 0) <= 10)


def _cut(table: Path, part: int, rows: int) -> Path:
    with table.open("rb") as lines, (copy := table.with_stem(f"{table.stem}-{part}")).open("wb") as file:
        file.write(next(lines))
        file.writelines(islice(lines, part * rows, (part + 1) * rows))
    return copy


def _gene_sets(cohort: Path) -> Path:
    """Random sets, about as large as Reactome's and GO's."""
    with (cohort / "expression.tsv").open() as lines:
        genes = np.array([line.partition("\t")[0] for line in lines][1:])
    rng = np.random.default_rng(SEED)
    sets = (rng.choice(genes, int(size), replace=False) for size in np.geomspace(10, 400, GENE_SETS))
    text = "".join("\t".join([f"SET_{at}", "simulated", *members]) + "\n" for at, members in enumerate(sets))
    (file := cohort / "many-sets.gmt").write_text(text)
    return file
