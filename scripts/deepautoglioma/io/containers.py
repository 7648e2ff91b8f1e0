"""Taking AnnData and MuData apart, from files or from memory, into a matrix for each omic and a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

import anndata
import h5py
import mudata
import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy.sparse import issparse

from deepautoglioma.errors import InputError
from deepautoglioma.names import column_key, suggested
from deepautoglioma.omic_kinds import OTHER, kind_of
from deepautoglioma.source import Source

VALUES_PER_READ = 1_000_000


def opened(source: Source) -> Source:
    """Open an .h5ad or .h5mu file as the source's content, in backed mode. Any other is returned as it is.

    Parameters
    ----------
    source : Source
        The file's content decides, and not its name.
    """
    if source.content is not None or not h5py.is_hdf5(source.path):
        return source
    with _reading(source):
        with h5py.File(source.path, "r", locking=False) as file:
            check_self_contained(file, source)
            read = mudata.read_h5mu if "mod" in file else anndata.read_h5ad
            backed = "r" if "mod" in file or "X" in file else None
        # The libraries warn of repeated names, which the readers deal with, and of old formats.
        with mudata.set_options(pull_on_update=False), warnings.catch_warnings(action="ignore"):
            data = read(source.path, backed=backed)
        data.file.close()  # it opens again when its values are read
        return replace(source, content=data)


def backed_rows(data: AnnData, source: Source) -> Iterator[np.ndarray]:
    """Read an X that is still in its file, a few samples at a time. Nothing is yielded if there is no X.

    Parameters
    ----------
    data : AnnData
        In backed mode.
    source : Source
        Names it in messages.

    Yields
    ------
    numpy.ndarray of shape (some samples, features)
    """
    with _reading(source), closing(data.file):
        values, step = data.X, max(1, VALUES_PER_READ // data.n_vars)
        if not isinstance(values, h5py.Dataset):
            values = values.to_memory().tocsr()
        elif values.shape is None:
            return
        elif values.chunks:  # or each would be decompressed several times
            step = values.chunks[0] * max(1, step // values.chunks[0])
        for start in range(0, data.n_obs, step):
            rows = values[start : start + step]
            yield np.asarray(rows.toarray() if issparse(rows) else rows, np.float32)


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the libraries raise many kinds for a file that is not theirs
        raise InputError(
            f"{source}: this HDF5 file is neither AnnData (.h5ad) nor MuData (.h5mu), or it is damaged. "
            "Save it again with anndata or mudata, or give the table as text."
        ) from error


def check_self_contained(file: h5py.File, source: Source) -> None:
    """Raise an InputError if an HDF5 file draws on other files, which on a server may be anyone's.

    Parameters
    ----------
    file : h5py.File
    source : Source
        Names it in the message.
    """

    def refers_elsewhere(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name if isinstance(link, h5py.ExternalLink) else None
        item = file[name]
        return name if isinstance(item, h5py.Dataset) and (item.external or item.is_virtual) else None

    if name := file.visititems_links(refers_elsewhere):
        raise InputError(f"{source}: its part '{name}' is kept in another file. Save it as one whole file.")


def omics_in(name: str, source: Source) -> list[tuple[str, Source]]:
    """Find the matrices that a source holds, with the name of each one's omic.

    Parameters
    ----------
    name : str
        What it was given as; '' if nothing. Of several omics, it picks the one of that name or kind. A name
        that is neither, such as 'all', picks every one.
    source : Source
        Already `opened`. A MuData holds several omics, as does a DataFrame with columns (omic, feature).
    """
    content = source.content
    if isinstance(content, MuData):
        parts = dict(content.mod)
    elif isinstance(content, pd.DataFrame) and content.columns.nlevels == 2:
        parts = {str(omic): as_anndata(content[omic], source) for omic in content.columns.unique(0)}
    elif name:
        return [(name, source)]
    else:
        raise InputError(
            f"{source}: only a MuData names its omics itself. Give NAME=FILE, such as protein=rppa.tsv, "
            "or in Python a dict of names and tables."
        )
    sources = {part: Source(source.path, f"{source} ({part})", data) for part, data in parts.items()}
    chosen = [part for part in parts if column_key(part) == column_key(name)]
    if not chosen and kind_of(name) is OTHER:
        return list(sources.items())
    chosen = chosen or [part for part in parts if kind_of(part) is kind_of(name)]
    if len(chosen) != 1:
        raise InputError(
            f"{source}: it was given as {name}, but has no single omic of that name. Name one of its omics, "
            f"or give the name 'all'. {suggested(name, parts)}"
        )
    return [(name, sources[chosen[0]])]


def as_anndata(frame: pd.DataFrame, source: Source) -> AnnData:
    """Wrap a frame that is known to have a row for each sample, so that its orientation is not judged.

    Parameters
    ----------
    frame : pandas.DataFrame of shape (samples, features)
    source : Source
        Names it in messages.
    """
    if wrong := [name for name, kind in frame.dtypes.items() if not pd.api.types.is_numeric_dtype(kind)]:
        raise InputError(f"{source}: the column '{wrong[0]}' is not numeric. Convert it, or leave it out.")
    obs, var = (pd.DataFrame(index=names.map(str).to_numpy()) for names in frame.axes)
    with warnings.catch_warnings(action="ignore"):  # of repeated names, which the readers deal with
        return AnnData(frame.to_numpy("float32", na_value=float("nan")), obs, var)


def obs_table(sources: list[Source]) -> Source | None:
    """Gather what the AnnData and MuData among some sources say of their samples, as a clinical table.

    Parameters
    ----------
    sources : list of Source
        Already `opened`.

    Returns
    -------
    Source or None
        None if they say nothing. A sample has a row for each `obs` that it is in, which the reader merges.
    """
    holders = [source for source in sources if isinstance(source.content, AnnData | MuData)]
    frames = []
    for data in (source.content for source in holders):
        modalities = data.mod if isinstance(data, MuData) else {}
        # A MuData's own column is the one that its owner sees, whatever a modality says.
        frames += [
            data.obs,
            *(part.obs.drop(columns=list(data.obs), errors="ignore") for part in modalities.values()),
        ]
    if not (frames := [frame.astype(object) for frame in frames if frame.shape[1]]):
        return None
    return Source(holders[0].path, f"{holders[0]} (obs)", pd.concat(frames).rename_axis("sample id"))
