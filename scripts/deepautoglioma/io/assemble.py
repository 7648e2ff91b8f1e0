"""A cohort from the user's files, with an account of every sample and feature."""

import re
from argparse import Namespace
from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepautoglioma.cohort import OMICS, Cohort, Omic
from deepautoglioma.errors import InputError
from deepautoglioma.io.annotation import read_feature_map
from deepautoglioma.io.clinical import Clinical, ClinicalFiles
from deepautoglioma.io.feature_list import read_features
from deepautoglioma.io.omic import check_scale, gather
from deepautoglioma.io.omic_samples import Column, read_columns
from deepautoglioma.io.remarks import Remarks
from deepautoglioma.io.sample_ids import nothing_in_common, respelled
from deepautoglioma.io.sample_sheet import read_sample_sheet
from deepautoglioma.io.training_checks import check_outcomes, require_outcome
from deepautoglioma.names import column_key, counted, feature_key, listed

_TISSUE_COLUMN = re.compile(r".*(sample|tissue|prs|specimen|tumou?r)(type|status)|recurrence|tissue|type")
_CLINICAL_CHOICES = ("label", "classes", "time", "event", "keep", "patient")
_OTHER_TISSUE = r"(?i)normal|non-?tumou?r|recurrent|metasta"


@dataclass
class Reading:
    cohort: Cohort
    samples: pd.DataFrame
    """Every sample in any file: `sample`, `used`, `reason`, its column in each omic, outcomes and `note`."""
    features: pd.DataFrame
    """`omic`, `feature`, `original`, `used` and `reason` of each feature renamed, merged or left out."""
    notes: list[str]
    warnings: list[str]
    """The notes that a reader must not miss."""


def read_cohort(options: Namespace, training: bool) -> Reading:
    """For training, samples need an outcome. Otherwise every measured sample that was chosen is kept."""
    remarks = Remarks()
    sources = {omic: files for omic in OMICS if (files := getattr(options, omic))}
    if not sources:
        raise InputError(
            "There is nothing to read. Give an expression matrix, a methylation matrix, or both."
        )
    files = _clinical_files(options, training, remarks)
    symbols = read_feature_map(options.feature_map) if options.feature_map else {}
    excluded = (
        set(feature_key(read_features(options.exclude_features))) if options.exclude_features else set()
    )
    renames = read_sample_sheet(options.sample_sheet) if options.sample_sheet else {}
    known = files.known_keys() if files else set()
    columns = {omic: read_columns(omic, sources[omic], known, options.tissue, renames) for omic in sources}
    where = {
        omic: str(given[0]) + " and the other files" * (len(given) > 1) for omic, given in sources.items()
    }
    clinical = files.match(set().union(*map(_ids, columns.values()))) if files else None
    _match_ids(columns, clinical, where, files.where if files else "", training)

    reasons = _reasons(columns, clinical, training)
    ids = reasons.index[reasons == ""]
    omics, changes = {}, []
    for omic, every in columns.items():
        used = sorted((c for c in every if not c.reason and c.sample in ids), key=lambda c: c.sample)
        if not used:
            first = min(_ids(every))
            raise InputError(
                f"{where[omic]}: none of its samples can be used. For example, '{first}': {reasons[first]}. "
                "Check the clinical columns and the choice of samples and classes."
            )
        for column in used:
            for note in column.matrix.notes:
                remarks.note(f"{where[omic]}: {note}")
        check_scale(omic, used, training, remarks)
        gathered = gather(omic, used, symbols, excluded, remarks)
        rows = pd.Index([column.sample for column in used]).get_indexer(ids)
        gathered.values.flags.writeable = False
        omics[omic] = Omic(gathered.values, gathered.features, rows)
        changes.append(gathered.changes.assign(omic=omic))

    samples = clinical.samples.reindex(ids) if clinical else pd.DataFrame({"patient": ids}, ids)
    samples["patient"] = samples["patient"].fillna(ids.to_series())
    cohort = Cohort(samples, omics, clinical.text.reindex(ids) if clinical else pd.DataFrame(index=ids))
    if training and files:
        check_outcomes(cohort, options, files.where)
    account = _account(reasons, columns, clinical)
    _describe(cohort, account, clinical, remarks)
    features = pd.concat(changes, ignore_index=True)[["omic", "feature", "original", "used", "reason"]]
    return Reading(cohort, account, features.astype({"used": bool}), remarks.notes, remarks.warnings)


def _clinical_files(options: Namespace, training: bool, remarks: Remarks) -> ClinicalFiles | None:
    if not (options.clinical or options.survival_table):
        if training or any(getattr(options, name) for name in _CLINICAL_CHOICES):
            raise InputError(
                "The clinical table is missing. Give the table with each patient's subtype or survival."
            )
        return None
    files = ClinicalFiles(options, remarks)
    if training:
        require_outcome(options, files.columns, files.where)
    return files


