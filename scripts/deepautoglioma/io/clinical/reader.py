"""Each sample's patient, label and survival, from the clinical tables."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical import outcomes
from deepautoglioma.io.clinical.clinical_table import ClinicalTable, link, read_clinical_table, stacked
from deepautoglioma.io.clinical.column_values import among, split_choice
from deepautoglioma.io.clinical.survival_times import check_deaths_are_timed, follow_up, read_days
from deepautoglioma.io.tables import Tables
from deepautoglioma.io.text.numbers import is_number
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.io.text.sample_ids import BARCODE, sample_id, sample_keys
from deepautoglioma.names import column_key, find_column, matching_columns, no_such_column, suggested
from deepautoglioma.option_names import option_label

_PATIENT_COLUMN = re.compile(r"(patient|case|subject|donor|participant)(id|identifier|number|no)?")

MOST_NUMERIC_COLUMNS = 30
"""A wider table with no word in it is no clinical table."""
NOT_CHOSEN = "not among the chosen samples"


@dataclass
class Clinical:
    """The clinical data, with a row for each sample. `text` holds every column of the files, unconverted."""

    samples: pd.DataFrame
    """Indexed by sample id: `patient`, and `label`, `time` and `event` where asked for."""
    text: pd.DataFrame
    set_aside: pd.Series
    """For each sample that the user's choice of samples or classes excludes, the reason."""
    flaws: pd.Series
    """For each sample whose survival was set to unknown, the reason."""
    is_subset: bool
    """Whether the user chose samples by a column, so that samples without a row are not among them."""


