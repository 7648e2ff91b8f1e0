"""The kinds of omic: how each is named, read, normalised and checked. An omic's name gives its kind."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

EXPRESSION, METHYLATION = "expression", "methylation"
"""The two omics that promoter pairing, driver genes and the glioma reference know by name."""


class Scale(Enum):
    """What an omic's values are, once they have been read."""

    LOG2 = auto()
    """Abundances, on a log2 scale with no absolute level."""
    BETA = auto()
    """Fractions from 0 to 1."""
    BINARY = auto()
    AS_GIVEN = auto()


@dataclass(frozen=True)
class OmicKind:
    """One row of `KINDS`.

    Parameters
    ----------
    name : str
    words : tuple of str
        An omic is of this kind if its name has one of these words.
    feature : str
        What reports call one of its features.
    scale : Scale
        Omics on a log2 scale are normalised sample by sample, by rank.
    has_usual_profile : bool, default True
        Whether every tumour has a profile like the others', against which a new sample can be checked. A
        tumour with no mutation or no change in copy number is still a tumour.
    """

    name: str
    words: tuple[str, ...]
    feature: str
    scale: Scale
    has_usual_profile: bool = True


KINDS = (
    OmicKind(EXPRESSION, ("expression", "mrna", "rna", "rnaseq"), "gene", Scale.LOG2),
    OmicKind(METHYLATION, ("methylation", "dnam", "meth"), "CpG", Scale.BETA),
    OmicKind("copy-number", ("copynumber", "cnv", "cna", "scna", "gistic"), "gene", Scale.AS_GIVEN, False),
    OmicKind("mutations", ("mutation", "mutations", "mut", "snv"), "gene", Scale.BINARY, False),
    OmicKind("mirna", ("mirna", "mirnas", "microrna"), "miRNA", Scale.LOG2),
    OmicKind("protein", ("protein", "proteins", "proteome", "proteomics", "rppa"), "protein", Scale.AS_GIVEN),
)
OTHER = OmicKind("other", (), "feature", Scale.AS_GIVEN)


def kind_of(omic: str) -> OmicKind:
    """Find an omic's kind from its name, such as "CNV", "copy_number" or "protein expression".

    Parameters
    ----------
    omic : str
        The name that the user gave. Of two kinds in it, the later row of `KINDS` is the more specific.
    """
    parts = re.findall("[a-z]+", omic.lower())
    words = {*parts, *map(str.__add__, parts, parts[1:])}
    return next((kind for kind in reversed(KINDS) if words & set(kind.words)), OTHER)


def in_order(omics: Iterable[str]) -> list[str]:
    """Sort omics as `KINDS` does, and then by name, so that the order in which they were given never counts.

    Parameters
    ----------
    omics : iterable of str
    """
    return sorted(omics, key=lambda omic: ((*KINDS, OTHER).index(kind_of(omic)), omic))
