"""The cohort as a MuData file. It is written with h5py alone, which spares every stage mudata's import."""

import errno
import json
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pandas as pd

from deepautoglioma import __version__
from deepautoglioma.cohort import Cohort, Omic, content_digest
from deepautoglioma.errors import InputError
from deepautoglioma.omic_kinds import in_order
from deepautoglioma.source import Source
from deepautoglioma.store.anndata_elements import mark, read_frame, write_array, write_frame
from deepautoglioma.store.hdf5_output import new_hdf5

FORMAT_VERSION = 2
USER_BLOCK = 512
ALIGNMENT = 64
"""Of every dataset, in bytes, so that the mapped floats are aligned."""
CREATOR = b"MuData (format-version=0.1.0;creator=deepautoglioma;"
SIGNATURE = CREATOR + f"creator-version={__version__})".encode()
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
    clinical = cohort.clinical.astype(object).where(cohort.clinical.notna(), None)
    details = {
        "selection": cohort.selection,
        "format": FORMAT_VERSION,
        "samples": cohort.samples.index.tolist(),
        "clinical": clinical.to_dict("list"),
        "run": cohort.run,
    }
    with new_hdf5(path, userblock_size=USER_BLOCK, alignment_interval=ALIGNMENT) as file:
        mark(file, "MuData", "0.1.0").attrs["axis"] = 0
        write_frame(file, "obs", cohort.samples)
        write_frame(
            file, "var", pd.DataFrame(index=np.concatenate([o.features for o in cohort.omics.values()]))
        )
        groups = {name: _dict(file, name) for name in ("obsm", "varm", "obsmap", "varmap", "uns")}
        mark(groups["uns"].create_dataset("deepautoglioma", data=json.dumps(details)), "string", "0.2.0")
        file.create_group("mod").attrs["mod-order"] = list(cohort.omics)
        start, total = 0, len(file["var/_index"])
        for name, omic in zip(cohort.omics, map(_compact, cohort.omics.values()), strict=True):
            _write_omic(mark(file["mod"].create_group(name), "anndata", "0.1.0"), omic, cohort.samples.index)
            columns = np.zeros(total, np.uint32)
            columns[start : start + len(omic.features)] = np.arange(len(omic.features)) + 1
            start += len(omic.features)
            for axis, positions in (("obs", (omic.rows + 1).astype(np.uint32)), ("var", columns)):
                write_array(groups[f"{axis}map"], name, positions)  # from 1, with 0 for absent
                write_array(groups[f"{axis}m"], name, positions > 0)
        if (controls := cohort.controls) is not None:
            group = _dict(groups["uns"], "controls")
            write_frame(group, "obs", controls.samples)
            for name, omic in controls.omics.items():
                _write_omic(_dict(group, name), _compact(omic), controls.samples.index)
    with Path(path).open("r+b") as raw:
        raw.write(SIGNATURE)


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
            return _read_cohort(file, source)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError(f"{source} cannot be mapped into memory.") from error
        raise InputError(
            f"{source}: this is not a cohort, or it is damaged. "
            "Give the cohort dataset (cohort.h5mu) that the Prepare tool made."
        ) from error


def _read_cohort(file: h5py.File, source: Source) -> Cohort:
    """Every part is matched by id: mudata puts the samples in another order."""
    details = json.loads(file["uns/deepautoglioma"][()])
    if details["format"] > FORMAT_VERSION:
        raise InputError(f"{source} was written by a newer DeepAutoGlioma. Upgrade to use it.")
    with source.path.open("rb") as raw:
        rewritten = raw.read(len(CREATOR)) != CREATOR
    samples = read_frame(file["obs"], SAMPLE_COLUMNS)
    # Format 1 does not name the rows of its clinical table. Prepare wrote them in the order of their ids.
    ids = details.get("samples", sorted(samples.index) if rewritten else samples.index)
    clinical = pd.DataFrame(details["clinical"], pd.Index(ids, name="sample", dtype=object), dtype=object)
    if len(unknown := samples.index.difference(clinical.index)):
        raise InputError(
            f"{source}: the sample '{unknown[0]}' was added or renamed after the cohort was prepared. "
            "Make such changes in the tables, and prepare them again."
        )
    clinical = clinical[clinical.index.isin(samples.index)]
    samples = samples.astype({name: SAMPLE_COLUMNS[name] for name in samples}).reindex(clinical.index)
    controls = None
    if stored := file["uns"].get("controls"):
        described = read_frame(stored["obs"]).rename_axis("sample")
        controls = Cohort(described, _read_omics(stored, described.index, source.path), described[[]])
    omics = _read_omics(file["mod"], samples.index, source.path)
    cohort = Cohort(
        samples,
        omics,
        clinical.where(clinical.notna(), np.nan),
        controls,
        details.get("run", ""),
        details.get("selection", {}),
    )
    # An edited cohort is no longer that of its run.
    return replace(cohort, run=content_digest(cohort)) if rewritten and cohort.run else cohort


def _dict(parent: h5py.Group, name: str) -> h5py.Group:
    return mark(parent.create_group(name), "dict", "0.1.0")


def _compact(omic: Omic) -> Omic:
    """The omic with exactly one row for each measured sample. In a subset, some rows belong to none."""
    if len(np.unique(omic.rows[omic.present])) == omic.present.sum() == len(omic.values):
        return omic
    rows = np.where(omic.present, np.cumsum(omic.present) - 1, -1)
    return Omic(omic.values[omic.rows[omic.present]], omic.features, rows)


def _write_omic(group: h5py.Group, omic: Omic, ids: pd.Index) -> None:
    measured = np.flatnonzero(omic.present)
    write_array(group, "X", omic.values.astype(np.float32, copy=False))
    write_frame(group, "obs", pd.DataFrame(index=ids[measured[np.argsort(omic.rows[measured])]]))
    write_frame(group, "var", pd.DataFrame(index=omic.features))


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
        features, measured = (read_frame(parent[name][axis], ()).index for axis in ("var", "obs"))
        omics[name] = Omic(values, features, measured.get_indexer(ids))
    return omics