def read_clinical(options: Tables, ids: Collection[str] = ()) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read the clinical files, for the samples and classes that the user chose.

    Parameters
    ----------
    options : Tables
        As for `ClinicalFiles`.
    ids : collection of str, default ()
        The ids of the samples that have data, if known. They help to find the column of ids.

    Returns
    -------
    samples, text : pandas.DataFrame
        As in `Clinical`.
    """
    clinical = ClinicalFiles(options, Remarks()).match(ids)
    chosen = clinical.samples.index.difference(clinical.set_aside.index)
    return clinical.samples.loc[chosen], clinical.text.loc[chosen]


class ClinicalFiles:
    """The clinical table and the survival table, read but not yet matched to samples.

    They are opened before the matrices, so that a wrong column, value or code fails at once.

    Parameters
    ----------
    options : Tables
        The files (`clinical`, `survival_table`), their columns (`label`, `time`, `event`, `patient` and
        optionally `batch`), how to read them (`time_unit`, `event_value`) and which rows to use (`classes`,
        `keep`, `tissue`).
    remarks : Remarks
        Takes notes of how values were read.
    """

    def __init__(self, options: Tables, remarks: Remarks) -> None:
        self.options, self.remarks = options, remarks
        if bool(options.time) != bool(options.event):
            raise InputError(
                f"Survival needs both {option_label('time')} and {option_label('event')}. Name both, or "
                "neither."
            )
        if options.classes and not options.label:
            raise InputError(
                f"{option_label('classes')} needs a column of subtypes. Name it in {option_label('label')}."
            )
        times = [name.strip() for name in (options.time or "").split(",") if name.strip()]
        others = (options.label, options.event, options.patient, options.batch_column)
        names = [name for name in others if name]
        given = (options.clinical, *options.more_clinical, options.survival_table)
        sources = [source for source in given if source]
        self.tables = [read_clinical_table(source, (*names, *times)) for source in sources]
        self.where = " and ".join(map(str, sources))
        self.columns = list(dict.fromkeys(name for table in self.tables for name in table.frame))
        one_column = options.time and (not times or matching_columns(self.columns, options.time))
        self.times = [str(options.time)] if one_column else times  # a column's name may hold a comma
        for name in (*names, *self.times, *options.further_columns):
            self._find(name)
        if options.more_clinical:
            self._check_every_cohort_has(options.label, options.event, *self.times)
        self._check_values()

    def known_keys(self) -> set[str]:
        """The `sample_keys` of every value in a column that may hold ids."""
        return {key for table in self.tables for name in table.id_candidates() for key in table.keys(name)}

    def match(self, ids: Collection[str]) -> Clinical:
        """Find the tables' columns of ids, and read each sample's patient and outcomes.

        Parameters
        ----------
        ids : collection of str
            The ids of the samples that have data. May be empty.

        Returns
        -------
        Clinical
            For every sample in the tables, whether or not it is among `ids`.
        """
        keys = set(sample_keys(ids))
        for table in self.tables:
            table.key_by(table.id_column(keys), self.options.tissue)
        cohorts = 1 + len(self.options.more_clinical)
        self.tables[:cohorts] = [stacked(self.tables[:cohorts])]
        if len(self.tables) == 2:
            main, other = sorted(self.tables, key=lambda table: -len(keys & set(sample_keys(table.ids))))
            link(main, other)
        chosen = self._choose_rows(self.options.keep) if self.options.keep else None
        text = pd.concat([table.text() for table in self.tables], axis=1).sort_index()
        text = text.loc[:, ~text.columns.duplicated()].rename_axis("sample")
        samples = pd.DataFrame({"patient": self._patients(text)})
        reasons = pd.Series(None, text.index, object)
        if self.options.label:
            table, cells = self._find(self.options.label)
            samples["label"] = table.by_sample(outcomes.read_labels(cells, self.remarks))
            if self.options.classes:
                wanted = among(
                    samples["label"], self.options.classes, f"{table.source}, column '{cells.name}'"
                )
                reasons[~wanted & samples["label"].notna()] = "not one of the chosen classes"
        if chosen is not None:
            reasons[~text.index.isin(chosen)] = f"{NOT_CHOSEN} ({self.options.keep})"
        flaws = self._add_survival(samples) if self.times else pd.Series(dtype=object, index=text.index[:0])
        return Clinical(samples, text, reasons.dropna(), flaws, chosen is not None)

    def _check_values(self) -> None:
        """Try what can be read before the rows are matched to samples. `match` reads it all again."""
        options, choices = self.options, []
        if options.classes:
            choices.append((str(options.label), options.classes))
        if options.keep:
            choices.append(split_choice(options.keep, self.columns))
        for name, values in choices:
            table, cells = self._find(name)
            if not options.more_clinical:  # otherwise a value may be in another cohort's table
                among(cells, values, f"{table.source}, column '{cells.name}'")
        if options.event:
            table, cells = self._find(options.event, survival=True)
            keyed = replace(table)
            keyed.key_by(table.id_column(()), options.tissue)
            outcomes.read_events(keyed.frame[cells.name], options.event_value, table.source)

    def _check_every_cohort_has(self, *names: str | None) -> None:
        """Otherwise a cohort that calls a column something else would be dropped whole."""
        cohorts = self.tables[: 1 + len(self.options.more_clinical)]
        chosen_by = self.options.keep and split_choice(self.options.keep, self.columns)[0]
        for name in filter(None, (*names, chosen_by)):
            lacking = [table for table in cohorts if not matching_columns(table.frame, name)]
            if 0 < len(lacking) < len(cohorts):
                raise InputError(
                    f"{lacking[0].source}: there is no column '{name}'. Give it that name in every cohort's "
                    f"table. {suggested(name, lacking[0].frame)}"
                )

    def _find(self, name: str, survival: bool = False) -> tuple[ClinicalTable, pd.Series]:
        """A column in both tables is taken from the survival table for survival, and else from the first."""
        for table in reversed(self.tables) if survival else self.tables:
            if matching_columns(table.frame, name):
                return table, table.frame[find_column(table.frame, name, table.source)]
        if matrices := [table.source for table in self.tables if _is_matrix(table.frame)]:
            raise InputError(
                f"{matrices[0]}: there is no column '{name}', and it holds only numbers, as an omic does. "
                f"Check the file given as {option_label('clinical')}. {suggested(name, self.columns)}"
            )
        raise no_such_column(self.columns, name, self.where)

    def _choose_rows(self, keep: str) -> pd.Series:
        """The ids of the chosen samples. Their other rows are dropped, so as not to conflict."""
        name, values = split_choice(keep, self.columns)
        table, cells = self._find(name)
        wanted = among(cells, values, f"{table.source}, column '{cells.name}'")[table.ids.index]
        chosen = table.ids[wanted.to_numpy()]
        table.ids = table.ids[wanted.to_numpy() | ~table.ids.isin(chosen).to_numpy()]
        return chosen

    def _patients(self, text: pd.DataFrame) -> pd.Series:
        """Each sample's patient. A patient column is used even if not named, to prevent leakage."""
        own = text.index.to_series()
        named = [name for name in text if _PATIENT_COLUMN.fullmatch(column_key(name))]
        likely = [name for name in named if _repeats_ids(text[name].dropna())]
        if not (self.options.patient or (likely and not all(map(BARCODE.match, text.index)))):
            return own
        table, cells = self._find(self.options.patient or likely[0])
        patients = table.by_sample(outcomes.read_labels(cells.map(sample_id, na_action="ignore"), Remarks()))
        return patients.reindex(text.index).fillna(own)

    def _add_survival(self, samples: pd.DataFrame) -> pd.Series:
        table, cells = self._find(str(self.options.event), survival=True)
        # Each cohort's table has its own codes and its own unit of time.
        events = (
            outcomes.read_events(part.frame[cells.name], self.options.event_value, part.source)
            for part in table.parts or [table]
        )
        event = table.by_sample(pd.concat(events)).reindex(samples.index)
        found = [self._find(name, survival=True) for name in self.times]
        times = [
            owner.by_sample(column).reindex(samples.index)
            for (owner, _), column in zip(found, self._days(found), strict=True)
        ]
        time, conflicts = follow_up(times, event, found[-1][0].source, self.remarks)
        flaws = pd.Series(None, samples.index, object)
        flaws[time.isna() & event.notna()] = "an event but no time"
        flaws[time.notna() & event.isna()] = "a time but no event"
        flaws[time < 0] = "a negative time"
        flaws.update(conflicts)
        samples["time"], samples["event"] = time.mask(flaws.notna()), event.mask(flaws.notna())
        return flaws.dropna()

    def _days(self, found: list[tuple[ClinicalTable, pd.Series]]) -> list[pd.Series]:
        """Each time column as days."""
        table = found[0][0]
        if table.parts and all(owner is table for owner, _ in found):
            by_cohort = [self._days([(part, cells) for _, cells in found]) for part in table.parts]
            return [pd.concat(column) for column in zip(*by_cohort, strict=True)]
        columns = [(owner.frame, str(column.name), owner.source) for owner, column in found]
        if len(columns) == 1:
            check_deaths_are_timed(*columns[0])
        return read_days(columns, self.options.time_unit, self.remarks)


def _is_matrix(frame: pd.DataFrame) -> bool:
    cells = frame.iloc[:5, 1:].stack()
    return frame.shape[1] > MOST_NUMERIC_COLUMNS and all(map(is_number, cells))


def _repeats_ids(cells: pd.Series) -> bool:
    """Whether a column holds ids, some of them twice, and not a category such as case or control."""
    numbered = cells.str.contains(r"\d").all()  # a few patients may each have dozens of regions
    return len(cells) > cells.nunique() > 2 + (0 if numbered else len(cells) / 10)
