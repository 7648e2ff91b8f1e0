"""Labels and events, from a clinical table's text."""

import re

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import column_key, listed, plain, suggested
from deepautoglioma.option_names import option_label
from deepautoglioma.source import Source

DEAD = {"dead", "deceased", "died", "death", "event", "dod", "expired", "deadwithtumor", "deadtumorfree"}
ALIVE = {"alive", "living", "live", "censored", "censor", "awd", "ned", "losttofollowup", "noevent"}
YES, NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}


def code(text: str) -> str:
    """Normalise a value for comparison, ignoring case, spacing and a spreadsheet's '.0'.

    Parameters
    ----------
    text : str
    """
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain(text))


def read_labels(cells: pd.Series, remarks: Remarks) -> pd.Series:
    """Read class labels. Spellings that differ only in case, spacing or '.0' become the commonest of them.

    Parameters
    ----------
    cells : pandas.Series
        Text, with NaN for missing. '-' is missing too, unless '+' is also a label.
    remarks : Remarks
        Takes a note of each spelling that was changed.
    """
    cells = cells.map(lambda cell: " ".join(cell.split()), na_action="ignore")
    if "+" not in cells.to_numpy():  # beside '+', a dash is a class and not a gap
        cells = cells.mask(cells == "-")
    counts = cells.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    usual: dict[str, str] = {}
    for spelling in counts.index:
        if usual.setdefault(code(spelling), spelling) != spelling:
            remarks.note(f"The label '{spelling}' was read as '{usual[code(spelling)]}'.")
    return cells.map(lambda cell: usual[code(cell)], na_action="ignore").astype(object)


def read_events(cells: pd.Series, death: str | None, source: Source) -> pd.Series:
    """Read a column that says who died.

    Parameters
    ----------
    cells : pandas.Series
        Text, named after the column and indexed by each row's place in the file.
    death : str or None
        The value that means death, or several separated by commas. If None, the values must tell.
    source : Source
        The file, for messages.

    Returns
    -------
    pandas.Series
        1.0 for a death, 0.0 for a patient last seen alive and NaN for unknown.
    """
    codes = cells.map(code, na_action="ignore").astype(object).mask(cells == "-")
    found = sorted(set(codes.dropna()))
    where = f"{source}, column '{cells.name}'"
    if death is not None:
        return codes.isin(_death_codes(death, found, where)).astype(float).where(codes.notna())
    meanings = {value: _died(value) for value in found}
    if _one_means_death(plain(str(cells.name))):
        meanings |= {value: float(value in YES) for value in found if value in YES | NO}
    if unclear := [value for value, meaning in meanings.items() if meaning is None]:
        line = codes.index[codes == unclear[-1]][0]
        by_name = set(unclear) <= YES | NO
        why = "a column of this name may be coded either way, so it" if by_name else "it"
        raise InputError(
            f"{where}: {why} does not tell who died. Set {option_label('event_value')} to the value of those "
            f"who died. The values are {listed(found, 8)} ('{cells[line]}' is on {line})."
        )
    return codes.map(meanings).astype(float)


def _death_codes(death: str, found: list[str], where: str) -> list[str]:
    """The values that mean death. If several others remain, each must clearly mean alive."""
    deaths = [code(death)] if code(death) in found else [code(value) for value in death.split(",")]
    others = [value for value in found if value not in deaths]
    if len(others) == len(found) > 1:
        raise InputError(
            f"{where}: none of its values is '{death}'. Correct {option_label('event_value')}. "
            f"{suggested(death, found)}"
        )
    unclear = [value for value in others if value not in NO and _died(value) != 0]
    if len(others) > 1 and unclear:
        raise InputError(
            f"{where}: it is unclear whether '{unclear[-1]}' means alive. List every value of the dead in "
            f"{option_label('event_value')}, with commas; write the living in one way, and leave unknown "
            f"cells empty. The values are {listed(found, 8)}."
        )
    return deaths


def _one_means_death(name: str) -> bool:
    """A column called 'censored' or 'alive' may be coded either way, unless its name gives the code."""
    dead = "(?:dead|death|deceased|died|(?<!no)event)"
    # R writes '0=dead, 1=alive' as 0.dead..1.alive, where the 1 belongs to the next word.
    starts_next_code = r"[=:]|\.+(?:alive|living|cens)[a-z]*+(?!\.+0)"
    if re.search(rf"{dead}[=:.]1(?!{starts_next_code})|(?<![=:])1[=:]{dead}", name):
        return True
    reverse = rf"{dead}[=:]0(?![=:])|0[=:](?:{dead}|yes)|1[=:]no"
    return not re.search(rf"cens|cnsr|alive|living|survived|{reverse}", name)


def _died(value: str) -> float | None:
    """cBioPortal writes 1:DECEASED and 0:LIVING, and likewise for other end points."""
    if match := re.match(r"([01]):", value):
        word = _died(value[2:])
        return float(match[1]) if word is None else word
    key = column_key(value)
    return float(key in DEAD) if key in DEAD | ALIVE else None
