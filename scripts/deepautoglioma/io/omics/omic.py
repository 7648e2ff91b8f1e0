"""One omic's matrix from its chosen samples: features named, sorted and merged, values on one scale."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics import scales
from deepautoglioma.io.omics.feature_ids import EXCEL_DATE, are_cpgs, name_features
from deepautoglioma.io.omics.matrix import Matrix
from deepautoglioma.io.omics.omic_samples import Column
from deepautoglioma.io.text.limits import check_matrix_size
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import capitalised, counted, listed
from deepautoglioma.omic_kinds import OmicKind, Scale, kind_of
from deepautoglioma.option_names import option_label
from deepautoglioma.runtime import in_threads

MERGED = {
    Scale.LOG2: "the highest value",
    Scale.BETA: "the mean beta",
    Scale.BINARY: "the highest value",
    Scale.AS_GIVEN: "the mean",
}


@dataclass
class MergedOmic:
    """One omic from all its files: float32 `values` of shape (samples, features), and sorted `features`."""

    values: np.ndarray
    features: pd.Index
    changes: pd.DataFrame
    """`feature`, `original`, `used` and `reason` of each row that was renamed, merged or left out."""


class _Arrangement:
    """Where the rows of a file go among the cohort's sorted features."""

    def __init__(self, named: pl.DataFrame, features: pl.Series, transcripts: bool) -> None:
        self.transcripts = transcripts
        usable = named.with_row_index("row").filter(pl.col("reason").is_null())
        kept = usable.filter("wanted").sort("feature", "original")
        # The other rows come last: they are checked, and show the sample's scale, but are not stored.
        usable, self.kept = pl.concat([kept, usable.filter(~pl.col("wanted"))]), len(kept)
        self.ids = usable["original"]
        self.rows = usable["row"].to_numpy().astype(np.intp)
        # Where each run of rows with one name begins, and its column; None if the file has every feature.
        self.starts = _run_starts(kept["feature"])
        complete = len(self.starts) == len(features)
        self.targets = None if complete else features.search_sorted(kept["feature"].gather(self.starts))

    def merged_rows(self) -> np.ndarray:
        sizes = np.diff(self.starts, append=self.kept)
        return self.rows[: self.kept][np.repeat(sizes > 1, sizes)]

    def merge(self, values: np.ndarray, scale: Scale) -> np.ndarray:
        values = values[: self.kept]
        if len(self.starts) == len(values):
            return values
        if scale is Scale.LOG2 and self.transcripts:
            totals = np.add.reduceat(
                np.nan_to_num(np.exp2(values, dtype=np.float64) - 1).clip(0), self.starts
            )
            highest = np.fmax.reduceat(values, self.starts)
            return np.where(highest > 0, np.log2(totals + 1), highest)
        if scale in (Scale.LOG2, Scale.BINARY):  # the maximum is the same before and after a log
            return np.fmax.reduceat(values, self.starts)
        known = ~np.isnan(values)
        totals = np.add.reduceat(np.where(known, values, 0), self.starts, dtype=np.float64)
        with np.errstate(invalid="ignore"):
            return totals / np.add.reduceat(known, self.starts, dtype=np.int32)