def _ids(columns: list[Column]) -> set[str]:
    return {column.sample for column in columns if not column.reason}


def _match_ids(
    columns: dict[str, list[Column]],
    clinical: Clinical | None,
    where: dict[str, str],
    table: str,
    training: bool,
) -> None:
    """Give each sample one spelling, the clinical table's if it has one, and check that the files meet."""
    described = set(clinical.samples.index) if clinical else set()
    known, sides = set(described), {}
    for omic, every in columns.items():
        for column, sample in zip(every, respelled([column.sample for column in every], known), strict=True):
            column.sample = sample
        sides[omic] = _ids(every)
        known |= sides[omic]
    pairs = [(where[omic], ids, table, described) for omic, ids in sides.items()] if clinical else []
    if not training and any(ids & described for ids in sides.values()):
        pairs = []
    if training and len(sides) == 2:
        pairs.append((where["expression"], sides["expression"], where["methylation"], sides["methylation"]))
    for first, ours, second, theirs in pairs:
        if ours.isdisjoint(theirs):
            raise nothing_in_common(first, ours, second, theirs)


def _reasons(columns: dict[str, list[Column]], clinical: Clinical | None, training: bool) -> pd.Series:
    """For every sample, in order, why it is not used; '' if it is. Later reasons override earlier ones."""
    measured = set().union(*map(_ids, columns.values()))
    described = set(clinical.samples.index) if clinical else set()
    ids = pd.Index(sorted(measured | described), name="sample", dtype=object)
    reasons = pd.Series("", ids, object)
    if clinical and training:
        samples = clinical.samples.reindex(ids)
        if "label" in samples:
            reasons[samples["label"].isna()] = "no label"
        else:
            reasons[samples["time"].isna()] = "no survival data"
            reasons.update("no usable survival: " + clinical.flaws)
    if clinical:
        if training or clinical.is_subset:
            reasons[~ids.isin(described)] = "not in the clinical table"
        reasons.update(clinical.set_aside)
    reasons[~ids.isin(measured)] = f"no {' or '.join(columns)} data"
    return reasons


def _account(reasons: pd.Series, columns: dict[str, list[Column]], clinical: Clinical | None) -> pd.DataFrame:
    """A row for each sample, and one for each column that was passed over."""
    account = pd.DataFrame({"used": reasons == "", "reason": reasons})
    notes: dict[str, list[str]] = {sample: [] for sample in account.index}
    passed_over = []
    for omic, every in columns.items():
        account[omic] = pd.Series({c.sample: c.name for c in every if not c.reason}, dtype=object)
        passed_over += [
            {"sample": c.name, "used": False, "reason": c.reason, omic: c.name} for c in every if c.reason
        ]
        for column in every:
            if column.change:
                notes[column.sample].append(f"{omic}: {column.change}")
    alone = account["used"] & account[list(columns)].isna().any(axis=1)
    account.loc[account["used"], "reason"] = "has " + " and ".join(columns)
    for omic in columns:
        account.loc[alone & account[omic].notna(), "reason"] = f"has {omic} only"
    if clinical:
        account = account.join(clinical.samples)
        for sample, flaw in clinical.flaws.items():
            notes[sample].append(f"survival set to unknown: {flaw}")
    account["note"] = ["; ".join(notes[sample]) for sample in account.index]
    extra = [pd.DataFrame(passed_over)] if passed_over else []
    return pd.concat([account.reset_index(), *extra]).sort_values(["sample", "reason"], ignore_index=True)


def _describe(cohort: Cohort, account: pd.DataFrame, clinical: Clinical | None, remarks: Remarks) -> None:
    unused = account[~account["used"]]
    kinds = unused["reason"].str.replace(r"^a replicate of .*", "a replicate of another aliquot", regex=True)
    for reason, rows in unused.groupby(kinds):
        remarks.note(
            f"Not used, {reason}: {counted(len(rows), 'sample')}, such as {listed(rows['sample'][:2])}."
        )
    if not clinical:
        return
    flaws = clinical.flaws[clinical.flaws.index.isin(cohort.samples.index)]
    for flaw, rows in flaws.groupby(flaws):
        remarks.note(
            f"Survival was set to unknown for {flaw} in {counted(len(rows), 'sample')}: {listed(rows.index)}."
        )
    if shared := int(cohort.samples["patient"].duplicated(keep=False).sum()):
        remarks.note(f"{shared:,} samples share a patient with another, and are never split between folds.")
    for name, cells in cohort.clinical.items():
        if _TISSUE_COLUMN.fullmatch(column_key(name)) and cells.nunique() > 1:
            other = cells.dropna()[cells.dropna().str.contains(_OTHER_TISSUE)]
            if 0 < len(other) < np.sum(cells.notna()):
                remarks.note(
                    f"The cohort includes {counted(len(other), 'sample')} that the column '{name}' marks as "
                    f"{listed(sorted(set(other)))}. To leave them out, choose samples by {name}=VALUE.",
                    serious=True,
                )
