"""Survival times in days, from a clinical table's text."""

import re
from collections.abc import Sequence

import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.errors import InputError
from deepautoglioma.io.text.numbers import parse_column
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import column_key, counted, listed
from deepautoglioma.option_names import option_label

DAYS_IN = DAYS_PER_UNIT | {"weeks": 7.0}
LONGEST_FOLLOW_UP_IN_DAYS = 75 * DAYS_IN["years"]
LONGEST_MEDIAN_IN_DAYS = 25 * DAYS_IN["years"]
"""Excel, SAS, Stata and R store a date as the days since 1900, 1960 or 1970, which is far more."""
SHORT_STUDY_IN_DAYS, SHORT_UPPER_QUARTILE_IN_DAYS = 300, 200
"""Times below either are more likely to be weeks, months or years."""
FEWEST_TO_JUDGE = 10
ROUNDING_IN_DAYS = 31
"""Registries often know only the month of a death or a visit."""
ALIVE_WITH_DEATH = "a living patient with a time of death"
SEEN_AFTER_DEATH = "a follow-up later than the death"
_UNITS = {
    "days": r"days?|\(d\)",
    "weeks": r"weeks?|\bwks?\b|\(w\)",
    "months": r"months?|\bmos?\b|\bmths?\b|\(m\)",
    "years": r"years?|\byrs?\b|\(y\)",
}
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(
    rf"\d{{4}}[-/]\d\d?\b|\d\d?/\d{{4}}$|\d{{1,4}}([-/.])\d\d?\1\d"
    rf"|(?:\d\d?[-/. ]*)?{_MONTH}\b|\d\d?{_MONTH}\d",
    re.IGNORECASE,
)
_DEATH, _FOLLOW_UP = "death|dead|died|deceased", "follow|contact|alive|cens|last"
_DATES_REMEDY = (
    "Name a column of days since diagnosis. To make one in a spreadsheet, subtract the date of diagnosis "
    "from the date of death or last contact, and format the result as a number."
)


def read_days(
    columns: Sequence[tuple[pd.DataFrame, str, object]], unit: str | None, remarks: Remarks
) -> list[pd.Series]:
    """Read columns of survival times as days.

    Parameters
    ----------
    columns : sequence of (pandas.DataFrame, str, object)
        For each column: its table of text, its name, and what names the file in messages.
    unit : {'days', 'weeks', 'months', 'years'} or None
        The user's choice. If None, the unit is what the column's name or a column of units says, or days.
    remarks : Remarks
        Takes a note of each unit that was inferred.

    Returns
    -------
    list of pandas.Series
        Indexed like the tables. Negative times are kept, for the caller to report.

    Raises
    ------
    InputError
        For dates, impossible times, and times of no stated unit that are too short to be days.
    """
    times, assumed = [], []
    for table, name, source in columns:
        where = f"{source}, column '{name}'"
        stated = _stated_unit(table, name, unit, where, remarks)
        times.append(_as_days(table[name], stated, where))
        if not stated:
            assumed.append(times[-1])
    if assumed:
        _check_days_are_likely(assumed, columns[-1][2], remarks)
    return times


