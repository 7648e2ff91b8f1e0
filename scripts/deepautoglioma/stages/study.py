"""What was studied: the rows at the top of a report's first page."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from deepautoglioma.cohort import Cohort
from deepautoglioma.io.tables import Tables
from deepautoglioma.names import counted, joined, natural_key
from deepautoglioma.result import END_POINT, LABEL
from deepautoglioma.source import Source

FILES_NAMED, SUBTYPES_NAMED = 3, 12
LONGEST_FILTER = 120


def study_of(tables: Tables, cohort: Cohort) -> dict[str, str]:
    """Name the files, outcomes and filters behind a cohort, with its size and today's date.

    Parameters
    ----------
    tables : Tables
        What was read.
    cohort : Cohort
        All the samples that were kept.
    """
    clinical = [tables.clinical, *tables.more_clinical, tables.survival_table]
    files = {**tables.omics, "clinical": list(filter(None, clinical))}
    files["controls"] = [source for sources in tables.control_omics.values() for source in sources]
    rows = {
        "Files": "; ".join(f"{file_names(sources)} ({role})" for role, sources in files.items() if sources),
        LABEL: tables.label,
        "Subtypes": tables.label and _subtypes(cohort),
        END_POINT: tables.time and f"{tables.time} and {tables.event}",
        "Filters": "; ".join(_filters(tables)) or "none",
        "Cohort": _size(cohort),
        "Date": date.today().isoformat(),
    }
    return {name: text for name, text in rows.items() if text}


def file_names(sources: Sequence[Source]) -> str:
    """Name some files without their folders, and count the rest.

    Parameters
    ----------
    sources : sequence of Source
    """
    names = [one.path.name if Path(one.name).name == one.path.name else one.name for one in sources]
    return _first_of(names, FILES_NAMED)


def _filters(tables: Tables) -> list[str]:
    filters = [] if tables.tissue == "primary" else [f"{tables.tissue} tumours"]
    if tables.classes:
        filters.append(f"{tables.label} is {' or '.join(tables.classes)}")
    if tables.keep:
        filters.append(f"only samples with {tables.keep}")
    if tables.exclude_features:
        filters.append(f"without the features in {file_names([tables.exclude_features])}")
    return [text if len(text) <= LONGEST_FILTER else f"{text[:LONGEST_FILTER]}…" for text in filters]


def _subtypes(cohort: Cohort) -> str:
    names = sorted(cohort.samples["label"].dropna().unique(), key=natural_key)
    return _first_of(names, SUBTYPES_NAMED)


def _first_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def _size(cohort: Cohort) -> str:
    patients = cohort.samples["patient"]
    text = counted(patients.nunique(), "patient")
    if patients.nunique() < len(cohort):
        text += f" ({len(cohort):,} samples)"
    complete, omics = patients[cohort.complete].nunique(), joined(cohort.scored_omics)
    return (
        f"{text}, of whom {complete:,} have {omics}"
        if complete < patients.nunique()
        else f"{text} with {omics}"
    )
