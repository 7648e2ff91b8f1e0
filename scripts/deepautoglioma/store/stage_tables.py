"""Reading the suite's own tables back: held-out calls, and a stage's genes."""

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.numbers import parse_column
from deepautoglioma.io.text.table import read_table
from deepautoglioma.io.text.tsv import as_typed
from deepautoglioma.names import find_column, listed, matching_columns
from deepautoglioma.source import Source

FOLD_COLUMNS = {"repeat", "fold", "sample", "role", "subtype", "risk", "pooled_subtype"}


def read_calls(source: Source) -> pd.DataFrame:
    """Read subtype calls that were made without seeing the patients' outcomes.

    Parameters
    ----------
    source : Source
        folds.tsv from `evaluate`, or predictions.tsv from `predict`.

    Returns
    -------
    pandas.DataFrame
        The file's columns. `risk` is NaN for a model without one. Only folds.tsv has `repeat` and `fold`.
        Only predictions.tsv can have a NaN `subtype`, for a sample that the model did not recognise.
    """
    table = read_table(source)
    predicted = {"sample", "subtype", "called"} <= set(table) and "fold" not in table
    if not (predicted or set(table) >= FOLD_COLUMNS):
        raise InputError(
            f"{source}: it is neither the calls in each fold from evaluate nor the predictions from predict. "
            f"Give one of those. Its columns are {listed(table.columns, 8)}."
        )
    for name in table.columns.intersection(["sample", "subtype", "pooled_subtype", "run"]):
        table[name] = as_typed(table[name].dropna())
    table["risk"] = _numbers(table, "risk", source) if "risk" in table else np.nan
    if not predicted:
        table = table.assign(repeat=_numbers(table, "repeat", source), fold=_numbers(table, "fold", source))
    return table.dropna(subset=["sample"] if predicted else ["sample", "subtype"])


def read_genes(source: Source) -> pd.DataFrame:
    """Read the table of genes that a stage wrote.

    Parameters
    ----------
    source : Source
        A genes.tsv, or any table with the columns `gene` and `selected` (yes or no).

    Returns
    -------
    pandas.DataFrame
        `gene`, `selected` (boolean) and `features`, the gene's number of features (1 if not given).
        If the table has it, the `stage` that wrote it.
    """
    table = read_table(source)
    named = [name for name in ("gene", "selected", "features", "stage") if matching_columns(table, name)]
    if not {"gene", "selected"} <= set(named):
        raise InputError(
            f"{source}: a list of genes needs the columns 'gene' and 'selected'. Give the genes from "
            f"differential, survival, pair, classify or drivers. Its columns are {listed(table.columns, 8)}."
        )
    table = pd.DataFrame({name: table[find_column(table, name, source)] for name in named})
    table = table.dropna(subset="gene")
    answers = table["selected"].fillna("").astype(str).str.lower()
    if len(wrong := table[~answers.isin(["yes", "no"])]):
        raise InputError(
            f"{source}: 'selected' is neither yes nor no for {listed(wrong['gene'])}. Correct it."
        )
    features = _numbers(table, "features", source).fillna(1) if "features" in table else 1
    return table.assign(gene=as_typed(table["gene"]), selected=answers == "yes", features=features)


def _numbers(table: pd.DataFrame, column: str, source: Source) -> pd.Series:
    return parse_column(table[column], f"{source}, column '{column}'")
