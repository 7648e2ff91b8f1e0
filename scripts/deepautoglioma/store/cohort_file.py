"""The cohort as a MuData file.

mudata writes it. The matrices are placed and read by hand, since mudata can neither align a matrix in the
file nor map it into memory, and every stage and fold would otherwise hold a copy of its own.
"""

import errno
import json
import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import mudata
import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.io import read_elem, write_elem

from deepautoglioma import __version__
from deepautoglioma.cohort import Cohort, Omic, content_digest
from deepautoglioma.errors import InputError
from deepautoglioma.io.containers import check_self_contained
from deepautoglioma.omic_kinds import in_order
from deepautoglioma.source import Source
from deepautoglioma.store.hdf5_output import hdf5_output

FORMAT_VERSION = 2
USER_BLOCK = 512
ALIGNMENT = 64
"""Of the matrices, in bytes, so that the mapped floats are aligned."""
CREATOR = b"MuData (format-version=0.1.0;creator=deepautoglioma;"
SIGNATURE = CREATOR + f"creator-version={__version__})".encode()
"""It replaces mudata's own, so that a file which mudata has since rewritten can be told."""
SAMPLE_COLUMNS = {"patient": object, "label": object, "time": float, "event": float}


def save_cohort(cohort: Cohort, path: Path) -> None:
    """Write a cohort, with its controls in `uns`, where mudata does not take them for tumours.

    Parameters
    ----------
    cohort : Cohort
        What to write.
    path : pathlib.Path
        The file, by custom named cohort.h5mu.
    """
    details = {
        "selection": cohort.selection,
        "format": FORMAT_VERSION,
        "samples": cohort.samples.index.tolist(),
        "clinical": _as_lists(cohort.clinical),
        "batches": _as_lists(cohort.batches),
        "run": cohort.run,
    }
    uns: dict[str, Any] = {"deepautoglioma": json.dumps(details)}
    if (controls := cohort.controls) is not None:
        uns["controls"] = {"obs": _categorical(controls.samples)}
        for name, omic in controls.omics.items():
            omic = _compact(omic)
            uns["controls"][name] = {"X": omic.values, **_axes(omic, controls.samples.index)}
    omics = {name: _compact(omic) for name, omic in cohort.omics.items()}
    with hdf5_output(path) as stream, mudata.set_options(pull_on_update=False), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*var_names are not unique")  # several omics may have a gene
        data = mudata.MuData(
            {name: AnnData(**_axes(omic, cohort.samples.index)) for name, omic in omics.items()}
        )
        data.obs, data.uns = _categorical(cohort.samples).reindex(data.obs_names), uns
        mudata.write_h5mu(stream, data)
        with h5py.File(stream, "r+", alignment_interval=ALIGNMENT) as file:
            for name, omic in omics.items():
                write_elem(file["mod"][name], "X", omic.values.astype(np.float32, copy=False))
        stream.seek(0)
        stream.write(SIGNATURE.ljust(USER_BLOCK, b"\0"))


def load_cohort(source: Source | Path | str) -> Cohort:
    """Open a cohort of any format so far, also after mudata has rewritten it or taken a subset.

    Parameters
    ----------
    source : Source, pathlib.Path or str
        The file.

    Returns
    -------
    Cohort
        Its matrices are memory maps of the file, unless they have been compressed.
    """
    source = Source.of(source)
    try:
        with h5py.File(source.path, "r", locking=False) as file:
            check_self_contained(file, source)
            return _read_cohort(file, source)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError(f"{source} cannot be mapped into memory.") from error
        raise InputError(
            f"{source}: this is not a cohort, or it is damaged. Give the cohort that the Prepare tool made."
        ) from error


