"""What a sample's name says: TCGA barcodes, and names that R or a file system has changed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from deepautoglioma.errors import InputError
from deepautoglioma.names import feature_key, listed
from deepautoglioma.omic_kinds import KINDS
from deepautoglioma.option_names import option_label

BARCODE = re.compile(r"TCGA[-._ ]([A-Z0-9]{2})[-._ ]([A-Z0-9]{4})(?![A-Z0-9])(?:[-._ ](\d\d)(?!\d))?", re.I)
_TISSUES = {
    "01": "primary",
    "03": "primary",  # of a blood cancer, from blood
    "09": "primary",  # of a blood cancer, from marrow
    "02": "recurrent",
    "04": "recurrent",
    "40": "recurrent",
    "05": "second primary",
    "06": "metastatic",
    "07": "metastatic",
}
_NORMAL_KINDS = {
    "10": "blood",
    "11": "normal tissue",
    "12": "buccal cells",
    "13": "immortalised cells",
    "14": "bone marrow",
}
"""Only solid tissue is what a tumour is diluted with, so only its name says normal."""
_OMIC_WORDS = re.compile(
    r"(?<![^\W_])(m?rna([-_ ]?seq)?|(gene[-_ ]?)?expr(ession)?|exp|gex|(dna[-_ ]?)?meth(yl(ation)?)?|dnam"
    r"|betas?([-_ ]?values)?|m[-_]?values|(raw[-_ ]?)?counts|tpm|[fr]pkm|rsem|(hm)?(27|450|850)k|hm(27|450)"
    r"|epic(v2)?|matrix|copy[-_ ]?number|"
    + "|".join(word for kind in KINDS for word in kind.words)
    + r")(?![^\W_])",
    re.I,
)
_EXTENSIONS = re.compile(
    r"(\.(gz|zip|tsv|txt|csv|tab|tabular|xlsx|dat|counts?|htseq|genes|isoforms|results|sf|gct|ctab"
    r"|fpkm_tracking)|(^|[._])(abundance|quant|gene_abund|featureCounts)"
    r"|[._]?ReadsPerGene\.out|^(genes|isoforms|t_data))+$",
    re.I,
)


def sample_id(name: str) -> str:
    """Cut a TCGA barcode down to its patient, such as TCGA-06-0125.

    Parameters
    ----------
    name : str
        A sample's name. If it is not a barcode, it is returned unchanged.
    """
    match = BARCODE.match(name)
    return f"TCGA-{match[1]}-{match[2]}".upper() if match else name


def tissue_of(name: str) -> str | None:
    """Read the kind of tissue from the sample type code of a TCGA barcode.

    Parameters
    ----------
    name : str
        A sample's name.

    Returns
    -------
    str or None
        Such as 'primary', 'recurrent' or 'normal'; None if the name has no such code.
    """
    match = BARCODE.match(name)
    if not match or not match[3]:
        return None
    return _TISSUES.get(match[3], "normal" if match[3].startswith("1") else f"type {match[3]}")


def specimen_id(name: str) -> str:
    """As `sample_id`, but a TCGA normal keeps its sample type code, which tells it from the tumour.

    Parameters
    ----------
    name : str
        A sample's name. TCGA-06-0125-11A gives TCGA-06-0125-11.
    """
    match = BARCODE.match(name)
    return f"{sample_id(name)}-{match[3]}" if match and normal_kind(name) else sample_id(name)


def normal_kind(name: str) -> str | None:
    """Read from a TCGA barcode what kind of normal sample it is.

    Parameters
    ----------
    name : str
        A sample's name.

    Returns
    -------
    str or None
        Such as 'blood' or 'normal tissue'; None for a tumour, and for any other name.
    """
    match = BARCODE.match(name)
    return _NORMAL_KINDS.get(match[3]) if match else None


def source_site(name: str) -> str | None:
    """Read the code of the tissue source site from a TCGA barcode.

    Parameters
    ----------
    name : str
        A sample's name.

    Returns
    -------
    str or None
        '06' for TCGA-06-0125; None if the name is not a barcode.
    """
    match = BARCODE.match(name)
    return match[1].upper() if match else None


def without_omic(name: str) -> str:
    """Remove the words that say what was measured: 'smith_rna' gives 'smith'.

    Parameters
    ----------
    name : str
        The name of a sample or of a file.
    """
    return re.sub(r"^[\W_]+|[-_.,:; ]+$|(?<=[-_. ])[-_. ]+", "", _OMIC_WORDS.sub("", name))


def name_from_file(file_name: str) -> str:
    """Derive a sample's name from the name of its file, by removing the extensions.

    Parameters
    ----------
    file_name : str
        May include folders. If it is a program's fixed name, such as quant.sf, the folder's name is used.
    """
    *folders, name = file_name.split("/")
    stem = _EXTENSIONS.sub("", name) or "".join(folders[-1:]) or file_name
    match = BARCODE.search(stem)
    return stem[match.start() :] if match else stem


def sample_keys(names: Iterable[str]) -> list[str]:
    """Make keys for matching samples between files: the `feature_key` of each `sample_id`.

    Parameters
    ----------
    names : iterable of str
    """
    return list(feature_key(map(sample_id, names)))


def respelled(ids: Iterable[str], known: Collection[str]) -> list[str]:
    """Give ids their known spelling, where only case or punctuation differs and the match is unambiguous.

    Parameters
    ----------
    ids : iterable of str
    known : collection of str
        The spellings to prefer, such as the clinical table's.

    Returns
    -------
    list of str
        One for each of `ids`, in order; unchanged where there is no such match.
    """
    ids, known = list(ids), set(known)
    unknown, unmatched = list(set(ids) - known), list(known - set(ids))
    unknown_keys, unmatched_keys = sample_keys(unknown), sample_keys(unmatched)
    spelling = dict(zip(unmatched_keys, unmatched, strict=True))
    counts = Counter(unknown_keys + unmatched_keys)
    changes = {
        name: spelling[key]
        for name, key in zip(unknown, unknown_keys, strict=True)
        if key in spelling and counts[key] == 2
    }
    return [changes.get(name, name) for name in ids]


def nothing_in_common(
    first: object, ours: Iterable[str], second: object, theirs: Iterable[str]
) -> InputError:
    """Build the error for two files that share no patient. The caller raises it.

    Parameters
    ----------
    first, second : object
        Name the two files.
    ours, theirs : iterable of str
        The ids in the first and in the second, of which the message shows a few.
    """
    shown = [listed(sorted(ids)[:2]) or "none of the chosen tissue" for ids in (ours, theirs)]
    return InputError(
        f"{first} and {second} have no patient in common. Use the same ids in both, or rename samples with "
        f"{option_label('sample_sheet')}. The first has {shown[0]}; the second has {shown[1]}."
    )
