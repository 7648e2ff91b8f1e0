"""The kinds of omic: how each is named, read, normalised and checked. An omic's name gives its kind."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from deepautoglioma.errors import InputError
from deepautoglioma.names import suggested

EXPRESSION, METHYLATION = "expression", "methylation"
"""The two omics that promoter pairing, driver genes and the glioma reference know by name."""
MOST_OMICS = 12
LONGEST_NAME = 40
RESERVED_NAMES = (
    *("all", "both", "latent", "clinical", "obs", "rule"),
    *("sample", "used", "reason", "note", "flag", "control", "patient", "label", "time", "event"),
)
"""Words that settings, the cohort file and the stages' tables use beside the names of omics."""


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
    standard_names : bool, default True
        Whether its features are genes or CpGs, whose names are standardised. Other names stay as written.
    may_be_absolute : bool, default False
        Whether a sample may come as absolute numbers of copies, which are then turned into log2 ratios.
    """

    name: str
    words: tuple[str, ...]
    feature: str
    scale: Scale
    has_usual_profile: bool = True
    standard_names: bool = True
    may_be_absolute: bool = False


KINDS = (
    OmicKind(EXPRESSION, ("expression", "mrna", "rna", "rnaseq"), "gene", Scale.LOG2),
    OmicKind(METHYLATION, ("methylation", "dnam", "meth"), "CpG", Scale.BETA),
    OmicKind(
        "copy-number",
        ("copynumber", "cnv", "cna", "scna", "gistic"),
        "gene",
        Scale.AS_GIVEN,
        has_usual_profile=False,
        may_be_absolute=True,
    ),
    OmicKind(
        "mutations", ("mutation", "mutations", "mut", "snv"), "gene", Scale.BINARY, has_usual_profile=False
    ),
    OmicKind("mirna", ("mirna", "mirnas", "microrna"), "miRNA", Scale.LOG2, standard_names=False),
    OmicKind("lncrna", ("lncrna", "lncrnas", "lincrna"), "lncRNA", Scale.LOG2, standard_names=False),
    OmicKind(
        "protein",
        ("protein", "proteins", "proteome", "proteomics", "rppa"),
        "protein",
        Scale.AS_GIVEN,
        standard_names=False,
    ),
)
OTHER = OmicKind("other", (), "feature", Scale.AS_GIVEN, standard_names=False)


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


def omic_name(typed: str) -> str:
    """Check the name that a user gave an omic. It goes into file names, column names and lists.

    Parameters
    ----------
    typed : str

    Returns
    -------
    str
        The name as typed, except that a mere word for expression or methylation, such as "RNA-seq", becomes
        `EXPRESSION` or `METHYLATION`.
    """
    name = " ".join(typed.split())
    if not re.fullmatch(r"[^\W_][\w .+()-]*", name) or len(name) > LONGEST_NAME:
        raise InputError(
            f"'{name[:80]}' cannot be the name of an omic. Use up to {LONGEST_NAME} letters, digits, spaces "
            "and the signs . _ + - ( ), and start with a letter or a digit, as in copy-number."
        )
    if name.lower() in RESERVED_NAMES:
        raise InputError(f"'{name}' is a reserved word. Name the omic by what it measures, such as protein.")
    kind = kind_of(name)
    only_its_words = re.fullmatch(f"({'|'.join(kind.words)}|gene|dna)+", re.sub(r"[\W_]", "", name.lower()))
    return kind.name if only_its_words and kind.name in (EXPRESSION, METHYLATION) else name


def in_order(omics: Iterable[str]) -> list[str]:
    """Sort omics as `KINDS` does, and then by name, so that the order in which they were given never counts.

    Parameters
    ----------
    omics : iterable of str
    """
    return sorted(omics, key=lambda omic: ((*KINDS, OTHER).index(kind_of(omic)), omic))


def chosen_omics(setting: str, available: Iterable[str]) -> list[str]:
    """List the omics that a step's `omics` setting names, in order.

    Parameters
    ----------
    setting : str
        "all" (or "both"), or names joined by commas.
    available : iterable of str
        The omics that there are. InputError is raised if another is named.
    """
    omics = in_order(available)
    named = omics if setting in ("all", "both") else [name.strip() for name in setting.split(",")]
    if absent := [name for name in named if name not in omics]:
        raise InputError(f"There is no {absent[0]} data. {suggested(absent[0], omics)}")
    return [name for name in omics if name in named]
