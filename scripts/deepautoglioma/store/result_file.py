"""A stage's result on disk: its tables, its figures, and result.zip with what the report prints of them."""

import json
import platform
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from deepautoglioma import __version__
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.origin import Origin
from deepautoglioma.result import Picture, Result, Table
from deepautoglioma.source import Source
from deepautoglioma.store.archive import MALFORMED, not_readable, read_archive, write_archive

KIND, VERSION = "result", 3
REMEDY = "Give the report section of a DeepAutoGlioma tool, not its model, table or figure."
LIBRARIES = {
    "keras": "Keras",
    "lifelines": "lifelines",
    "matplotlib": "Matplotlib",
    "numba": "Numba",
    "numpy": "NumPy",
    "pandas": "pandas",
    "polars": "Polars",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
    "tensorflow": "TensorFlow",
}


def write_files(result: Result, folder: Path) -> None:
    """Write each table as NAME.tsv and each figure as NAME.png and NAME.pdf.

    Parameters
    ----------
    result : Result
    folder : Path
        An existing folder.
    """
    for name, content in _figure_files(result).items():
        (folder / name).write_bytes(content)
    for name, table in result.tables.items():
        write_tsv(table.frame, folder / f"{name}.tsv")


def write_archived(result: Result, folder: Path) -> None:
    """Write result.zip, which holds what the report prints of a result, and the software's versions.

    Parameters
    ----------
    result : Result
    folder : Path
        An existing folder.
    """
    described = vars(result) | {
        "tables": {name: _describe(table) for name, table in excerpt(result).tables.items()},
        "figures": {name: figure.caption for name, figure in result.figures.items()},
        "origin": vars(result.origin),
    }
    manifest = {"result": described, "software": software_in_use()}
    write_archive(folder / "result.zip", KIND, VERSION, manifest, _figure_files(result))


def read_result(file: Source | Path) -> tuple[Result, list[str]]:
    """Read a result.zip.

    Parameters
    ----------
    file : Source or Path

    Returns
    -------
    result : Result
        With only the rows and columns that the report prints. Its origin and study are empty before format 3.
    software : list of str
        The names and versions of the software that produced it.
    """
    manifest, members = read_archive(file, KIND, VERSION, REMEDY)
    try:
        described = manifest["result"]
        tables = {
            name: Table(pd.DataFrame(table["rows"], columns=table["columns"]), table["caption"])
            for name, table in described["tables"].items()
        }
        figures = {
            name: Picture(members[f"{name}.png"], caption, members.get(f"{name}.pdf", b""))
            for name, caption in described["figures"].items()
        }
        text = {name: described[name] for name in ("stage", "title", "headline", "summary", "methods")}
        result = Result(**text, tables=tables, figures=figures, study=dict(described.get("study", {})))
        if manifest["format_version"] >= 3:
            result.origin = Origin(**described["origin"])
        return result, list(manifest["software"])
    except MALFORMED as error:
        raise not_readable(Source.of(file), KIND, REMEDY) from error


def excerpt(result: Result) -> Result:
    """Copy a result, cutting its tables down to the rows and columns that the report prints.

    Parameters
    ----------
    result : Result
        Its tables with no rows to print are left out of the copy.
    """
    tables = {}
    for name, table in result.tables.items():
        rows = table.frame.head(table.shown)
        if len(rows):
            caption = table.caption
            if len(rows) < len(table.frame):
                caption += f" The full table ({name}.tsv) has {len(table.frame):,} rows."
            tables[name] = Table(rows[table.columns] if table.columns else rows, caption)
    return replace(result, tables=tables)


def software_in_use() -> list[str]:
    """The names and versions of this package, of Python, and of those `LIBRARIES` that are loaded."""
    loaded = [
        f"{name} {sys.modules[key].__version__}" for key, name in LIBRARIES.items() if key in sys.modules
    ]
    return [f"DeepAutoGlioma {__version__}", f"Python {platform.python_version()}", *loaded]


def _figure_files(result: Result) -> dict[str, bytes]:
    pngs = {f"{name}.png": figure.png for name, figure in result.figures.items()}
    return pngs | {f"{name}.pdf": figure.pdf for name, figure in result.figures.items() if figure.pdf}


def _describe(table: Table) -> dict[str, Any]:
    rows = table.frame.astype(object).where(table.frame.notna(), None).to_numpy().tolist()
    # Not DataFrame.to_json, which rounds small p-values to zero.
    plain = json.loads(json.dumps(rows, default=lambda number: number.item()))
    return {"caption": table.caption, "columns": list(map(str, table.frame.columns)), "rows": plain}
