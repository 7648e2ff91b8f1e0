"""Whether a matrix's samples are its rows or its columns."""

import re
from collections.abc import Collection

import polars as pl

from deepautoglioma.io.omics.feature_ids import CPG, share
from deepautoglioma.io.text.sample_ids import sample_keys
from deepautoglioma.names import column_key

SAMPLE_CORNER = re.compile(r"(sample|patient|case|subject|barcode)s?(id|name|barcode)?")
FEATURE_NAME = (
    CPG + r"|^(?:ENS[A-Z]*[GT]\d|hsa-|MIMAT\d|ILMN_|A_\d+_P|(?i:gene|probe|cpg)[-_. ]?\d)|_at$|\|\d+$"
)
SAMPLE_NAME = r"^(?i:TCGA[-._]|GSM\d|CGGA|sample|patient)"
FEWEST_GENES = 50
_SYMBOL = r"^[A-Za-z][A-Za-z0-9.-]{1,11}$"


def samples_are_rows(
    rows: pl.Series, columns: pl.Series, corner: str, known: Collection[str], usually: bool = False
) -> bool:
    """Judge a matrix's orientation by its names.

    Parameters
    ----------
    rows, columns : polars.Series
        The names of the rows and of the columns of values.
    corner : str
        The title of the column of names. It counts last, since Xena writes 'sample' above its genes.
    known : collection of str
        The keys of the clinical table's ids.
    usually : bool, default False
        Whether samples are the rows unless the names say otherwise, as in a DataFrame.

    Returns
    -------
    bool
    """
    # Beside a long list of ids, a few words such as Smith, Jones and Brown are samples and not symbols.
    few = len(columns) < FEWEST_GENES < len(rows)
    difference = _like_samples(rows, known) - _like_samples(columns, known, may_be_symbols=not few)
    if abs(difference) > 0.25:
        return difference > 0
    named = SAMPLE_CORNER.fullmatch(column_key(corner)) is not None
    return usually or (len(columns) > len(rows) and (named or len(columns) > 5000))


def _like_samples(names: pl.Series, known: Collection[str], may_be_symbols: bool = True) -> float:
    """Above zero for names of samples, below for names of features."""
    some = names.gather_every(max(1, len(names) // 5000))
    in_clinical = sum(key in known for key in sample_keys(some)) / max(1, min(len(some), len(known)))
    # Samples are named to a pattern, whereas gene symbols start with any letter.
    initials = some.str.slice(0, 1).n_unique()
    symbols = share(some, _SYMBOL) if may_be_symbols and initials >= max(3, min(len(some), 20) / 3) else 0
    return max(2 * in_clinical, share(some, SAMPLE_NAME)) - max(share(some, FEATURE_NAME), symbols / 2)
