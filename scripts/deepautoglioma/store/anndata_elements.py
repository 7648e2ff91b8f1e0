"""Arrays and data frames in HDF5, encoded as AnnData's on-disk format specifies."""

from collections.abc import Collection
from typing import Any

import h5py
import numpy as np
import pandas as pd


def mark(element: Any, kind: str, version: str) -> Any:
    """Set the attributes that tell AnnData how an element is encoded, and return the element.

    Parameters
    ----------
    element : h5py.Group or h5py.Dataset
    kind : str
        The encoding's type, such as 'dataframe'.
    version : str
        The encoding's version, such as '0.2.0'.
    """
    element.attrs.update({"encoding-type": kind, "encoding-version": version})
    return element


def write_array(group: h5py.Group, name: str, values: np.ndarray) -> None:
    """Store an array as an AnnData element.

    Parameters
    ----------
    group : h5py.Group
        Where to store it.
    name : str
        The new dataset's name.
    values : numpy.ndarray
        Numbers, booleans, or text with dtype object.
    """
    text = values.dtype == object
    dataset = group.create_dataset(name, data=values, dtype=h5py.string_dtype() if text else None)
    mark(dataset, "string-array" if text else "array", "0.2.0")


def write_frame(parent: h5py.Group, name: str, frame: pd.DataFrame) -> None:
    """Store a data frame as an AnnData element. Columns of text become categorical.

    Parameters
    ----------
    parent : h5py.Group
        Where to store it.
    name : str
        The new group's name.
    frame : pandas.DataFrame
        Its index must be text.
    """
    group = mark(parent.create_group(name), "dataframe", "0.2.0")
    group.attrs["_index"] = "_index"
    group.attrs.create("column-order", list(frame.columns), dtype=h5py.string_dtype())
    write_array(group, "_index", frame.index.to_numpy(object))
    for column, values in frame.items():
        if pd.api.types.is_numeric_dtype(values):
            write_array(group, column, values.to_numpy())
            continue
        codes, categories = pd.factorize(values, sort=True)
        coded = mark(group.create_group(column), "categorical", "0.2.0")
        coded.attrs["ordered"] = False
        write_array(coded, "codes", codes)
        write_array(coded, "categories", categories.to_numpy(object))


def read_frame(group: h5py.Group, wanted: Collection[str] | None = None) -> pd.DataFrame:
    """Read a data frame that `write_frame` or AnnData wrote.

    Parameters
    ----------
    group : h5py.Group
        Where it is stored.
    wanted : collection of str, optional
        The columns to read, if it has them. All by default.

    Returns
    -------
    pandas.DataFrame
        Text as objects, with NaN for missing.
    """
    names = [name for name in group.attrs["column-order"] if wanted is None or name in wanted]
    index = pd.Index(_read_column(group[group.attrs["_index"]]), dtype=object)
    return pd.DataFrame({name: _read_column(group[name]) for name in names}, index)


def _read_column(stored: h5py.Group | h5py.Dataset) -> np.ndarray:
    if isinstance(stored, h5py.Dataset):
        return stored.asstr()[:] if h5py.check_string_dtype(stored.dtype) else stored[:]
    if "codes" in stored:  # the code for missing is -1, which picks the NaN at the end
        return np.append(_read_column(stored["categories"]), np.nan)[stored["codes"][:]]
    return np.where(stored["mask"][:], np.nan, _read_column(stored["values"]))
