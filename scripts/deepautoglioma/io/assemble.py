"""A cohort from the user's files."""

from argparse import Namespace
from dataclasses import dataclass, replace

import pandas as pd

from deepautoglioma.cohort import OMICS, Cohort, Omic, content_digest
from deepautoglioma.errors import InputError
from deepautoglioma.io.annotation import read_feature_map
from deepautoglioma.io.clinical import Clinical, ClinicalFiles
from deepautoglioma.io.feature_list import read_features
from deepautoglioma.io.omic import check_scale, gather
from deepautoglioma.io.omic_samples import Column, read_columns, usable_ids
from deepautoglioma.io.remarks import Remarks
from deepautoglioma.io.sample_account import account_of, describe_samples, reasons_unused
from deepautoglioma.io.sample_ids import nothing_in_common, respelled
from deepautoglioma.io.sample_sheet import read_sample_sheet
from deepautoglioma.io.training_checks import check_outcomes, require_outcome
from deepautoglioma.names import feature_key

_CLINICAL_CHOICES = ("label", "classes", "time", "event", "keep", "patient")


@dataclass
class Reading:
    cohort: Cohort
    samples: pd.DataFrame
    """Every sample in any file: `sample`, `used`, `reason`, its column in each omic, outcomes and `note`."""
    features: pd.DataFrame
    """`omic`, `feature`, `original`, `used` and `reason` of each feature renamed, merged or left out."""
    remarks: Remarks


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
        omic: f"{first} and the other files" if others else str(first)
        for omic, (first, *others) in sources.items()
    }
    clinical = files.match(set().union(*map(usable_ids, columns.values()))) if files else None
    _match_ids(columns, clinical, where, files.where if files else "", training)

    reasons = reasons_unused(columns, clinical, training)
    ids = reasons.index[reasons == ""]
    omics, changes = {}, []
    for omic, every in columns.items():
        used = sorted((c for c in every if not c.reason and c.sample in ids), key=lambda c: c.sample)
        if not used:
            first = min(usable_ids(every))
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
    if training:
        cohort = replace(cohort, run=content_digest(cohort))
    account = account_of(reasons, columns, clinical)
    describe_samples(cohort, account, clinical, remarks)
    features = pd.concat(changes, ignore_index=True)[["omic", "feature", "original", "used", "reason"]]
    return Reading(cohort, account, features.astype({"used": bool}), remarks)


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
        sides[omic] = usable_ids(every)
        known |= sides[omic]
    pairs = [(where[omic], ids, table, described) for omic, ids in sides.items()] if clinical else []
    if not training and any(ids & described for ids in sides.values()):
        pairs = []
    if training and len(sides) == 2:
        pairs.append((where["expression"], sides["expression"], where["methylation"], sides["methylation"]))
    for first, ours, second, theirs in pairs:
        if ours.isdisjoint(theirs):
            raise nothing_in_common(first, ours, second, theirs)
