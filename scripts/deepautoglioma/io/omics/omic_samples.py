"""The samples in one omic's files: what each is called, and which to use where a patient has several."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepautoglioma.commands.inputs import TISSUE
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import are_cpgs
from deepautoglioma.io.omics.in_memory import matrix_of
from deepautoglioma.io.omics.matrix import Matrix
from deepautoglioma.io.omics.matrix_layout import MEASURES
from deepautoglioma.io.text.limits import check_matrix_size
from deepautoglioma.io.text.sample_ids import (
    name_from_file,
    normal_kind,
    sample_keys,
    specimen_id,
    tissue_of,
    without_omic,
)
from deepautoglioma.names import column_key, listed
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.option_names import option_label
from deepautoglioma.runtime import progress
from deepautoglioma.source import Source

REPLICATE = "a replicate"
_SUMMARIES = (
    *("total", "grandtotal", "sum", "rowsum", "rowsums", "mean", "rowmean", "rowmeans", "average", "median"),
    *("stdev", "stddev", "standarddeviation", "variance"),
)
_BESIDE_SUMMARIES = ("avg", "sd", "std", "sem", "var", "cv", "min", "max")
"""On their own, these could be patients' initials or names."""


@dataclass
class Column:
    """One sample in one file: its `position` in the `matrix`, its full `name`, and its `sample` id."""

    matrix: Matrix
    position: int
    name: str
    sample: str
    reason: str = ""
    """Why it is not used."""
    change: str = ""
    """What was done to its values."""
    renamed_from: str = ""
    """Its own name, if a sample sheet gave it another."""

    def profile(self) -> np.ndarray:
        """Copy the sample's values, in the order of its matrix's features."""
        return self.matrix.profile(self.position)


Columns = dict[str, list[Column]]
"""For each omic."""


def read_columns(
    omic: str, sources: list[Source], known: Collection[str], tissue: str | None, renames: dict[str, str]
) -> list[Column]:
    """Read every sample in one omic's files.

    Parameters
    ----------
    omic : str
        Which omic the files were given as.
    sources : list of Source
        Matrices, or a file for each sample.
    known : collection of str
        The keys of the clinical table's ids.
    tissue : str or None
        Which TCGA tumours to use; None for any. Normal samples are always kept, under ids of their own.
    renames : dict of str to str
        From the sample sheet.

    Returns
    -------
    list of Column
        With a reason on those of another tissue, empty or repeated.
    """
    matrices: list[Matrix] = []
    for source in progress(sources, f"Reading {omic} files", len(sources)) if len(sources) > 1 else sources:
        matrix = matrix_of(source, known)
        if kind_of(omic).scale is Scale.LOG2 and are_cpgs(matrix.features):
            raise InputError(
                f"{source}: it was given as {omic}, but its features are CpGs such as "
                f"{listed(matrix.features[:2])}. The files are swapped: give it as "
                f"{option_label('methylation')}."
            )
        if matrices and matrix.features.equals(matrices[-1].features):
            matrix.features = matrices[-1].features  # so that a collection's features are named once
        matrices.append(matrix)
        coming = len(sources) - len(matrices)
        check_matrix_size(source, len(matrix.features), sum(len(read.samples) for read in matrices) + coming)
    single_headers = Counter(matrix.samples[0] for matrix in matrices if len(matrix.samples) == 1)
    columns = []
    for matrix in matrices:
        names = matrix.samples if len(matrix.samples) > 1 else [_name(matrix, single_headers, known, renames)]
        for at, own in enumerate(names):
            name = renames.get(own, own)
            columns.append(
                Column(matrix, at, name, specimen_id(name), renamed_from=own if name != own else "")
            )
    _choose(columns, tissue)
    if all(column.reason for column in columns):
        found = tissue_of(columns[0].name)
        can_choose = found != tissue and found in TISSUE.choices
        remedy = f"To use it, set {option_label('tissue')} to {found}" if can_choose else "Check the file"
        raise InputError(
            f"{sources[0]}: no sample can be used. The first, '{columns[0].name}', is left out: "
            f"{columns[0].reason}. {remedy}."
        )
    return columns