def merge_columns(
    omic: str,
    columns: list[Column],
    symbols: dict[str, str],
    excluded: Collection[str],
    remarks: Remarks,
    cpgs: Collection[str] = (),
) -> MergedOmic:
    """Build one omic's matrix: name the features, rescale each sample, and merge features of one name.

    No sample's values depend on another sample, so nothing leaks between folds.

    Parameters
    ----------
    omic : str
        Its name, which gives its kind.
    columns : list of Column
        The samples to use. Each one's `change` is set to how it was rescaled, and its values as read are
        released.
    symbols : dict of str to str
        The feature map, from id to gene symbol. May be empty.
    excluded : collection of str
        The `feature_key` of each feature that the user wants left out.
    remarks : Remarks
        Takes notes of what was changed.
    cpgs : collection of str, default all
        The only CpGs to store.

    Returns
    -------
    MergedOmic
        A row for each of `columns`, with NaN for the features that its file lacks.
    """
    kind = kind_of(omic)
    # Files that list the same features share one Series, so they are named and arranged once.
    matrices = {id(column.matrix.features): column.matrix for column in columns}
    named = {key: _named(matrix, kind, symbols, excluded, cpgs) for key, matrix in matrices.items()}
    features = pl.concat(
        [frame.filter(pl.col("reason").is_null(), "wanted")["feature"] for frame in named.values()]
    )
    features = features.sort()
    features = features.gather(_run_starts(features))  # `unique` would hash every name
    arrangements = {
        key: _Arrangement(frame, features, matrices[key].transcripts) for key, frame in named.items()
    }
    check_matrix_size(columns[0].matrix.source, len(features), len(columns))
    values = np.empty((len(columns), len(features)), np.float32)

    def fill(row: int) -> None:
        column = columns[row]
        arrangement = arrangements[id(column.matrix.features)]
        direct = arrangement.targets is None and len(arrangement.rows) == len(features)
        # With nothing to merge or spread, sort straight into the result. Only "clip" does so unbuffered.
        profile = column.profile().take(arrangement.rows, out=values[row] if direct else None, mode="clip")
        column.matrix.release(column.position)
        where = f"{column.matrix.source}, sample '{column.name}'"
        column.change = scales.rescale(kind, profile, lambda at: f"{where}, feature '{arrangement.ids[at]}'")
        if arrangement.targets is not None:
            values[row] = np.nan
            values[row, arrangement.targets] = arrangement.merge(profile, kind.scale)
        elif not direct:
            values[row] = arrangement.merge(profile, kind.scale)

    list(in_threads(fill, range(len(columns))))
    changes = pl.concat(_changes(named[key], arrangements[key], kind.scale) for key in named)
    changes = changes.unique().sort("feature", "original")
    _describe(omic, columns, changes, remarks)
    return MergedOmic(
        values, pd.Index(features.to_numpy()), pd.DataFrame(changes.to_dict(as_series=False), dtype=object)
    )


def _run_starts(names: pl.Series) -> np.ndarray:
    return np.flatnonzero(names.ne_missing(names.shift()))


def _named(
    matrix: Matrix, kind: OmicKind, symbols: dict[str, str], excluded: Collection[str], cpgs: Collection[str]
) -> pl.DataFrame:
    mapped = kind.standard_names and not are_cpgs(matrix.features)
    named = name_features(matrix.features, symbols if mapped else {}, excluded, kind.standard_names)
    if not named["reason"].has_nulls():
        raise InputError(
            f"{matrix.source}: no feature is left. Check the features' names, {option_label('feature_map')} "
            f"and {option_label('exclude_features')}. The first, '{named['original'][0]}', is left out: "
            f"{named['reason'][0]}."
        )
    if len(cpgs) and are_cpgs(matrix.features):
        wanted = named["feature"].is_in(list(cpgs)) | ~named["feature"].str.starts_with("cg")
        if (wanted & named["reason"].is_null()).any():
            return named.with_columns(wanted=wanted)
    return named.with_columns(wanted=True)


def _changes(named: pl.DataFrame, arrangement: _Arrangement, scale: Scale) -> pl.DataFrame:
    merged = arrangement.merged_rows()
    rule = "the sum of the transcripts" if arrangement.transcripts and scale is Scale.LOG2 else MERGED[scale]
    used = pl.col("reason").is_null()
    reason = (
        pl.when(~used)
        .then("reason")
        .when(pl.Series(np.bincount(merged, minlength=len(named)) > 0))
        .then(pl.lit(f"merged with others of this name by {rule}"))
        .when(pl.col("wanted"), pl.col("feature") != pl.col("original"))
        .then(pl.lit("renamed"))
    )
    return named.select("feature", "original", used=used, reason=reason).drop_nulls("reason")


def _describe(omic: str, columns: list[Column], changes: pl.DataFrame, remarks: Remarks) -> None:
    title, kind = capitalised(omic), kind_of(omic)
    scalings = Counter(column.change for column in columns)
    for change, count in sorted(scalings.items()):
        if change:
            remarks.note(
                f"{title}: {change} in {count:,} of {counted(len(columns), 'sample')}.",
                serious=len(scalings) > 1 and kind.scale is not Scale.BINARY,
            )
    by_reason = changes.sort("reason", maintain_order=True).group_by("used", "reason", maintain_order=True)
    for (used, reason), rows in by_reason:
        fate = reason if used else f"left out ({reason})"
        text = f"{title}: {counted(len(rows), 'feature')} {fate}, such as {listed(rows['original'][:3])}."
        if reason == EXCEL_DATE:
            remarks.note(f"{text} Export the matrix again with its symbols kept as text.", serious=True)
        else:
            remarks.note(text)
