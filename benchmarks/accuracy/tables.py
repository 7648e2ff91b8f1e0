"""The cached runs as Markdown tables. Whatever has not been run is said to be missing."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.scores import fold_scores, paired_difference
from deepautoglioma.evaluation.subsets import SUBSET
from deepautoglioma.evaluation.variants import title_of

from benchmarks.accuracy import discovery, explanations, foreign_tables, harder, merged, more_inputs, peer
from benchmarks.accuracy.bench import ALL_GENES, PANEL_TASKS, PRESETS, SURVIVAL, TASKS, Bench, read
from benchmarks.accuracy.blocks import EXTERNAL, REFUSAL
from benchmarks.accuracy.page import markdown_table

NOT_RUN = "not run"
LEAD = "Lead of the default (95% interval)"
Rows = Iterator[list[object]]
"""A table's header, then its rows."""


def markdown(bench: Bench) -> str:
    sections = {
        "Defaults and baselines": _defaults,
        "Harder classes (accuracy)": harder.table,
        "Flexynesis": _peer,
        "Presets": _presets,
        "More omics": more_inputs.omics_table,
        "Clinical features (C-index)": more_inputs.clinical_table,
        "Discovery": discovery.discovery_table,
        "Merged cohorts": merged.table,
        "Pathways, markers and explanations": explanations.table,
        "Calibration and calls": _calibration,
        "Missing and spoilt input (`molecular_class`)": _robustness,
        "External cohorts (microarrays, expression only)": _external,
        "Samples that the model has not learnt": foreign_tables.foreign,
        "Tumour fraction": foreign_tables.tumour_fraction,
        "Undoing dilution, missing features and noise (accuracy)": foreign_tables.denoising,
    }
    lines = [f"Seed {bench.seed}; {bench.folds}-fold cross-validation × {bench.repeats}."]
    for title, section in sections.items():
        header, *rows = section(bench)
        lines += ["", f"### {title}", "", markdown_table(header, rows or [[NOT_RUN]])]
    return "\n".join(lines)


def _defaults(bench: Bench) -> Rows:
    yield ["Task", "Model", "Score (95% interval)", LEAD]
    for task in TASKS:
        if not (folder := bench.folder("defaults", task)).exists():
            yield [_title(task), NOT_RUN]
            continue
        scores, metric = scores_of(read(folder / "metrics.tsv"), "cv"), _metric(task)
        patients = _complete(folder)["sample"].nunique()
        yield [f"{_title(task)}, {patients} patients", "**default**", f"**{_interval(*scores.loc[metric])}**"]
        comparisons = read(folder / "comparisons.tsv")
        for name, rows in comparisons.groupby("metric", sort=False):
            if name != metric:
                yield [f"`{name}`", "**default**", f"**{_interval(*scores.loc[name])}**"]
            for row in rows.itertuples():
                gap = _interval(row.difference, row.difference_low, row.difference_high, "+")
                yield ["", title_of(row.model), _interval(row.value, row.low, row.high), gap]


def _peer(bench: Bench) -> Rows:
    yield ["Task", "Folds", "Flexynesis", "Default", LEAD]
    for task in PANEL_TASKS:
        files = {fold: bench.peer_file(task, fold) for fold in range(1, bench.folds + 1)}
        runs = {fold: json.loads(file.read_text()) for fold, file in files.items() if file.exists()}
        if not runs or not bench.folder("defaults", task).exists():
            yield [_title(task), NOT_RUN]
            continue
        theirs = pd.concat(peer.calls_of(run, task).assign(fold=fold) for fold, run in runs.items())
        yield [_title(task), len(runs), *_against_default(bench, task, theirs)]


def _presets(bench: Bench) -> Rows:
    yield ["Task", "Preset", "Score", "Default", LEAD, "Fewest subtypes named in a fold"]
    for task, preset in PRESETS.items():
        folder, start = bench.folder("presets", task), [_title(task), f"`{preset}`"]
        if (folder / REFUSAL).exists():
            yield [
                *start,
                "none: " + re.findall(r"the \w+ stage left [^.]+", (folder / REFUSAL).read_text())[0],
            ]
            start = ["", f"`{preset}` without its Cox screen"]
        if folder.exists() and bench.folder("defaults", task).exists():
            theirs = _complete(folder)
            yield [
                *start,
                *_against_default(bench, task, theirs),
                theirs.groupby("fold")["subtype"].nunique().min(),
            ]
        else:
            yield [*start, NOT_RUN]


