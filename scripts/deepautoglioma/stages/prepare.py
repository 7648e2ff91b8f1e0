"""Read the user's tables into a cohort, check it, and start a model."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.io.cohort.assemble import Reading, read_cohort
from deepautoglioma.io.omics.omic_samples import REPLICATE
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.names import capitalised, counted, joined
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.qc import has_profiles
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.batches import describe_batches
from deepautoglioma.stages.quality import check_quality
from deepautoglioma.stages.study import study_of
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.model_file import save_model

SETTINGS = ("min_expression", "max_off", "max_missing", "scaling")


def run(options: Namespace, out: Path) -> Result:
    tables = Tables.of(vars(options))
    reading = read_cohort(tables, training=True)
    cohort, remarks = reading.cohort, reading.remarks
    model = Model.start(options.preset, options.seed)
    step = model.step_from_preset("prepare", **{name: getattr(options, name) for name in SETTINGS})
    quality = check_quality(cohort, remarks, reading.without_outcome)
    state = model.extend(step, cohort)
    save_cohort(cohort, out / "cohort.h5mu")
    save_model(model, out / "model.zip")

    samples = reading.samples.assign(
        flag=reading.samples["sample"].map(quality.flags).where(reading.samples["used"])
    )
    if step.paired_only:
        usable = cohort.samples.index[step.usable(cohort, np.arange(len(cohort)))]
        alone = samples["used"] & ~samples["sample"].isin(usable)
        samples.loc[alone, "used"] = False
        samples.loc[alone, "reason"] += ", and the preset needs every omic"
    features = _features(reading, step)
    result = Result(
        "prepare",
        "The cohort",
        headline=[*remarks.warnings, *model.get("controls").warnings],
        summary=[
            _overview(cohort, step, tables.needs_outcome),
            " ".join(_filter_notes(cohort, step)),
            *(note for note in remarks.notes if note not in remarks.warnings),
        ],
        tables={
            "samples": Table(samples, "Every sample in any of the files, whether it is used, and why."),
            "features": Table(features, "Every feature that was renamed, merged or left out, and why."),
            "sample_counts": Table(_counts(samples), "What became of the samples.", shown=30),
            **_near_identical(samples),
        },
        figures={f"prepare-{at}".removesuffix("-1"): one for at, one in enumerate(quality.pictures, 1)},
        methods=_methods(cohort, step),
        study=study_of(tables, cohort),
    )
    describe_batches(result, model, state)
    return result


def _features(reading: Reading, step: Prepare) -> pd.DataFrame:
    """The readers' changes, with what the model's filters then dropped."""
    parts = []
    for omic in reading.cohort.omics:
        changed, dropped = reading.features[reading.features["omic"] == omic].copy(), step.dropped(omic)
        filtered = changed["used"] & changed["feature"].isin(dropped.index)
        dropped_as_named = dropped.drop(changed.loc[filtered, "feature"])
        changed.loc[filtered, "reason"] += "; " + dropped[changed.loc[filtered, "feature"]].to_numpy()
        changed.loc[filtered, "used"] = False
        names, reasons = dropped_as_named.index, dropped_as_named.to_numpy()
        rest = {"omic": omic, "feature": names, "original": names, "used": False, "reason": reasons}
        parts += [changed, pd.DataFrame(rest)]
    return pd.concat(parts).astype({"used": bool}).sort_values(["omic", "used", "feature"], kind="stable")


def _counts(samples: pd.DataFrame) -> pd.DataFrame:
    kinds = samples.assign(reason=samples["reason"].str.replace(f"^{REPLICATE} of .*", REPLICATE, regex=True))
    counts = kinds.groupby(["used", "reason"]).size().reset_index(name="samples")
    return counts.sort_values(["used", "samples"], ascending=False, kind="stable")


def _near_identical(samples: pd.DataFrame) -> dict[str, Table]:
    if "near_identical_to" not in samples:
        return {}
    found = samples.dropna(subset="near_identical_to").drop_duplicates("patient")
    caption = "Samples that seem to be one tumour. Each row counts as one patient, and stays in one fold."
    return {"near_identical": Table(found[["sample", "near_identical_to"]], caption, shown=20)}


def _overview(cohort: Cohort, step: Prepare, is_scored: bool) -> str:
    """Every count is given for all patients and for the complete ones, since later pages use both."""
    omics, rows = cohort.scored_omics, np.flatnonzero(cohort.complete)
    if step.paired_only:
        omics, rows = list(cohort.omics), step.usable(cohort, np.arange(len(cohort)))
    everyone, complete = (
        own.drop_duplicates("patient") for own in (cohort.samples, cohort.samples.iloc[rows])
    )
    samples = f" ({len(cohort):,} samples)" * (len(everyone) < len(cohort))
    text = f"The cohort has {counted(len(everyone), 'patient')}{samples}"
    if others := len(everyone) - len(complete):
        text += f", of whom {len(complete):,} have {joined(omics)}."
        if step.paired_only:
            text += f" The other {others:,} are left out."
        elif is_scored:
            text += f" The main scores are theirs. The other {others:,} help to train, and are scored apart."
    else:
        text += f" with {joined(omics)}."
    if "label" not in everyone and "time" not in everyone:
        return f"{text} No subtype or survival column was named, so it serves only to discover subtypes."
    if not others:
        return f"{text} Of these, {_outcomes(everyone)}."
    return (
        f"{text} Of all {len(everyone):,}, {_outcomes(everyone)}. Of the {len(complete):,}, "
        f"{_outcomes(complete)}."
    )


def _outcomes(patients: pd.DataFrame) -> str:
    parts = []
    if "label" in patients:
        parts.append(joined(f"{n:,} are {name}" for name, n in patients.groupby("label").size().items()))
    if "time" in patients:
        followed = patients["time"].count()
        known = f"{followed:,} have known survival and " * bool(followed < len(patients))
        parts.append(f"{known}{int(patients['event'].sum()):,} died")
    return "; ".join(parts)


def _filter_notes(cohort: Cohort, step: Prepare) -> list[str]:
    notes = []
    for name, omic in cohort.omics.items():
        reasons = step.dropped(name).value_counts()
        why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        kept = f"{len(omic.features) - reasons.sum():,} of {counted(len(omic.features), 'feature')}"
        measured = f" in {counted(int(omic.present.sum()), 'sample')}" if len(cohort.omics) > 1 else ""
        dropped = f" (dropped: {why})" if why else ""
        notes.append(f"{capitalised(name)}{measured}: {kept} passed the filters{dropped}.")
    return notes


def _methods(cohort: Cohort, step: Prepare) -> str:
    text = (
        f"Constant features, and those missing in more than {step.max_missing:.0%} of samples, were dropped"
    )
    if abundances := [
        kind_of(name).feature + "s" for name in step.omics_ if kind_of(name).scale is Scale.LOG2
    ]:
        low = f"under {step.min_expression:g} (log2) in at least {step.max_off:.0%} of samples"
        text += f", as were {joined(dict.fromkeys(abundances))} {low}"
    if any("lengths" in learnt for learnt in step.omics_.values()):
        text += ". Each sample's trend in gene length, which sets counts apart from TPM, was taken out"
    if ranked := [name for name, learnt in step.omics_.items() if "reference" in learnt]:
        text += f". Each sample's {joined(ranked)} was mapped by rank "
        text += "onto the training samples' reference profile"
    if any(has_profiles(name, omic) for name, omic in cohort.omics.items()):
        text += (
            ". Samples that shared most of the variation left after regressing out their nearest neighbours "
            "were counted as one patient"
        )
    if step.paired_only and len(cohort.omics) > 1:
        text += ". Only patients with every omic were used"
    return f"{text}. Features were given {step.scaling} scaling, and missing values rebuilt from the others."
