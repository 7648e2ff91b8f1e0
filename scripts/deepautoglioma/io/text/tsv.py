"""Writing tables that Galaxy's tools, R and spreadsheets all read alike."""

from pathlib import Path

import pandas as pd
import polars as pl

SIGNIFICANT_DIGITS = 9
FORMULA = r"^ *[=+\-@]."
"""Spreadsheets evaluate text that starts like this, so it is written with an apostrophe in front."""


def write_tsv(frame: pd.DataFrame, path: Path) -> None:
    """Write a tab-separated table with one header row and no index.

    Missing values become empty cells, and booleans yes and no. Float64 is rounded to `SIGNIFICANT_DIGITS`.
    Text that a spreadsheet would take for a formula gets an apostrophe in front.

    Parameters
    ----------
    frame : pandas.DataFrame
    path : Path
    """
    header = _as_text(pl.Series([str(name) for name in frame.columns], dtype=pl.String)).fill_null("")
    columns = [_column(values).alias(name) for name, (_, values) in zip(header, frame.items(), strict=True)]
    with Path(path).open("wb") as file:  # Polars cannot open a path that is not UTF-8
        pl.DataFrame(columns).write_csv(file, separator="\t")


def as_typed(text: pd.Series) -> pd.Series:
    """Remove the apostrophe that `write_tsv` puts before text that looks like a formula.

    Parameters
    ----------
    text : pandas.Series
        A column of text that was read from a table.
    """
    return text.str.replace(f"^'(?={FORMULA[1:]})", "", regex=True)


def _column(values: pd.Series) -> pl.Series:
    values = values.infer_objects()
    if pd.api.types.is_bool_dtype(values):
        values = values.astype("category").map({True: "yes", False: "no"}, na_action="ignore")
    if pd.api.types.is_float_dtype(values):
        return _rounded(pl.Series(values.to_numpy(na_value=float("nan")), nan_to_null=True))
    codes, distinct = pd.factorize(values, use_na_sentinel=False)  # most columns repeat a few values
    text = list(map(str, pd.Series(distinct, dtype=object).mask(distinct.isna(), "").tolist()))
    return _as_text(pl.Series(text, dtype=pl.String)).gather(codes)


def _rounded(numbers: pl.Series) -> pl.Series:
    if numbers.dtype != pl.Float64:
        return numbers
    # Rounding by powers of ten leaves stray digits on tiny p-values, so those few go through text.
    tiny = (numbers.abs().is_between(0, 1e-13, closed="none")).arg_true()
    exact = pl.Series([float(f"{x:.{SIGNIFICANT_DIGITS}g}") for x in numbers.gather(tiny)], dtype=pl.Float64)
    return numbers.round_sig_figs(SIGNIFICANT_DIGITS).scatter(tiny, exact)


def _as_text(text: pl.Series) -> pl.Series:
    cell = pl.col("cell")
    formula = cell.str.contains(FORMULA) & ~cell.str.contains(r"^[+\-](\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?$")
    on_one_line = text.str.replace_all(r"[\t\n\r\x0b\x0c\x1c-\x1e\u{85}\u{2028}\u{2029}]", " ")
    guarded = pl.when(formula).then("'" + cell).when(cell != "").then(cell)
    return on_one_line.to_frame("cell").select(guarded).to_series()