def _complete(folder: Path) -> pd.DataFrame:
    """The held-out predictions of the patients who have every omic."""
    calls = read(folder / "predictions.tsv")
    return calls[~calls["split"].str.endswith(SUBSET)] if "split" in calls else calls


def _against_default(bench: Bench, task: str, theirs: pd.DataFrame) -> list[str]:
    """Their score, ours and the paired difference, on the folds of the first repeat that they have."""
    ours = _complete(bench.folder("defaults", task)).query("repeat == 1")
    ours = ours[ours["fold"].isin(theirs["fold"])].set_index("sample")
    theirs = theirs.set_index("sample")
    ours.index, theirs.index = (
        frame.index.str[: peer.BARCODE_LENGTH].str.upper() for frame in (ours, theirs)
    )
    if ours["fold"].to_dict() != theirs["fold"].to_dict():
        raise SystemExit(f"{task}: the cached runs were not made on the same folds. Empty the cache.")
    call = "risk" if task == SURVIVAL else "subtype"
    ours = ours.assign(draw=0, patient=ours.index)
    theirs = ours.assign(**{call: theirs[call]})
    own, other = (fold_scores(records, _metric(task)) for records in (ours, theirs))
    gap = paired_difference(ours, theirs, _metric(task))
    return [f"{other.mean():.3f}", f"{own.mean():.3f}", _interval(gap.value, gap.low, gap.high, "+")]


def _calibration(bench: Bench) -> Rows:
    yield ["Task", "Calibration error", "Brier", "Brier of class shares", "Called", "Calls right"]
    for task in TASKS:
        if task != SURVIVAL and (folder := bench.folder("defaults", task)).exists():
            own, shares = (
                scores_of(read(folder / "metrics.tsv"), "cv", model)["value"]
                for model in ("pipeline", "majority")
            )
            values = [own["calibration_error"], own["brier"], shares["brier"], own["share_called"]]
            yield [
                _title(task),
                *(f"{value:.3f}" for value in [*values, own.get("accuracy_of_calls", float("nan"))]),
            ]


def _robustness(bench: Bench) -> Rows:
    yield ["Held-out patients given", "Accuracy", "Called"]
    if (folder := bench.folder("robustness", "molecular_class")).exists():
        for given, rows in read(folder / "records.tsv").groupby("given", sort=False):
            yield [
                given,
                f"{(rows['subtype'] == rows['truth']).mean():.3f}",
                f"{(rows['called'] == 'yes').mean():.3f}",
            ]


def _external(bench: Bench) -> Rows:
    yield ["Model", "Cohort", "Samples", "Result", "Recognised", "Called"]
    for task, names in EXTERNAL.items():
        for name in names:
            if not (folder := bench.folder("external", task) / name).exists():
                yield [_title(task), name.title(), NOT_RUN]
                continue
            calls = read(folder / "predictions.tsv")
            if task == SURVIVAL:
                found = "C-index " + _interval(
                    *scores_of(read(folder / "metrics.tsv"), "external").loc["c_index"]
                )
            else:
                found = ", ".join(
                    f"{count} {subtype}" for subtype, count in calls["subtype"].value_counts().items()
                )
            yield [
                _title(task),
                name.title(),
                len(calls),
                found,
                calls["subtype"].count(),
                (calls["called"] == "yes").sum(),
            ]


def _title(task: str) -> str:
    return {SURVIVAL: "survival", ALL_GENES: "`gbm_subtype`, all genes"}.get(task, f"`{task}`")


def _metric(task: str) -> str:
    return "c_index" if task == SURVIVAL else "accuracy"


def _interval(value: float, low: float, high: float, sign: str = "") -> str:
    return f"{value:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"
