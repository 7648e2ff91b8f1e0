"""A training cohort's controls, wherever they come from: which columns, of what kind, and whose."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.reader import Clinical
from deepautoglioma.io.clinical.tissue_names import is_normal, kind_from_file
from deepautoglioma.io.cohort.control_table import read_control_table
from deepautoglioma.io.omics.omic_samples import Column, Columns, read_columns, usable_ids
from deepautoglioma.io.tables import Tables
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.io.text.sample_ids import BARCODE, normal_kind, respelled, sample_id
from deepautoglioma.names import listed, plain
from deepautoglioma.option_names import option_label


@dataclass
class Controls:
    """The controls, before their values are gathered."""

    samples: pd.DataFrame
    """As `Cohort.controls` has them: `patient`, `kind` and `normal`."""
    columns: Columns
    """With a reason on those that are passed over."""
    from_matrices: set[str]
    """The samples of the tumours' matrices that are controls, and so never tumours."""


def read_control_files(options: Tables, omics: list[str], renames: dict[str, str]) -> Columns:
    """The samples in the files of controls.

    Parameters
    ----------
    options : Tables
        With `control_omics`.
    omics : list of str
        The cohort's. Controls of another omic could not be used.
    renames : dict of str to str
        From the sample sheet.
    """
    columns: Columns = {}
    for omic, sources in options.control_omics.items():
        if omic not in omics:
            raise InputError(
                f"{sources[0]}: these controls have {omic}, but the tumours do not. "
                f"Give the tumours' {omic} too, or leave this file out."
            )
        known = usable_ids(*columns.values())
        columns[omic] = read_columns(omic, sources, (), None, renames)
        spellings = respelled([column.sample for column in columns[omic]], known)
        for column, sample in zip(columns[omic], spellings, strict=True):
            column.sample = sample
    return columns


def choose_controls(
    options: Tables,
    given: Columns,
    matrices: Columns,
    marked: pd.Series,
    clinical: Clinical | None,
    remarks: Remarks,
) -> Controls:
    """Pool the controls, and name the kind and the patient of each.

    Parameters
    ----------
    options : Tables
        With `control_table`. A kind in it goes before a clinical column's, a barcode's and a file name's.
    given : Columns
        From the files of controls.
    matrices : Columns
        From the tumours' files, with TCGA's normals.
    marked : pandas.Series
        The kind of each sample that the clinical table marks as a control.
    clinical : Clinical or None
        Knows the patients.
    remarks : Remarks
        Told of controls that the table lacks.
    """
    in_files, in_matrices = usable_ids(*given.values()), usable_ids(*matrices.values())
    table = pd.DataFrame(columns=["kind", "patient"], dtype=object)
    if options.control_table:
        table = read_control_table(options.control_table, in_files | in_matrices)
        if unlisted := sorted(in_files - set(table.index)):
            remarks.note(f"{options.control_table} lacks {listed(unlisted)}, whose files name their kind.")
    kinds = {**{sample: kind for sample in in_matrices if (kind := normal_kind(sample))}, **marked}
    # An id in both a tumour file and a control file means two tissues of one patient, unless they are equal.
    from_matrices = in_matrices & ({*kinds, *_given_twice(given, matrices)} | (set(table.index) - in_files))
    kinds = _kinds_of_files(given, {*kinds, *table.index}) | kinds | table["kind"].to_dict()

    columns = {}
    for omic, every in matrices.items():
        own = given.get(omic, [])
        wanted = from_matrices - usable_ids(own)
        columns[omic] = own + [replace(c) for c in every if not c.reason and c.sample in wanted]
    ids = pd.Index(sorted(in_files | from_matrices), name="sample", dtype=object)
    return Controls(_control_samples(ids, kinds, table, clinical), columns, from_matrices)


def _control_samples(
    ids: pd.Index, kinds: dict[str, str], table: pd.DataFrame, clinical: Clinical | None
) -> pd.DataFrame:
    """Each control's patient (from the control table, else the clinical table, else its id) and kind."""
    stated = table["patient"].dropna().map(sample_id).to_dict()
    described = clinical.samples["patient"].to_dict() if clinical else {}
    patients = [stated.get(sample, described.get(sample_id(sample), sample_id(sample))) for sample in ids]
    spellings: dict[str, str] = {}
    unified = [spellings.setdefault(plain(kinds[sample]), kinds[sample]) for sample in ids]
    samples = pd.DataFrame({"patient": patients, "kind": unified}, ids)
    return samples.assign(normal=samples["kind"].map(is_normal).astype(bool))


def _kinds_of_files(given: Columns, settled: set[str]) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for column in (column for every in given.values() for column in every):
        if column.reason or column.sample in settled:
            continue
        kind = normal_kind(column.sample) or kind_from_file(column.matrix.source.name)
        if is_normal(first := kinds.setdefault(column.sample, kind)) != is_normal(kind):
            raise InputError(
                f"{column.matrix.source}: by the files' names, '{column.name}' is both '{first}' and "
                f"'{kind}'. Give different samples different ids, or give a table as "
                f"{option_label('control_table')}."
            )
    return kinds


def _given_twice(given: Columns, matrices: Columns) -> set[str]:
    twice = set()
    for omic, controls in given.items():
        tumours = {column.sample: column for column in matrices[omic] if not column.reason}
        twice |= {c.sample for c in controls if c.sample in tumours and _same_specimen(c, tumours[c.sample])}
    return twice


def _same_specimen(first: Column, second: Column) -> bool:
    if all((barcode := BARCODE.match(column.name)) and barcode[3] for column in (first, second)):
        return first.name[:15] == second.name[:15]
    ours, theirs = (pd.Series(c.profile(), c.matrix.features.to_numpy()).dropna() for c in (first, second))
    ours, theirs = ours[~ours.index.duplicated()].align(theirs[~theirs.index.duplicated()], join="inner")
    return len(ours) > 0 and np.allclose(ours, theirs, rtol=1e-3, atol=1e-3)
