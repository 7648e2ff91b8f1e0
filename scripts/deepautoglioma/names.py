"""Matching names that people, portals and R spell in different ways, and quoting them in messages.

Options are checked with these before the thread limits are set, so NumPy and pandas load only on use.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from deepautoglioma.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

MOST_SUGGESTED, MOST_LISTED = 3, 150
_PUNCTUATION = re.compile(r"[^\w\n]|_")
_R_PREFIX = re.compile(r"^X(?=\d)", re.MULTILINE)


def feature_key(names: Iterable[str]) -> "pd.Index":
    """Make keys for matching names, which ignore case and the changes that R makes to names.

    HLA-A, hla_a and HLA.A have the same key, as do 7SK and X7SK.

    Parameters
    ----------
    names : iterable of str
        None may hold a line break.

    Returns
    -------
    pandas.Index
        A key for each name, in order.
    """
    import pandas as pd

    names = list(names)
    # One pass over one string is several times quicker than a pass for each of 485,577 names.
    text = _R_PREFIX.sub("", _PUNCTUATION.sub(".", "\n".join(names).upper()))
    return pd.Index(text.split("\n") if names else [], dtype=object)


def match_features(wanted: "pd.Index", given: "pd.Index") -> "np.ndarray":
    """Find features by exact name or, failing that, by an unambiguous `feature_key`.

    Parameters
    ----------
    wanted : pandas.Index
        The names to look for.
    given : pandas.Index
        The unique names to look among.

    Returns
    -------
    numpy.ndarray of shape (len(wanted),)
        Positions in `given`; -1 where there is no match.
    """
    import numpy as np
    import pandas as pd

    columns = given.get_indexer(wanted)
    unused = np.ones(len(given), bool)
    unused[columns[columns >= 0]] = False
    if unused.any() and (columns < 0).any():
        places = pd.Series(np.flatnonzero(unused), feature_key(given[unused]))
        places = places[~places.index.duplicated(keep=False)]
        columns[columns < 0] = places.reindex(feature_key(wanted[columns < 0]), fill_value=-1)
    return columns


def plain(text: str) -> str:
    """Normalise text for comparison: Unicode NFKC, lower case and no white space.

    Parameters
    ----------
    text : str
    """
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def column_key(name: str) -> str:
    """Normalise a column's name for comparison: as `plain`, and without punctuation.

    Parameters
    ----------
    name : str
        'OS.time' and 'os_time' both give 'ostime'.
    """
    return re.sub(r"[\W_]", "", plain(name))


def matching_columns(columns: Iterable[str], name: str) -> list[str]:
    """Find the columns that a name typed by the user may mean.

    An exact match is tried first, then one that ignores case and spacing, then one that also ignores
    punctuation.

    Parameters
    ----------
    columns : iterable of str
        The table's columns.
    name : str
        As typed.

    Returns
    -------
    list of str
        The matches under the first rule that finds any; empty if none does.
    """
    columns = list(columns)
    for spelling in (str, plain, column_key):
        if found := [column for column in columns if spelling(column) == spelling(name) != ""]:
            return found
    return []


def find_column(frame: "pd.DataFrame", name: str, where: object) -> str:
    """Return a table's own spelling of the column that the user named.

    Parameters
    ----------
    frame : pandas.DataFrame
    name : str
        As typed; see `matching_columns`.
    where : object
        Names the file in messages.

    Raises
    ------
    InputError
        If no column matches, or several do.
    """
    found = matching_columns(frame.columns, name)
    if len(found) > 1:
        raise InputError(f"{where}: '{name}' could mean any of the columns {listed(found)}. Rename one.")
    if not found:
        raise no_such_column(frame.columns, name, where)
    return found[0]


def no_such_column(columns: Iterable[str], name: str, where: object) -> InputError:
    """Build the error for a column that is absent. The caller raises it.

    Parameters
    ----------
    columns : iterable of str
        The columns that exist, which the message lists.
    name : str
        The one that was asked for.
    where : object
        Names the file.
    """
    return InputError(f"{where}: there is no column '{name}'. {suggested(name, columns)}")


def nearest(name: str, valid: Sequence[str]) -> list[str]:
    """Find up to three names that a mistyped one may mean, the likeliest first.

    Parameters
    ----------
    name : str
        As typed.
    valid : sequence of str
        The names that there are.
    """
    typed, spellings = column_key(name), {column_key(other): other for other in reversed(valid)}
    keys = get_close_matches(typed, spellings, MOST_SUGGESTED, cutoff=0.7)
    # 'age' is far from 'age_at_diagnosis' by its letters, but is a likely slip.
    holding = [key for key in spellings if _holds(key, typed) or _holds(typed, key)]
    keys += sorted(holding, key=lambda key: (not key.startswith(typed), abs(len(key) - len(typed)), key))
    return [spellings[key] for key in dict.fromkeys(keys)][:MOST_SUGGESTED]


def _holds(whole: str, part: str) -> bool:
    return part in whole if len(part) > 2 else len(part) == 2 and whole.startswith(part)


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """Ask whether one of the `nearest` names was meant, after a space; '' if none is near.

    Parameters
    ----------
    name : str
        As typed.
    valid : iterable of str
        The names that there are.
    """
    quoted = [listed([near]) for near in nearest(name, list(valid))]
    return f" Did you mean {joined(quoted, 'or')}?" if quoted else ""


def suggested(name: str, valid: Iterable[object]) -> str:
    """Write the remedy for a name that is not valid: the nearest names, if any is near, and then all.

    Parameters
    ----------
    name : str
        As typed.
    valid : iterable
        The names that there are.
    """
    names = list(map(str, valid))
    return f"{did_you_mean(name, names)} Choose from: {listed(names, MOST_LISTED)}.".lstrip()


def natural_key(name: str) -> str:
    """Make a sort key that puts S2 before S10.

    Parameters
    ----------
    name : str
    """
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def listed(names: Iterable[object], most: int = 5) -> str:
    """Quote names for a message, as in "'a', 'b' and 3 more".

    Parameters
    ----------
    names : iterable
        Each is cut after 80 characters.
    most : int, default 5
        How many to show. The rest are counted.
    """
    texts = [str(name) for name in names]
    shown = ", ".join(f"'{text if len(text) <= 80 else text[:80] + '…'}'" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def joined(names: Iterable[str], word: str = "and") -> str:
    """Join names for a sentence, as in 'expression, methylation and protein'.

    Parameters
    ----------
    names : iterable of str
        At least one.
    word : str, default 'and'
        What comes before the last.
    """
    *others, last = names
    return f"{', '.join(others)} {word} {last}" if others else last


def capitalised(name: str) -> str:
    """Give a name a capital to start a sentence with, unless it has capitals of its own, as miRNA does.

    Parameters
    ----------
    name : str
    """
    return name.capitalize() if name.islower() else name


def counted(number: int, noun: str) -> str:
    """Write a count with its noun, as in '1 sample' or '1,200 samples'.

    Parameters
    ----------
    number : int
    noun : str
        A singular whose plural ends in an added 's'.
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(probability: float) -> str:
    """Format a probability as a whole percentage, but never as 0% or 100%: no model is that sure.

    Parameters
    ----------
    probability : float
        From 0 to 1.
    """
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"
