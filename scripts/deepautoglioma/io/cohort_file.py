"""The cohort as a MuData file. It is written with h5py alone, which spares every stage mudata's import."""

import errno
import json
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from deepautoglioma import __version__
from deepautoglioma.cohort import OMICS, Cohort, Omic
from deepautoglioma.errors import InputError
from deepautoglioma.source import Source

FORMAT_VERSION = 2
USER_BLOCK = 512
ALIGNMENT = 64
"""Of every dataset, in bytes, so that the mapped floats are aligned."""
SIGNATURE = f"MuData (format-version=0.1.0;creator=deepautoglioma;creator-version={__version__})".encode()


def save_cohort(cohort: Cohort, path: Path) -> None:
    clinical = cohort.clinical.astype(object).where(cohort.clinical.notna(), None)
    details = {"format": FORMAT_VERSION, "clinical": clinical.to_dict("list"), "run": cohort.run}
    with h5py.File(path, "w", userblock_size=USER_BLOCK, alignment_interval=ALIGNMENT) as file:
        _mark(file, "MuData", "0.1.0").attrs["axis"] = 0
        _write_frame(file, "obs", cohort.samples)
        _write_frame(
            file, "var", pd.DataFrame(index=np.concatenate([o.features for o in cohort.omics.values()]))
        )
        groups = {
            name: _mark(file.create_group(name), "dict", "0.1.0")
            for name in ("obsm", "varm", "obsmap", "varmap", "uns")
        }
        _mark(groups["uns"].create_dataset("deepautoglioma", data=json.dumps(details)), "string", "0.2.0")
        file.create_group("mod").attrs["mod-order"] = list(cohort.omics)
        start, total = 0, len(file["var/_index"])
        for name, omic in cohort.omics.items():
            group = _mark(file["mod"].create_group(name), "anndata", "0.1.0")
            _write_array(group, "X", omic.values.astype(np.float32, copy=False))
            measured = np.flatnonzero(omic.present)
            _write_frame(group, "obs", cohort.samples.iloc[measured[np.argsort(omic.rows[measured])], :0])
            _write_frame(group, "var", pd.DataFrame(index=omic.features))
            columns = np.zeros(total, np.uint32)
            columns[start : start + len(omic.features)] = np.arange(len(omic.features)) + 1
            start += len(omic.features)
            for axis, positions in (("obs", (omic.rows + 1).astype(np.uint32)), ("var", columns)):
                _write_array(groups[f"{axis}map"], name, positions)  # from 1, with 0 for absent
                _write_array(groups[f"{axis}m"], name, positions > 0)
    with Path(path).open("r+b") as raw:
        raw.write(SIGNATURE)


def load_cohort(source: Source | Path | str) -> Cohort:
    """The matrices are memory maps of the file."""
    source = Source.of(source)
    try:
        with h5py.File(source.path, "r", locking=False) as file:
            details = json.loads(file["uns/deepautoglioma"][()])
            if details["format"] > FORMAT_VERSION:
                raise InputError(f"{source} was written by a newer DeepAutoGlioma. Upgrade to use it.")
            samples = _read_frame(file["obs"]).rename_axis("sample")
            omics = {name: _read_omic(file, name, source.path) for name in OMICS if name in file["mod"]}
            clinical = pd.DataFrame(details["clinical"], samples.index, dtype=object)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError(f"{source} cannot be mapped into memory.") from error
        raise InputError(
            f"{source}: this is not a cohort, or it is damaged. "
            "Give the cohort dataset (cohort.h5mu) that the Prepare tool made."
        ) from error
    return Cohort(samples, omics, clinical.where(clinical.notna(), np.nan), run=details.get("run", ""))


def _read_omic(file: h5py.File, name: str, path: Path) -> Omic:
    matrix = file["mod"][name]["X"]
    if (offset := matrix.id.get_offset()) is None or matrix.dtype != np.float32:
        raise ValueError("the matrix is not stored as one run of float32")
    values = np.memmap(path, np.float32, "r", offset, matrix.shape).view(np.ndarray)
    return Omic(
        values, _read_frame(file["mod"][name]["var"]).index, file["obsmap"][name][:].astype(np.intp) - 1
    )


def _mark(element: Any, kind: str, version: str) -> Any:
    element.attrs.update({"encoding-type": kind, "encoding-version": version})
    return element


def _write_array(group: h5py.Group, name: str, values: np.ndarray) -> None:
    text = values.dtype == object
    dataset = group.create_dataset(name, data=values, dtype=h5py.string_dtype() if text else None)
    _mark(dataset, "string-array" if text else "array", "0.2.0")


def _write_frame(parent: h5py.Group, name: str, frame: pd.DataFrame) -> None:
    group = _mark(parent.create_group(name), "dataframe", "0.2.0")
    group.attrs["_index"] = "_index"
    group.attrs.create("column-order", list(frame.columns), dtype=h5py.string_dtype())
    _write_array(group, "_index", frame.index.to_numpy(object))
    for column, values in frame.items():
        if pd.api.types.is_numeric_dtype(values):
            _write_array(group, column, values.to_numpy())
            continue
        codes, categories = pd.factorize(values, sort=True)
        coded = _mark(group.create_group(column), "categorical", "0.2.0")
        coded.attrs["ordered"] = False
        _write_array(coded, "codes", codes)
        _write_array(coded, "categories", categories.to_numpy(object))


def _read_frame(group: h5py.Group) -> pd.DataFrame:
    columns = {}
    for name in group.attrs["column-order"]:
        stored = group[name]
        is_text = isinstance(stored, h5py.Group)
        # The code for missing is -1, which picks the NaN at the end.
        columns[name] = (
            np.append(stored["categories"].asstr()[:], np.nan)[stored["codes"][:]] if is_text else stored[:]
        )
    return pd.DataFrame(columns, pd.Index(group["_index"].asstr()[:], dtype=object))
