"""Reading one file of an omic's values."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import TRANSCRIPT, share
from deepautoglioma.io.omics.matrix_layout import find_layout
from deepautoglioma.io.omics.matrix_rows import parse_rows
from deepautoglioma.io.omics.orientation import samples_are_rows
from deepautoglioma.io.omics.tiles import release, tiled
from deepautoglioma.io.text.limits import MAX_SAMPLES, check_matrix_size
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.source import Source


@dataclass
class Matrix:
    """The values in one file, before any feature is renamed or any sample rescaled.

    Each of the `blocks` has the shape (the file's columns, some of its rows). `notes` tell the user how the
    file was read.
    """

    source: Source
    samples: list[str]
    """As the file names them; '' if it has no header."""
    features: pl.Series
    blocks: list[np.ndarray]
    """Float32. They are `tiled`, unless the values were given in memory."""
    samples_in_rows: bool
    notes: list[str]
    transcripts: bool = False
    """Whether the features are transcripts, which add up to a gene."""

    def __post_init__(self) -> None:
        if len(self.samples) > MAX_SAMPLES:
            raise InputError(
                f"{self.source}: {len(self.samples):,} samples are past the limit of {MAX_SAMPLES:,}. "
                "Give fewer."
            )

    def profile(self, sample: int) -> np.ndarray:
        """Copy one sample's values, in the order of `features`.

        Parameters
        ----------
        sample : int
            Its position in `samples`.
        """
        return np.concatenate(self._parts(sample))

    def release(self, sample: int) -> None:
        """Give back the memory of one sample's values, which must not be read again.

        Parameters
        ----------
        sample : int
            Its position in `samples`.
        """
        for part in self._parts(sample):
            release(part)

    def is_empty(self, sample: int) -> bool:
        """Whether all of one sample's values are missing.

        Parameters
        ----------
        sample : int
            Its position in `samples`.
        """
        return all(np.isnan(part).all() for part in self._parts(sample))

    def _parts(self, sample: int) -> list[np.ndarray]:
        if not self.samples_in_rows:
            return [block[sample] for block in self.blocks]
        at = bisect_right(self._first_rows, sample) - 1
        return [self.blocks[at][:, sample - self._first_rows[at]]]

    @cached_property
    def _first_rows(self) -> list[int]:
        return [0, *accumulate(block.shape[1] for block in self.blocks)]

    def excerpt(self, features: int) -> np.ndarray:
        """Take evenly spaced features of every sample, as an array of shape (samples, features).

        Parameters
        ----------
        features : int
            Roughly how many to take.
        """
        step = max(1, len(self.features) // features)
        if self.samples_in_rows:
            return np.hstack([block[::step] for block in self.blocks]).T
        return np.hstack([block[:, ::step] for block in self.blocks])


def read_matrix(source: Source, known: Collection[str] = ()) -> Matrix:
    """Read one file of an omic's values, with samples in columns or in rows.

    Parameters
    ----------
    source : Source
    known : collection of str, default ()
        The `sample_keys` of the clinical table's ids, which help to tell samples from features.

    Raises
    ------
    InputError
        If the file is not a matrix, is cut short or too large, or has a value that is not a number.
    """
    with open_sheet(source) as sheet:
        layout = find_layout(sheet, known)
        names: list[pl.Series] = []

        def values() -> Iterator[np.ndarray]:
            for some, block in parse_rows(sheet, layout):
                names.append(some)
                yield block

        wide = len(layout.titles) > MAX_SAMPLES  # otherwise, only the names of the rows can tell
        blocks = tiled(values(), samples_in_rows=wide)
        _check_geo_ending(sheet)
    rows, columns = pl.concat(names), pl.Series(layout.titles)
    if sheet.gct and len(rows) < sheet.gct.features:
        raise InputError(
            f"{source}: it has {len(rows):,} rows, but its second line says {sheet.gct.features:,}. "
            "If it is cut short, download it again; if you removed rows, correct that line."
        )
    check_matrix_size(source, len(rows), len(columns))
    flipped = samples_are_rows(rows, columns, sheet.header[layout.names[0]], known)
    samples, features = (rows, columns) if flipped else (columns, rows)
    if flipped and not wide:  # each tile is dropped as soon as it has been copied
        blocks = tiled((blocks.pop(0) for _ in range(len(blocks))), samples_in_rows=True)
    notes = [*layout.notes, "It has a row for each sample."] if flipped else layout.notes
    transcripts = layout.transcripts or share(features, TRANSCRIPT) > 0.5
    return Matrix(source, samples.to_list(), features, blocks, flipped, notes, transcripts)


def _check_geo_ending(sheet: Sheet) -> None:
    marks = {line.strip('"')[:26].rstrip('"\n\t,; ') for _, line in sheet.comments}
    if "!series_matrix_table_begin" in marks and "!series_matrix_table_end" not in marks:
        raise InputError(
            f"{sheet.source}: the series matrix lacks its last line, '!series_matrix_table_end', "
            "so it is cut short. Download it again."
        )
