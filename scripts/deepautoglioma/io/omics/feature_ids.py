"""One name for each gene or CpG, however the file spells it."""

from collections.abc import Collection

import pandas as pd
import polars as pl

from deepautoglioma.names import feature_key

CPG = r"^(?:cg\d{6,}|ch\.[\dXY]+\.\d+[FR]?)"
ENSEMBL_GENE = r"^ENS[A-Z]*G\d{6,}"
TRANSCRIPT = r"^ENS[A-Z]*T\d{6,}"
PLATFORM_ID = r"^(?:ENS[A-Z]*[GT]\d{6,}|[NX][MR]_\d|ILMN_\d+|A_\d+_P\d+|AFFX|TC\w+\.hg\.|.+_(?:at|st)$|\d+$)"
"""Ids that say nothing to a biologist or to another platform until they are mapped to symbols."""

_NOT_A_FEATURE = r"^(?:N_(?:unmapped|multimapping|noFeature|ambiguous)$|__|(?i:(?:grand )?total:?$))"
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sep|sept|oct|okt|nov|dec|dez)"
_DATE = (
    rf"(?i)^(?:X?\d\d?[-./ ] ?{_MONTH}(?:[-./ ]\d+)?|{_MONTH}[-./ ]\d\d?"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?[/.]\d\d?[/.]\d{2,4})$"
)
_DATE_SERIAL = r"^(?:3[6-9]|4\d)\d{3}$"
_DECORATIONS = {
    r"^ENS[A-Z]*T[^|]+\|(?:[^|]*\|){4}([^|]+)\|.*$": "$1",  # GENCODE's transcripts, from salmon or kallisto
    r"^(?:\?|(?:ENS[A-Z]*G|M?STRG)[\d.]+)\|(.+)$": "$1",
    r"^ENS[A-Z]*G[\d.]+_(?:PAR_Y_)?([A-Z][^_]*)$": "$1",  # RSEM's --append-names
    r"^([^|]+)\|.*$": "$1",
    r"^(ENS[A-Z]*[GT]\d+)\.\d+(?:_\d+)?(?:_PAR_Y)?$": "$1",
    r"^([NX][MR]_\d+)\.\d+$": "$1",
    r"^(\d+)\.0$": "$1",
    r"_[TB][CO][12]\d+$": "",
    r"^(?:CG|Cg)(\d{8})$": "cg$1",
}
EXCLUDED = "in the list of features to leave out"
EXCEL_DATE = "a gene symbol that Excel turned into a date"


def canonical(names: pl.Series) -> pl.Series:
    """Standardise names: symbols lose '|entrez', Ensembl ids their versions, CpGs their EPIC v2 suffixes.

    Parameters
    ----------
    names : polars.Series
        Of genes, transcripts or CpGs. It is not changed.
    """
    decorated = names.str.contains(r"[|._]|^C[Gg]").arg_true()  # of a 450K array's names, hardly any
    bare = names.gather(decorated)
    for pattern, kept in _DECORATIONS.items():
        bare = bare.str.replace(pattern, kept)
    return names.clone().scatter(decorated, bare)


def name_features(
    ids: pl.Series, symbols: dict[str, str], excluded: Collection[str], standardise: bool = True
) -> pl.DataFrame:
    """Give each feature of a file its standard name, and decide which to leave out.

    Parameters
    ----------
    ids : polars.Series
        The names in the file.
    symbols : dict of str to str
        The feature map, from id to gene symbol. May be empty.
    excluded : collection of str
        The `feature_key` of each feature that the user wants left out.
    standardise : bool, default True
        False keeps names as they are written, as for proteins, where 'AKT1|Akt_pS473' is not 'AKT1|Akt'.

    Returns
    -------
    polars.DataFrame
        For each id, in order: `original`, its `feature` name, and the `reason` to leave it out, or null.
    """
    original, feature = pl.col("original"), pl.col("feature")
    frame = pl.DataFrame({"original": ids, "bare": canonical(ids) if standardise else ids})
    frame = frame.with_columns(feature=pl.col("bare").replace(symbols) if symbols else pl.col("bare"))
    among_symbols = pl.lit(share(ids, r"^\d+$") < 0.2)
    reason = (
        pl.when(original == "")
        .then(pl.lit("the row has no name"))
        .when(original.str.contains(_NOT_A_FEATURE))
        .then(pl.lit("a summary row, not a feature"))
    )
    if standardise:
        date = feature.str.contains(_DATE) | (among_symbols & original.str.contains(_DATE_SERIAL))
        reason = reason.when(date).then(pl.lit(EXCEL_DATE))
    if symbols:
        unmapped = (feature == pl.col("bare")) & feature.str.contains(PLATFORM_ID)
        reason = reason.when(unmapped).then(pl.lit("the feature map gives it no single gene"))
    if excluded:
        listed = feature_key(frame["feature"]).isin(excluded) | feature_key(frame["bare"]).isin(excluded)
        reason = reason.when(pl.Series(listed)).then(pl.lit(EXCLUDED))
    return frame.select("original", "feature", reason=reason)


def entrez_ids(changes: pd.DataFrame) -> dict[str, str]:
    """The feature that each row named SYMBOL|entrez became, by that id. An old symbol alone may be ambiguous.

    Parameters
    ----------
    changes : pandas.DataFrame
        The `original` name and the `feature` of each renamed row.
    """
    parts = (name.rpartition("|") for name in changes["original"])
    named = zip(parts, changes["feature"], strict=True)
    return {entrez: feature for (symbol, _, entrez), feature in named if symbol and entrez.isdigit()}


def share(names: pl.Series, pattern: str) -> float:
    """Estimate the fraction of names that match a pattern, from a few thousand evenly spaced ones.

    Parameters
    ----------
    names : polars.Series
    pattern : str
        A regular expression, which may match anywhere in a name.
    """
    some = names.gather_every(max(1, len(names) // 2000))
    return int(some.str.contains(pattern).sum()) / max(1, len(some))


def platform_id(features: pd.Index) -> str:
    """One of the features, if most are ids that `PLATFORM_ID` matches; otherwise ''.

    Parameters
    ----------
    features : pandas.Index
    """
    return features[len(features) // 2] if share(pl.Series(list(features)), PLATFORM_ID) > 0.5 else ""


def are_cpgs(names: pl.Series) -> bool:
    """Whether most names are Illumina CpG ids.

    Parameters
    ----------
    names : polars.Series
    """
    return share(names, CPG) > 0.5