def _words(name: object) -> str:
    """A name such as OS_wks or lastContactDate in lower case, with spaces between its words."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()


def _units_in(text: object) -> list[str]:
    return [unit for unit, pattern in _UNITS.items() if re.search(pattern, _words(text))]


def _stated_unit(
    table: pd.DataFrame, name: str, chosen: str | None, where: str, remarks: Remarks
) -> str | None:
    stated, stated_by = _units_in(name), "its name"
    stem = column_key(name).removesuffix("time")
    of_units = [other for other in table if re.fullmatch(f"({stem})?(time)?units?", column_key(other))]
    if len(stated) != 1 and of_units:  # as Xena's OS.unit beside OS.time
        stated_by = f"the column '{of_units[0]}'"
        stated = sorted({unit for cell in table[of_units[0]].dropna().unique() for unit in _units_in(cell)})
        if len(stated) > 1:
            raise InputError(f"{where}: {stated_by} says {listed(stated)}. Give all times in one unit.")
    if len(stated) != 1:
        return chosen
    if chosen and chosen != stated[0]:
        raise InputError(
            f"{where}: {stated_by} says {stated[0]}, but {option_label('time_unit')} is set to {chosen}. Set "
            f"it to {stated[0]}, or rename the column."
        )
    if not chosen and stated != ["days"]:
        remarks.note(f"Times in '{name}' were read as {stated[0]}, as {stated_by} says.")
    return stated[0]


def _as_days(cells: pd.Series, unit: str | None, where: str) -> pd.Series:
    if len(dates := cells[[bool(_DATE.match(str(cell))) for cell in cells]]):
        raise InputError(
            f"{where}, {dates.index[0]}: it holds dates, such as '{dates.iloc[0]}', not times. "
            + _DATES_REMEDY
        )
    numbers = parse_column(cells, where)
    days, known = numbers * DAYS_IN[unit or "days"], numbers.dropna()
    named_date = re.search(r"\b(dates?|dt|dob|dod)\b", _words(cells.name)) and not _units_in(cells.name)
    calendar_years = len(known) >= 5 and known.between(1950, 2100).all()
    if len(known) and (calendar_years or (named_date and known.min() > 1900)):
        raise InputError(
            f"{where}: it holds dates stored as numbers, such as {cells[known.index[0]]}, not times. "
            + _DATES_REMEDY
        )
    if len(known) > 2 and days.abs().median() > LONGEST_MEDIAN_IN_DAYS:
        raise InputError(
            f"{where}: read as {unit or 'days'}, half of its times are over "
            f"{days.abs().median() // DAYS_IN['years']:,.0f} years. Correct {option_label('time_unit')}, "
            f"unless they are ages or dates stored as numbers. {_DATES_REMEDY}"
        )
    if len(impossible := cells[days > LONGEST_FOLLOW_UP_IN_DAYS]):
        raise InputError(
            f"{where}, {impossible.index[0]}: {impossible.iloc[0]} {unit or 'days'} is longer than any "
            "follow-up. It may be a date, or a code for unknown. Correct the value or "
            f"{option_label('time_unit')}."
        )
    return days


def _check_days_are_likely(columns: list[pd.Series], source: object, remarks: Remarks) -> None:
    times = pd.concat(columns).loc[lambda days: days > 0]
    quartile, names = times.quantile(0.75), listed(days.name for days in columns)
    if not (times.max() < SHORT_STUDY_IN_DAYS or quartile < SHORT_UPPER_QUARTILE_IN_DAYS):
        return
    if len(times) >= FEWEST_TO_JUDGE:
        raise InputError(
            f"{source}, column {names}: nothing states the unit, and the times are short for days (three "
            f"quarters are at most {quartile:.3g}). Set {option_label('time_unit')} to days, weeks, months "
            "or years."
        )
    remarks.note(
        f"Times in {names} were read as days, yet the longest is only {times.max():g}. "
        f"If they are weeks, months or years, set {option_label('time_unit')} and run this again.",
        serious=True,
    )


def follow_up(
    times: list[pd.Series], event: pd.Series, source: object, remarks: Remarks
) -> tuple[pd.Series, pd.Series]:
    """Choose each patient's time, where the times to death and to last follow-up may be kept apart.

    Parameters
    ----------
    times : list of pandas.Series
        Days, each named after its column and indexed like `event`.
    event : pandas.Series
        1.0 for a death, 0.0 for a patient last seen alive and NaN for unknown.
    source : object
        Names the file in messages.
    remarks : Remarks
        Takes a warning for each kind of conflict.

    Returns
    -------
    time : pandas.Series
        Days to death or to last follow-up.
    conflicts : pandas.Series
        How a patient's times contradict their status or each other; None where they do not.

    Raises
    ------
    InputError
        If the columns give times for only the dead or only the living.
    """
    alive, dead = event == 0, event == 1
    to_death = min(times, key=lambda days: (not _names_death(days.name), days[alive].count()))
    last_seen = pd.concat(times, axis=1).max(axis=1)
    time = to_death.where(dead, last_seen)
    conflicts = pd.Series(None, event.index, object)
    # Some tables fill the column of deaths for the living too: with 0, or with their follow-up.
    timed = alive & (to_death > 0)
    differs = pd.concat(times, axis=1).nunique(axis=1) > 1
    filled_in = timed.sum() > alive.sum() / 2 and not (differs & timed).any()
    if not filled_in and (_names_death(to_death.name) or (len(times) > 1 and timed.sum() < alive.sum() / 2)):
        conflicts[timed] = ALIVE_WITH_DEATH
        conflicts[dead & (to_death >= 0) & (last_seen > to_death + ROUNDING_IN_DAYS)] = SEEN_AFTER_DEATH
    names = listed(days.name for days in times)
    for group, members in (("living", alive), ("dead", dead)):
        if members.sum() > 2 and time[members & conflicts.isna()].isna().all():
            raise InputError(
                f"{source}, column {names}: none of the {group} patients has a time that fits their status. "
                f"Check {option_label('event')}, and name both times in {option_label('time')}, as in "
                "days_to_death,days_to_last_followup."
            )
    for conflict, rows in conflicts.groupby(conflicts):
        remarks.note(
            f"In {source}, the columns {names} and '{event.name}' conflict for "
            f"{counted(len(rows), 'patient')} ({conflict}): {listed(rows.index, 10)}. "
            "Their survival is taken as unknown until the table is corrected.",
            serious=True,
        )
    return time, conflicts


def _names_death(name: object) -> bool:
    return bool(re.search(_DEATH, _words(name)) and not re.search(_FOLLOW_UP, _words(name)))


def check_deaths_are_timed(table: pd.DataFrame, name: str, source: object) -> None:
    """Refuse the time to last follow-up alone, where the table has later times of death.

    Parameters
    ----------
    table : pandas.DataFrame
        The clinical table's text.
    name : str
        The only time column that the user named.
    source : object
        Names the file in messages.

    Raises
    ------
    InputError
        If patients would be taken to have died at their last visit.
    """
    if not re.search(_FOLLOW_UP, _words(name)):
        return
    last_seen = pd.to_numeric(table[name], errors="coerce")
    for other in table:
        if _names_death(other) and _units_in(other) == _units_in(name) != [] and "age" not in _words(other):
            later = int((pd.to_numeric(table[other], errors="coerce") > last_seen).sum())
            if later:
                raise InputError(
                    f"{source}, column '{name}': {counted(later, 'patient')} died later than this, by the "
                    f"column '{other}'. Set {option_label('time')} to both: {other},{name}."
                )
