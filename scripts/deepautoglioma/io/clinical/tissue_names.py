"""What the name of a tissue, of a clinical column or of a file of controls says."""

import re

from deepautoglioma.io.text.sample_ids import name_from_file, without_omic
from deepautoglioma.names import column_key

_TISSUE_COLUMN = re.compile(
    r".*(sample|tissue|prs|specimen|tumou?r)(type|status|class)|(tumou?r(or|vs)?normal)|recurrence|type"
    r"|(tissue|sourcename|diseasestat(e|us)|histology|diagnosis)(ch1)?"
)
_NOT_TUMOUR = (
    r"(non ?|no |not )(tumou?r(al|ous)?|neoplastic|cancer(ous)?|malignant|glioma|diseased?)"
    r"|(tumou?r|cancer) (adjacent|free)|adjacent (to )?(the )?(tumou?r|cancer)"
    r"|(peri|para) ?(tumou?r(al)?|cancerous)"
)
_NORMAL = r"normals?|healthy"
_LIKELY_NORMAL = (
    r"adjacent|controls?|ctrl|nat|uninvolved|unaffected|epilep\w+|gliosis|gtex"
    r"|brains?|cortex|cortices|cerebellum|cerebrum|hippocampus|(white|gr[ae]y) matter"
)
_DISEASE = (
    r"\w*(?<!str)omas?|\w*emias?|\w*tumou?r\w*|cancer\w*|neoplas\w+|malignan\w+|metasta\w+|mets?|like|alikes?"
    r"|lookalikes?|pnets?|at ?rt|dnets?|gbm|lgg|medullo|pilocytic|embryonal|rhabdoid|cell ?lines?|karyotype"
)


def is_tissue_column(name: str) -> bool:
    """Whether a clinical column says what kind of tissue each sample is, judging by its name.

    Parameters
    ----------
    name : str
        Such as 'sample_type' or 'histology'.
    """
    return _TISSUE_COLUMN.fullmatch(column_key(name)) is not None


def is_normal(kind: str) -> bool:
    """Whether a kind of control is normal tissue: 'cerebellum' is, 'cerebellar astrocytoma' is not.

    Parameters
    ----------
    kind : str
        The user's description of a sample that is known to be a control.
    """
    return _means_normal(kind, f"{_NORMAL}|{_LIKELY_NORMAL}|{_NOT_TUMOUR}")


def is_plainly_normal(value: str) -> bool:
    """Whether a value in a clinical table can only mean normal tissue.

    This is stricter than `is_normal`: among tumours, 'cerebellum' is a site and 'tumour free' an outcome.

    Parameters
    ----------
    value : str
    """
    return _means_normal(value, f"{_NORMAL}|^(control|adjacent)( brain| tissue)?$|(?!.*free)({_NOT_TUMOUR})")


def kind_from_file(file_name: str) -> str:
    """Derive a kind of control from a file's name; 'control' if the name says nothing.

    Parameters
    ----------
    file_name : str
        'normal_brain_rna.tsv' and 'normal brain 2' both give 'normal brain'.
    """
    words = re.sub(r"[\W_]+\d+$|_", " ", without_omic(name_from_file(file_name)))
    return " ".join(words.split()) or "control"


def _means_normal(text: str, normal: str) -> bool:
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))
    rest = re.sub(rf"\b({_NOT_TUMOUR})\b", "", words)
    return bool(re.search(rf"\b({normal})\b", words)) and not re.search(rf"\b({_DISEASE})\b", rest)
