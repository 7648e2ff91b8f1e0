"""A DataFrame or an AnnData as a `Matrix`, without writing its numbers out as text."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy.sparse import issparse

from deepautoglioma.errors import InputError
from deepautoglioma.io.containers import as_anndata, backed_rows
from deepautoglioma.io.omics.feature_ids import TRANSCRIPT, share
from deepautoglioma.io.omics.matrix import Matrix, read_matrix
from deepautoglioma.io.omics.matrix_layout import find_layout
from deepautoglioma.io.omics.matrix_rows import betas_of
from deepautoglioma.io.omics.orientation import samples_are_rows
from deepautoglioma.io.omics.tiles import tiled
from deepautoglioma.io.text.limits import MAX_SAMPLES, check_matrix_size
from deepautoglioma.io.text.sheet import HEAD_ROWS, open_sheet
from deepautoglioma.names import column_key, listed
from deepautoglioma.omic_kinds import KINDS, OTHER
from deepautoglioma.source import Source

_FEATURE_TITLE = re.compile(
    "|".join(["probe|symbol|ref$", *(kind.feature.lower() for kind in (*KINDS, OTHER))])
)


def matrix_of(source: Source, known: Collection[str] = ()) -> Matrix:
    """Read a matrix from a file or from memory.

    Parameters
    ----------
    source : Source
        An AnnData has a row for each sample. So has a DataFrame, unless its names say otherwise.
    known : collection of str, default ()
        The `sample_keys` of the clinical table's ids, which help to tell samples from features.
    """
    frame = source.content
    if isinstance(frame, AnnData):
        return _from_anndata(source, frame)
    frame = frame.to_frame() if isinstance(frame, pd.Series) else frame
    if not isinstance(frame, pd.DataFrame) or not all(map(pd.api.types.is_numeric_dtype, set(frame.dtypes))):
        return read_matrix(source, known)
    if isinstance(frame.index, pd.RangeIndex) or frame.empty:
        raise InputError(
            f"{source}: its rows have no names. Put the samples' ids, or the features' names, in its index."
        )
    rows, columns = map(_names, frame.axes)
    titled_as_features = _FEATURE_TITLE.search(column_key(str(frame.index.name)))
    if samples_are_rows(
        rows, columns, "", known, usually=len(rows) <= MAX_SAMPLES and not titled_as_features
    ):
        return _from_anndata(source, as_anndata(frame, source))
    check_matrix_size(source, *frame.shape)
    head = frame.head(HEAD_ROWS).rename_axis(None).astype(float).map("{:.6f}".format)
    with open_sheet(replace(source, content=head)) as sheet:
        layout = find_layout(sheet, known)
    values = frame.iloc[:, [at - 1 for at in layout.values]].to_numpy(np.float32, na_value=np.nan).T
    values = betas_of(values, *layout.signals) if layout.signals else values
    return Matrix(source, layout.titles, rows, [values], False, layout.notes, layout.transcripts)


def _from_anndata(source: Source, data: AnnData) -> Matrix:
    check_matrix_size(source, *data.shape)
    if 0 in data.shape or not (blocks := _blocks(source, data)):
        raise InputError(f"{source}: it has no values in X. Put the matrix to use there.")
    notes = [f"Its X was read, and not its layers {listed(data.layers)}."] if data.layers else []
    samples, features = _names(data.obs_names).to_list(), _names(data.var_names)
    return Matrix(source, samples, features, blocks, True, notes, share(features, TRANSCRIPT) > 0.5)


def _blocks(source: Source, data: AnnData) -> list[np.ndarray]:
    """A block has the file's columns first, and here those are the features."""
    if data.isbacked:
        return tiled((rows.T for rows in backed_rows(data, source)), samples_in_rows=True)
    if (values := data.X) is None:
        return []
    return [(values.astype(np.float32).toarray() if issparse(values) else np.asarray(values, np.float32)).T]


def _names(index: pd.Index) -> pl.Series:
    """As a file's cells are: text on one line, trimmed, and '' if missing."""
    names = pl.Series([str(name) for name in index], dtype=pl.String)
    return names.str.replace_all(r"[\t\r\n]", " ").str.strip_chars().replace(["nan", "None", "<NA>"], "")