def usable_ids(*omics: list[Column]) -> set[str]:
    """The ids of the samples that have a usable column in any omic.

    Parameters
    ----------
    *omics : list of Column
        The columns of each omic.
    """
    return {column.sample for columns in omics for column in columns if not column.reason}


def drop_omic_from_ids(columns: Columns, known: Collection[str]) -> None:
    """Rename 'smith_rna' to 'smith', where that joins it to 'smith_meth' or to a row of the clinical table.

    Parameters
    ----------
    columns : Columns
        Changed in place.
    known : collection of str
        The keys of the clinical table's ids.
    """
    frames = []
    for omic, every in columns.items():
        ids = sorted(usable_ids(every))
        stems = [without_omic(sample) or sample for sample in ids]
        frame = pd.DataFrame({"id": ids, "own": sample_keys(ids), "stem": stems, "key": sample_keys(stems)})
        frames.append(frame.assign(omic=omic).drop_duplicates("key", keep=False))
    names = pd.concat(frames)
    joins = names["key"].isin(known) | (names.groupby("key")["own"].transform("nunique") > 1)
    stem_of = names[joins & ~names["own"].isin(known)].set_index(["omic", "id"])["stem"].to_dict()
    for omic, every in columns.items():
        for column in every:
            column.sample = stem_of.get((omic, column.sample), column.sample)


def _name(matrix: Matrix, headers: Counter[str], known: Collection[str], renames: dict[str, str]) -> str:
    """A file of one sample is named by its header, unless that names a measure or an alignment."""
    header, from_file = matrix.samples[0], name_from_file(matrix.source.name)
    if matrix.source.content is not None:
        return header
    if from_file in renames:
        return from_file
    in_header, in_name = (key in known for key in sample_keys([header, from_file]))
    measure = column_key(header) in MEASURES or not without_omic(header)
    vague = measure or re.search(r"(?i)\.[bs]am$| on (data|collection)", header)
    return from_file if vague or headers[header] > 1 or (in_name and not in_header) else header


def _choose(columns: list[Column], tissue: str | None) -> None:
    candidates = defaultdict(list)
    summarised = any(column_key(column.name) in _SUMMARIES for column in columns)
    summaries = (*_SUMMARIES, *_BESIDE_SUMMARIES) if summarised else ()
    for column in columns:
        if not column.name or column_key(column.name) in summaries:
            column.reason = "not a sample"
        elif (
            tissue and (kind := tissue_of(column.name)) not in (None, tissue) and not normal_kind(column.name)
        ):
            column.reason = f"{kind} tissue, not {tissue}"
        elif column.matrix.is_empty(column.position):
            column.reason = "it has no values"
        else:
            candidates[column.sample].append(column)
    for group in candidates.values():
        first, *others = sorted(group, key=_preference)
        for other in others:
            same = (other.name, other.renamed_from) == (first.name, first.renamed_from)
            if same and not np.array_equal(other.profile(), first.profile(), equal_nan=True):
                files = " and ".join(dict.fromkeys([str(first.matrix.source), str(other.matrix.source)]))
                raise InputError(
                    f"{files}: the sample '{first.name}' appears twice, with different values. "
                    "Remove one, or give them different names."
                )
            kept = first.renamed_from if other.name == first.name else first.name
            other.reason = "an exact repeat" if same else f"{REPLICATE} of {kept or first.name}"


def _preference(column: Column) -> tuple[bool, str, str, str]:
    """Barcodes that state their tissue come first, in order, however they are punctuated."""
    return (
        not tissue_of(column.name),
        re.sub(r"[._ ]", "-", column.name.upper()),
        column.name,
        column.renamed_from,
    )
