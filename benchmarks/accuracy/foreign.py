"""Samples that the model has not learnt: controls, impure tumours, swaps and missing classes.

The suite's glioma reference was fitted on these same cohorts, so every model here gets one that is fitted
again without the samples that it is then given.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.splits import Split
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.model import Model
from deepautoglioma.recognition.dilution import mixed
from deepautoglioma.runtime import in_threads
from deepautoglioma.steps.controls import Controls
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model

from benchmarks.accuracy.bench import SURVIVAL, Bench, read
from dev.reference import BRAIN, GLIOMA, UNUSED, Source, fit_reference, read_sources

FRACTIONS = (0.5, 0.3, 0.2)
COLUMNS = ["sample", "subtype", "called", "reason", "tumour_fraction", "resembles"]
Frames = dict[str, pd.DataFrame]

sources_in = cache(read_sources)


def foreign(bench: Bench, task: str, out: Path) -> None:
    """Write records.tsv: a row for each sample given, with its `test`, `group`, `omics` and `truth`."""
    fit, sources = bench.default_fit(task), sources_in(bench.data)
    cohort, model = load_cohort(fit / "cohort.h5mu"), load_model(fit / "model.zip")
    splits = Design(folds=bench.folds).splits(model, cohort)
    tables = list(in_threads(lambda split: pd.concat(_in_fold(model, cohort, sources, split)), splits))
    tables += _whole_cohorts(model, cohort, sources, bench.data)
    if task != SURVIVAL:
        tables += _missing_classes(model, cohort, sources)
    out.mkdir(parents=True)
    write_tsv(pd.concat(tables), out / "records.tsv")


def without_cohort(model: Model, cohort: Cohort, sources: list[Source], name: str) -> Model:
    """The model with a reference that has never seen this cohort. No other step depends on the reference."""
    prepare, _, *rest = model.steps
    controls = Controls(reference=fit_reference([source for source in sources if source.name != name]))
    controls.fit(prepare.transform(model.training_state(cohort)), np.random.default_rng(model.seed))
    controls.reference = None  # so that the model can be saved
    return replace(model, steps=[prepare, controls, *rest])


def _in_fold(model: Model, cohort: Cohort, sources: list[Source], split: Split) -> Iterator[pd.DataFrame]:
    """Controls take turns at being left out, as patients do, and only those left out dilute a tumour."""
    patients, turn = cohort.samples.index[split.test], split.fold - 1

    def unseen(source: Source) -> pd.Index:
        if (source.kinds == GLIOMA).all():
            return patients
        in_order = source.kinds.sort_values(kind="stable").index
        return in_order[turn % len(in_order) :: Design.folds]

    recipe = model.edit("controls", reference=fit_reference(sources, unseen))
    fitted = recipe.fit(cohort, split.train, key=(split.repeat, split.fold))
    tumours = frames_of(cohort, split.test)
    # Discovered subtypes have no truth but what the model makes of the tumour as it was measured.
    truth = cohort.samples["label"].iloc[split.test].to_numpy() if "label" in cohort.samples else None
    if truth is None:
        truth = fitted.predict(cohort, split.test).for_scoring().table["subtype"].to_numpy()
    normal = {}
    for source in [source for source in sources if (source.kinds != GLIOMA).all()]:
        given = source.values.loc[unseen(source)]
        if (source.kinds == BRAIN).all():
            normal[source.omic] = given.iloc[0]
        if turn < len(source.values):
            kinds = f"{source.name}: " + source.kinds[given.index]
            yield _calls(fitted, {source.omic: given}, "control", kinds.to_numpy())
    for omics in (list(tumours), *([omic] for omic in tumours)):
        yield _calls(fitted, {omic: tumours[omic] for omic in omics}, "held out", "TCGA", truth)
        for fraction in FRACTIONS:
            mixtures = {omic: diluted(omic, tumours[omic], normal[omic], fraction) for omic in omics}
            yield _calls(fitted, mixtures, "diluted", f"{fraction:.0%}", truth)
    random = np.random.default_rng([model.seed, turn])
    others = truth[:, None] != truth
    for group, allowed in (
        ("another class", others),
        ("the same class", ~others & ~np.eye(len(truth), dtype=bool)),
    ):
        donors = [random.choice(np.flatnonzero(row)) for row in allowed]
        swapped = tumours | {"methylation": tumours["methylation"].iloc[donors].set_axis(patients)}
        yield _calls(fitted, swapped, "swapped", group)


def _whole_cohorts(model: Model, cohort: Cohort, sources: list[Source], data: Path) -> Iterator[pd.DataFrame]:
    ucsf = read(data / "external/ucsf-clinical.tsv").set_index("sample")
    for source in sources:
        if source.name.startswith("tcga") or source.name in ("brain", "kidney", UNUSED):
            continue
        blind, given = without_cohort(model, cohort, sources, source.name), {source.omic: source.values}
        if (source.kinds != GLIOMA).all():
            yield _calls(blind, given, "cohort left out", (f"{source.name}: " + source.kinds).to_numpy())
        elif source.name == "ucsf":
            known = ucsf.loc[source.values.index]
            truth = known["molecular_class"].to_numpy() if model.task == "classification" else None
            calls = _calls(blind, given, "external", source.name, truth)
            yield calls.assign(purity=known["purity"].to_numpy())
        else:
            yield _calls(blind, given, "external", source.name)


def _missing_classes(model: Model, cohort: Cohort, sources: list[Source]) -> Iterator[pd.DataFrame]:
    for name in model.classes:
        lacking = (cohort.samples["label"] == name).to_numpy()
        reference = fit_reference(sources, lambda _: cohort.samples.index[lacking])  # noqa: B023 - used at once
        fitted = model.edit("controls", reference=reference).fit(cohort, np.flatnonzero(~lacking))
        tumours = frames_of(cohort, np.flatnonzero(lacking & cohort.complete))
        for omics in (list(tumours), *([omic] for omic in tumours)):
            yield _calls(fitted, {omic: tumours[omic] for omic in omics}, "class left out", name)


def frames_of(cohort: Cohort, rows: np.ndarray) -> Frames:
    return {
        name: pd.DataFrame(omic.values[omic.rows[rows]], cohort.samples.index[rows], omic.features)
        for name, omic in cohort.omics.items()
    }


def cohort_of(frames: Frames) -> Cohort:
    ids = next(iter(frames.values())).index
    omics = {
        name: Omic(np.ascontiguousarray(frame, np.float32), frame.columns, np.arange(len(ids)))
        for name, frame in frames.items()
    }
    return Cohort(pd.DataFrame({"patient": ids}, ids), omics)


def diluted(
    omic: str, tumours: pd.DataFrame, normal: pd.Series, fraction: np.ndarray | float
) -> pd.DataFrame:
    values = normal.reindex(tumours.columns).to_numpy()
    return pd.DataFrame(mixed(tumours.to_numpy(), values, fraction, omic == "expression"), *tumours.axes)


def _calls(
    model: Model, frames: Frames, test: str, group: object, truth: np.ndarray | None = None
) -> pd.DataFrame:
    table = model.predict(cohort_of(frames)).table[COLUMNS]
    return table.assign(
        test=test, group=group, omics="both" if len(frames) > 1 else next(iter(frames)), truth=truth
    )
