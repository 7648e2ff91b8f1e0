"""What a sample's name says: TCGA barcodes, and names that R or a file system has changed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from deepautoglioma.errors import InputError
from deepautoglioma.names import feature_key, listed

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
    r"|epic(v2)?|matrix)(?![^\W_])",
    re.I,
)
_EXTENSIONS = re.compile(
    r"(\.(gz|zip|tsv|txt|csv|tab|tabular|xlsx|dat|counts?|htseq|genes|isoforms|results|sf|gct|ctab"
    r"|fpkm_tracking)|(^|[._])(abundance|quant|gene_abund|featureCounts)"
    r"|[._]?ReadsPerGene\.out|^(genes|isoforms|t_data))+$",
    re.I,
)


def sample_id(name: str) -> str:
    """The patient's part of a TCGA barcode; any other name as typed."""
    match = BARCODE.match(name)
    return f"TCGA-{match[1]}-{match[2]}".upper() if match else name


def tissue_of(name: str) -> str | None:
    """The kind of tissue that a TCGA barcode states, if it is long enough to."""
    match = BARCODE.match(name)
    if not match or not match[3]:
        return None
    return _TISSUES.get(match[3], "normal" if match[3].startswith("1") else f"type {match[3]}")


def specimen_id(name: str) -> str:
    """As `sample_id`, but the `name` of a TCGA normal keeps its code, which tells it from the tumour."""
    match = BARCODE.match(name)
    return f"{sample_id(name)}-{match[3]}" if match and normal_kind(name) else sample_id(name)


def normal_kind(name: str) -> str | None:
    """What a sample is, if its `name` is the barcode of one of TCGA's normal samples."""
    match = BARCODE.match(name)
    return _NORMAL_KINDS.get(match[3]) if match else None


def source_site(name: str) -> str | None:
    """The tissue source site in a `name` that is a TCGA barcode."""
    match = BARCODE.match(name)
    return match[1].upper() if match else None


def without_omic(name: str) -> str:
    """A file's `name` without the words that say what was measured: 'smith_rna' gives 'smith'."""
    return re.sub(r"^[\W_]+|[-_.,:; ]+$|(?<=[-_. ])[-_. ]+", "", _OMIC_WORDS.sub("", name))


def name_from_file(file_name: str) -> str:
    """The sample that `file_name` is of. Programs that give every file one name put it in the folder's."""
    *folders, name = file_name.split("/")
    stem = _EXTENSIONS.sub("", name) or "".join(folders[-1:]) or file_name
    match = BARCODE.search(stem)
    return stem[match.start() :] if match else stem


def sample_keys(names: Iterable[str]) -> list[str]:
    return list(feature_key(map(sample_id, names)))


def respelled(ids: Iterable[str], known: Collection[str]) -> list[str]:
    """Each id in its known spelling, where only case or R's dots differ and no other id could be meant."""
    ids, known = list(ids), set(known)
    strangers, unclaimed = list(set(ids) - known), list(known - set(ids))
    stranger_keys, unclaimed_keys = sample_keys(strangers), sample_keys(unclaimed)
    spelling = dict(zip(unclaimed_keys, unclaimed, strict=True))
    counts = Counter(stranger_keys + unclaimed_keys)
    changes = {
        name: spelling[key]
        for name, key in zip(strangers, stranger_keys, strict=True)
        if key in spelling and counts[key] == 2
    }
    return [changes.get(name, name) for name in ids]


def nothing_in_common(
    first: object, ours: Iterable[str], second: object, theirs: Iterable[str]
) -> InputError:
    shown = [listed(sorted(ids), 3) or "none of the chosen tissue" for ids in (ours, theirs)]
    return InputError(
        f"{first} and {second} have no patient in common. The first has {shown[0]}; the second has "
        f"{shown[1]}. Use the same ids in both, or give a sample sheet that renames the samples."
    )
