"""The samples that a clinical table or a TCGA barcode marks as not being the tumour."""

import pandas as pd

from deepautoglioma.io.clinical.column_values import among, split_choice
from deepautoglioma.io.clinical.reader import NOT_CHOSEN, Clinical
from deepautoglioma.io.clinical.tissue_names import is_normal, is_plainly_normal, is_tissue_column
from deepautoglioma.io.omics.omic_samples import Column
from deepautoglioma.io.tables import Tables
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.io.text.sample_ids import source_site
from deepautoglioma.names import counted, find_column, listed, matching_columns


def chosen_controls(choice: str, clinical: Clinical, where: str, barcoded: bool) -> pd.Series:
    """The kind of each sample that the user chose as a control.

    Parameters
    ----------
    choice : str
        COLUMN=VALUE,VALUE; each value is a kind.
    clinical : Clinical
        The matched table.
    where : str
        Names its file.
    barcoded : bool
        Whether the matrices hold TCGA normals. These are controls already, and have no row in `clinical`.
    """
    name, values = split_choice(choice, clinical.text.columns)
    cells = clinical.text[find_column(clinical.text, name, where)]
    if barcoded and not cells.dropna().map(is_normal).any():
        values = [value for value in values if not is_normal(value)]
    return cells[among(cells, values, f"{where}, column '{cells.name}'")]


def normal_rows(
    options: Tables, clinical: Clinical, measured: set[str], training: bool, remarks: Remarks
) -> pd.Series:
    """The kind of each sample that a column of tissue types plainly marks as normal.

    Parameters
    ----------
    options : Tables
        With `label`, `classes` and `keep`. Normal tissue that the user asks for as a class stays one.
    clinical : Clinical
        The matched table.
    measured : set of str
        The samples that have data.
    training : bool
        If true and every sample is normal tissue, none is marked: there is no tumour to be a control for.
    remarks : Remarks
        Told what was found.
    """
    text = clinical.text[clinical.text.index.isin(measured)]
    kinds = pd.Series(dtype=object)
    for name in filter(is_tissue_column, text.columns):
        cells = text[name].dropna()
        normal = cells[cells.isin([*filter(is_plainly_normal, set(cells))]) & ~cells.index.isin(kinds.index)]
        normal = normal.drop(_wanted_as_class(options, clinical, normal.index))
        # A choice by another column, such as the cancer, holds for normal tissue too.
        if options.keep and not matching_columns([name], split_choice(options.keep, text.columns)[0]):
            unchosen = [sample for sample, reason in clinical.set_aside.items() if NOT_CHOSEN in reason]
            normal = normal.drop(unchosen, errors="ignore")
        if len(normal) and not (training and len(normal) == len(text)):
            remarks.note(
                f"The column '{name}' marks {counted(len(normal), 'sample')} as "
                f"{listed(sorted(set(normal)))}. No subtype or survival is learnt from or scored on these."
            )
            kinds = pd.concat([kinds, normal])
    return kinds


def _wanted_as_class(options: Tables, clinical: Clinical, marked: pd.Index) -> list[str]:
    """The normal samples that stay a class instead of becoming controls.

    They stay if the user chose the classes, if the label is a column of tissue types, or if fewer than two
    classes would be left without them.
    """
    if "label" not in clinical.samples:
        return []
    labels = clinical.samples["label"].drop(clinical.set_aside.index).dropna()
    needed = labels[~labels.index.isin(marked)].nunique() < 2
    if not (options.classes or is_tissue_column(str(options.label)) or needed):
        return []
    return [sample for sample in marked.intersection(labels.index) if is_normal(labels[sample])]


def leave_out_other_studies(normals: list[Column], measured: set[str], used: pd.Index) -> None:
    """Mark the normals of other cancers as unused, if the cohort is a small part of a TCGA matrix.

    Parameters
    ----------
    normals : list of Column
        TCGA's normal samples.
    measured : set of str
        Every tumour in the matrices.
    used : pandas.Index
        The cohort's tumours. A barcode's source site belongs to one study, and so to one organ.
    """
    sites = set(map(source_site, used))
    if sum(source_site(sample) in sites for sample in measured) < len(measured) / 2:
        for column in normals:
            if source_site(column.sample) not in sites:
                column.reason = column.reason or "normal tissue from another study than the tumours"
