"""A cohort from the user's files."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from deepautoglioma.cohort import Cohort, Omic, content_digest
from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.reader import Clinical, ClinicalFiles
from deepautoglioma.io.cohort.batches import with_batches
from deepautoglioma.io.cohort.controls import Controls, choose_controls, read_control_files
from deepautoglioma.io.cohort.marked_controls import chosen_controls, leave_out_other_studies, normal_rows
from deepautoglioma.io.cohort.near_identical import join_near_identical
from deepautoglioma.io.cohort.sample_account import (
    account_of,
    describe_controls,
    describe_samples,
    reasons_unused,
    with_controls,
    with_patients,
)
from deepautoglioma.io.cohort.training_checks import check_outcomes
from deepautoglioma.io.omics.annotation import read_feature_map
from deepautoglioma.io.omics.feature_ids import EXCLUDED, are_cpgs, entrez_ids, platform_id
from deepautoglioma.io.omics.feature_list import read_features
from deepautoglioma.io.omics.omic import merge_columns
from deepautoglioma.io.omics.omic_samples import Column, Columns, drop_omic_from_ids, read_columns, usable_ids
from deepautoglioma.io.omics.sample_sheet import read_sample_sheet
from deepautoglioma.io.omics.scale_checks import check_scale
from deepautoglioma.io.tables import CLINICAL_CHOICES, Tables
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.io.text.sample_ids import (
    normal_kind,
    nothing_in_common,
    respelled,
    sample_id,
    sample_keys,
    tissue_of,
)
from deepautoglioma.names import capitalised, feature_key, listed
from deepautoglioma.omic_kinds import kind_of
from deepautoglioma.option_names import option_label

MOST_VALUES_NAMED = 4
MOST_WITHOUT_OUTCOME = 4
"""Times the cohort's size. More are likely to be other studies' samples, as in a pan-cancer matrix."""
IS_CONTROL = "it is a control"


@dataclass
class Reading:
    """A cohort, with the record of what was done to each sample and feature in reading it."""

    cohort: Cohort
    samples: pd.DataFrame
    """Every sample in any file: `sample`, `used`, `reason`, its column in each omic, outcomes and `note`."""
    features: pd.DataFrame
    """`omic`, `feature`, `original`, `used` and `reason` of each feature renamed, merged or left out."""
    remarks: Remarks
    without_outcome: Cohort | None = None
    """The tumours that were left out only for lack of an outcome. The quality checks use them too."""


def read_cohort(options: Tables, training: bool) -> Reading:
    """Read the omics and the clinical tables, and match their samples.

    Parameters
    ----------
    options : Tables
        The files, and the choice of their columns and samples.
    training : bool
        For training, tumours need any outcome that is named, and normal tissue becomes controls. Otherwise
        every measured sample that was chosen is kept, normal tissue too, but without an outcome.

    Returns
    -------
    Reading
    """
    reader = _Reader(options, training)
    remarks, columns, clinical = reader.remarks, reader.columns, reader.clinical
    marked = reader.marked_as_controls()
    if not training:
        columns = reader.with_normals()
        clinical = clinical and _without_outcomes(clinical, marked.index)
    reasons = reasons_unused(columns, clinical, training and options.needs_outcome)
    if controls := reader.controls(marked, reasons) if training else None:
        reasons[reasons.index.isin(controls.from_matrices)] = IS_CONTROL

    cohort, features = reader.tumours(columns, clinical, reasons)
    reader.warn_of_unused_options(features)
    if controls and len(controls.samples):
        cohort = replace(cohort, controls=reader.control_cohort(controls))
    cohort, near_identical = join_near_identical(cohort, remarks)
    if training and reader.files and options.needs_outcome:
        check_outcomes(cohort, options, reader.files.where)
    if training:
        cohort = with_batches(cohort, columns, options, remarks)
        cohort = replace(cohort, run=content_digest(cohort), selection=_selection(options))
    account = account_of(reasons, columns, clinical)
    account = with_patients(account, cohort, near_identical)
    if controls:
        if cohort.controls:
            controls.samples = cohort.controls.samples
        account = with_controls(account, controls)
        describe_controls(controls, remarks)
    describe_samples(cohort, account, clinical, remarks)
    set_aside = reasons_unused(columns, clinical, training=False) != ""
    lacking = reasons.index[~set_aside & ~reasons.isin(("", IS_CONTROL))]
    others = reader.omics_only(lacking) if len(lacking) <= MOST_WITHOUT_OUTCOME * len(cohort) else None
    return Reading(cohort, account, features, remarks, others)


class _Reader:
    """The user's files, opened and matched. TCGA's normal samples are kept apart from the other columns."""

    def __init__(self, options: Tables, training: bool) -> None:
        self.options, self.training, self.remarks = options, training, Remarks()
        if not (sources := options.omics):
            raise InputError(
                f"There is nothing to read. Give {option_label('expression')}, {option_label('methylation')} "
                "or another omic."
            )
        if not training and (options.control_omics or options.control_table or options.controls):
            raise InputError("Controls are for training. Leave them out when reading new samples.")
        self.files = files = _clinical_files(options, self.remarks)
        self.symbols = read_feature_map(options.feature_map) if options.feature_map else {}
        self.excluded = (
            set(feature_key(read_features(options.exclude_features))) if options.exclude_features else set()
        )
        self.renames = read_sample_sheet(options.sample_sheet) if options.sample_sheet else {}
        self.where = {
            omic: f"{first} and the other files" if others else str(first)
            for omic, (first, *others) in sources.items()
        }
        known = files.known_keys() if files else set()
        read: Columns = {}
        for omic in sources:
            # With no clinical table, the ids read so far tell a matrix's samples from its features.
            ids = known or set(sample_keys(usable_ids(*read.values())))
            read[omic] = read_columns(omic, sources[omic], ids, options.tissue, self.renames)
        self.normals = {omic: [c for c in every if normal_kind(c.sample)] for omic, every in read.items()}
        self.columns = {omic: [c for c in every if not normal_kind(c.sample)] for omic, every in read.items()}
        drop_omic_from_ids(self.columns, known)
        self.clinical = files.match(usable_ids(*self.columns.values())) if files else None
        _match_ids(self.columns, self.clinical, self.where, files.where if files else "", training)

    def with_normals(self) -> Columns:
        return {omic: every + self.normals[omic] for omic, every in self.columns.items()}

    def marked_as_controls(self) -> pd.Series:
        """The kind of each measured sample that the clinical table marks as not being the tumour."""
        if not (self.clinical and self.files):
            return pd.Series(dtype=object)
        measured, chosen = usable_ids(*self.columns.values()), pd.Series(dtype=object)
        if self.training and self.options.controls:
            barcoded = any(self.normals.values())
            chosen = chosen_controls(self.options.controls, self.clinical, self.files.where, barcoded)
            if len(chosen) and measured.isdisjoint(chosen.index):
                raise InputError(
                    f"{self.files.where}: the matrices hold none of the controls, such as "
                    f"{listed(chosen.index[:2])}. Check their ids, or give their values as files of controls."
                )
        found_normal = normal_rows(
            self.options, self.clinical, measured - set(chosen.index), self.training, self.remarks
        )
        return pd.concat([chosen, found_normal])

    def controls(self, marked: pd.Series, reasons: pd.Series) -> Controls:
        normals = [column for every in self.normals.values() for column in every]
        leave_out_other_studies(normals, usable_ids(*self.columns.values()), reasons.index[reasons == ""])
        given = read_control_files(self.options, list(self.columns), self.renames)
        for omic, every in given.items():
            check_scale(omic, [column for column in every if not column.reason], False, self.remarks)
        controls = choose_controls(
            self.options, given, self.with_normals(), marked, self.clinical, self.remarks
        )
        for omic, every in self.normals.items():
            controls.columns[omic] += [column for column in every if column.reason]
        return controls

    def tumours(
        self, columns: Columns, clinical: Clinical | None, reasons: pd.Series
    ) -> tuple[Cohort, pd.DataFrame]:
        """The cohort of the samples whose reason is '', and a table of what became of the features."""
        ids = reasons.index[reasons == ""]
        omics, changes = {}, []
        for omic, every in columns.items():
            if not (used := _in_order(every, ids)):
                first = min(usable_ids(every))
                raise InputError(
                    f"{self.where[omic]}: none of its samples can be used. For example, '{first}': "
                    f"{reasons[first]}. Check the clinical table's ids and columns, and "
                    f"{option_label('keep')}."
                )
            for note in (note for column in used for note in column.matrix.notes):
                self.remarks.note(f"{self.where[omic]}: {note}")
            check_scale(omic, used, self.training, self.remarks)
            omics[omic], changed = self._omic(omic, used, ids, self.remarks)
            if self.training:  # a model may know such ids: `predict` says if it does not
                _warn_of_ids(omic, omics[omic].features, self.remarks)
            changes.append(changed.assign(omic=omic))
        samples = clinical.samples.reindex(ids) if clinical else pd.DataFrame({"patient": None}, ids)
        samples["patient"] = samples["patient"].where(samples["patient"].notna(), ids.map(sample_id))
        text = clinical.text.reindex(ids) if clinical else pd.DataFrame(index=ids)
        features = pd.concat(changes, ignore_index=True)[["omic", "feature", "original", "used", "reason"]]
        return Cohort(samples, omics, text), features.astype({"used": bool})

    def control_cohort(self, controls: Controls) -> Cohort:
        """The controls as a cohort. Each omic has the features of all its files; NaN where one lacks any."""
        ids, remarks = controls.samples.index, Remarks()
        omics = {
            omic: self._omic(omic, used, ids, remarks)[0]
            for omic, every in controls.columns.items()
            if (used := _in_order(every, ids))
        }
        return Cohort(controls.samples, omics, pd.DataFrame(index=ids))

    def omics_only(self, ids: pd.Index) -> Cohort | None:
        """Further tumours, without clinical data. None if one is unreadable, which must not stop a run."""
        own = {omic: list(map(replace, _in_order(every, ids))) for omic, every in self.columns.items()}
        try:
            omics = {omic: self._omic(omic, used, ids, Remarks())[0] for omic, used in own.items() if used}
        except InputError:
            return None
        return Cohort(pd.DataFrame(index=ids), omics) if omics else None

    def warn_of_unused_options(self, features: pd.DataFrame) -> None:
        """Warn of options that had nothing to act on. Workflows pass them along, so they are not refused."""
        options, ignored = self.options, {}
        every = [column for own in self.with_normals().values() for column in own]
        matrices = {id(column.matrix): column.matrix for column in every}.values()
        if not options.time:
            ignored["time_unit"] = ignored["event_value"] = "no survival columns were named"
        if options.tissue != "primary" and not any(tissue_of(column.name) for column in every):
            ignored["tissue"] = (
                f"no sample has a TCGA barcode that states its tissue. Choose with {option_label('keep')}"
            )
        if all(are_cpgs(matrix.features) for matrix in matrices):
            ignored["feature_map"] = (
                f"CpGs keep their ids. To link them to genes, train with it as {option_label('annotation')}"
            )
        elif not any(kind_of(omic).standard_names for omic in self.columns):
            ignored["feature_map"] = "only genes are renamed"
        if not any((column.renamed_from or column.name) in self.renames for column in every):
            ignored["sample_sheet"] = "it names none of their files or columns"
        if not features["reason"].eq(EXCLUDED).any():
            ignored["exclude_features"] = "it names none of their features"
        for name, why in ignored.items():
            if getattr(options, name):
                self.remarks.note(f"{option_label(name)} had no effect on the tumours: {why}.", serious=True)

    def _omic(
        self, omic: str, used: list[Column], ids: pd.Index, remarks: Remarks
    ) -> tuple[Omic, pd.DataFrame]:
        merged = merge_columns(omic, used, self.symbols, self.excluded, remarks, self.options.cpgs)
        merged.values.flags.writeable = False
        rows = pd.Index([column.sample for column in used]).get_indexer(ids)
        return Omic(merged.values, merged.features, rows, entrez_ids(merged.changes)), merged.changes


def _warn_of_ids(omic: str, features: pd.Index, remarks: Remarks) -> None:
    if kind_of(omic).feature == "gene" and (example := platform_id(features)):
        remarks.note(
            f"{capitalised(omic)} features are ids such as '{example}', not gene symbols. Give "
            f"{option_label('feature_map')} to link them to CpGs, gene sets and other platforms.",
            serious=True,
        )


def _in_order(columns: list[Column], ids: pd.Index) -> list[Column]:
    return sorted((c for c in columns if not c.reason and c.sample in ids), key=lambda c: c.sample)


def _without_outcomes(clinical: Clinical, normal: pd.Index) -> Clinical:
    """Normal tissue is not scored under the subtype or the survival of its patient."""
    samples = clinical.samples.copy()
    samples.loc[normal, samples.columns.drop("patient")] = float("nan")
    return replace(clinical, samples=samples)


def _clinical_files(options: Tables, remarks: Remarks) -> ClinicalFiles | None:
    if not (options.clinical or options.survival_table):
        if any(getattr(options, name) for name in CLINICAL_CHOICES):
            raise InputError(
                "The clinical table is missing, yet columns of it are named. Give it as "
                f"{option_label('clinical')}, or name none."
            )
        return None
    return ClinicalFiles(options, remarks)


def _match_ids(
    columns: Columns, clinical: Clinical | None, where: dict[str, str], table: str, training: bool
) -> None:
    """Give each sample one spelling, the clinical table's if it has one, and check that files share ids."""
    described = set(clinical.samples.index) if clinical else set()
    known, sides = set(described), {}
    for omic, every in columns.items():
        for column, sample in zip(every, respelled([column.sample for column in every], known), strict=True):
            column.sample = sample
        sides[omic] = usable_ids(every)
        known |= sides[omic]
    pairs = [(where[omic], ids, table, described) for omic, ids in sides.items()] if clinical else []
    if not training and (any(ids & described for ids in sides.values()) or not any(sides.values())):
        pairs = []
    if training and len(sides) > 1 and len(set().union(*sides.values())) == sum(map(len, sides.values())):
        one, other, *_ = sides
        pairs.append((where[one], sides[one], where[other], sides[other]))
    for first, ours, second, theirs in pairs:
        if ours.isdisjoint(theirs):
            raise nothing_in_common(first, ours, second, theirs)


def _selection(options: Tables) -> dict[str, Any]:
    filters = [] if options.tissue == "primary" else [f"{options.tissue} tumours"]
    if options.classes:
        filters.append(f"{options.label}={','.join(options.classes)}")
    if options.keep:
        column, _, values = options.keep.partition("=")
        # A longer list may be of patients' ids, which a model must not hold.
        filters.append(
            options.keep if values.count(",") < MOST_VALUES_NAMED else f"a list of values of {column}"
        )
    end_point = options.time and f"{options.time} and {options.event}"
    described = {"label": options.label, "end_point": end_point, "filters": filters}
    return {name: value for name, value in described.items() if value}