def _read_cohort(file: h5py.File, source: Source) -> Cohort:
    """Every part is matched by id: mudata puts the samples in another order."""
    details = json.loads(file["uns/deepautoglioma"][()])
    if details["format"] > FORMAT_VERSION:
        raise InputError(f"{source} was written by a newer DeepAutoGlioma. Upgrade to use it.")
    with source.path.open("rb") as raw:
        rewritten = raw.read(len(CREATOR)) != CREATOR
    samples = _read_frame(file["obs"], SAMPLE_COLUMNS)
    # Format 1 does not name the rows of its clinical table. Prepare wrote them in the order of their ids.
    ids = details.get("samples", sorted(samples.index) if rewritten else samples.index)
    clinical = pd.DataFrame(details["clinical"], pd.Index(ids, name="sample", dtype=object), dtype=object)
    if len(unknown := samples.index.difference(clinical.index)):
        raise InputError(
            f"{source}: the sample '{unknown[0]}' was added or renamed after the cohort was prepared. "
            "Make such changes in the tables, and prepare them again."
        )
    batches = pd.DataFrame(details.get("batches", {}), clinical.index, dtype=object)
    clinical, batches = (frame[frame.index.isin(samples.index)] for frame in (clinical, batches))
    samples = samples.astype({name: SAMPLE_COLUMNS[name] for name in samples}).reindex(clinical.index)
    controls = None
    if stored := file["uns"].get("controls"):
        described = _read_frame(stored["obs"]).rename_axis("sample")
        controls = Cohort(described, _read_omics(stored, described.index, source.path), described[[]])
    omics = _read_omics(file["mod"], samples.index, source.path)
    cohort = Cohort(
        samples,
        omics,
        clinical.where(clinical.notna(), np.nan),
        controls,
        details.get("run", ""),
        details.get("selection", {}),
        batches.where(batches.notna(), np.nan),
    )
    # An edited cohort is no longer that of its run.
    return replace(cohort, run=content_digest(cohort)) if rewritten and cohort.run else cohort


def _as_lists(text: pd.DataFrame) -> dict[str, list[str | None]]:
    return text.astype(object).where(text.notna(), None).to_dict("list")


def _categorical(samples: pd.DataFrame) -> pd.DataFrame:
    """AnnData cannot store a missing value among plain text."""
    return samples.astype(dict.fromkeys(samples.select_dtypes(object), "category"))


def _read_frame(group: h5py.Group, wanted: Collection[str] | None = None) -> pd.DataFrame:
    frame = read_elem(group)
    frame = frame if wanted is None else frame[[name for name in frame if name in wanted]]
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["category", "string"]), object))
    return frame.where(frame.notna(), np.nan).set_axis(frame.index.astype(object)).rename_axis(None)


def _compact(omic: Omic) -> Omic:
    """The omic with exactly one row for each measured sample. In a subset, some rows belong to none."""
    if len(np.unique(omic.rows[omic.present])) == omic.present.sum() == len(omic.values):
        return omic
    rows = np.where(omic.present, np.cumsum(omic.present) - 1, -1)
    return Omic(omic.values[omic.rows[omic.present]], omic.features, rows)


def _axes(omic: Omic, ids: pd.Index) -> dict[str, pd.DataFrame]:
    measured = np.flatnonzero(omic.present)
    rows = ids[measured[np.argsort(omic.rows[measured])]]
    return {"obs": pd.DataFrame(index=rows), "var": pd.DataFrame(index=omic.features)}


def _read_omics(parent: h5py.Group, ids: pd.Index, path: Path) -> dict[str, Omic]:
    omics = {}
    for name in in_order(set(parent) - {"obs"}):
        matrix = parent[name]["X"]
        if not isinstance(matrix, h5py.Dataset):
            raise ValueError("the matrix is sparse")
        if (offset := matrix.id.get_offset()) is not None and matrix.dtype == np.float32:
            values = np.require(
                np.memmap(path, np.float32, "r", offset, matrix.shape).view(np.ndarray), None, "A"
            )
        else:
            values = matrix.astype(np.float32)[:]
        values.flags.writeable = False
        features, measured = (_read_frame(parent[name][axis], ()).index for axis in ("var", "obs"))
        omics[name] = Omic(values, features, measured.get_indexer(ids))
    return omics
