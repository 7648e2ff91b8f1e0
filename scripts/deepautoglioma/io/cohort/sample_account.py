"""Which samples are used, and the account of them that the user gets."""

from itertools import compress

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.io.clinical.reader import Clinical
from deepautoglioma.io.clinical.tissue_names import is_tissue_column
from deepautoglioma.io.cohort.controls import Controls
from deepautoglioma.io.omics.omic_samples import REPLICATE, Columns, usable_ids
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.io.text.sample_ids import normal_kind
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.option_names import option_label

_LATER_TUMOUR = r"(?i)recurrent|metasta"
_CONTROL = "used only as a control"


def reasons_unused(columns: Columns, clinical: Clinical | None, training: bool) -> pd.Series:
    """Decide which samples are left out, and why.

    Parameters
    ----------
    columns : Columns
        The samples in each omic's files.
    clinical : Clinical or None
    training : bool
        Whether a sample needs a clinical row and an outcome.

    Returns
    -------
    pandas.Series
        For each sample in any file, sorted by id: the reason, or '' if it is used. Of several reasons, the
        most basic is given: no data before no clinical row, and that before no outcome.
    """
    measured = usable_ids(*columns.values())
    described = set(clinical.samples.index) if clinical else set()
    ids = pd.Index(sorted(measured | described), name="sample", dtype=object)
    reasons = pd.Series("", ids, object)
    if clinical and training:
        samples = clinical.samples.reindex(ids)
        if "label" in samples:
            reasons[samples["label"].isna()] = "no label"
        else:
            reasons[samples["time"].isna()] = "no survival data"
            reasons.update("no usable survival: " + clinical.flaws)
    if clinical:
        if training or clinical.is_subset:
            reasons[~ids.isin(described)] = "not in the clinical table"
        reasons.update(clinical.set_aside)
    reasons[~ids.isin(measured)] = f"no {joined(columns, 'or')} data"
    return reasons


def account_of(reasons: pd.Series, columns: Columns, clinical: Clinical | None) -> pd.DataFrame:
    """Build the table of samples that the user gets (samples.tsv).

    Parameters
    ----------
    reasons : pandas.Series
        From `reasons_unused`.
    columns : Columns
        The samples in each omic's files.
    clinical : Clinical or None
        Adds the patient and the outcomes.

    Returns
    -------
    pandas.DataFrame
        A row for each sample and for each unused column of a matrix, with `sample`, `used`, `reason`, its
        name in each omic, and `note`.
    """
    account = pd.DataFrame({"used": reasons == "", "reason": reasons})
    notes: dict[str, list[str]] = {sample: [] for sample in account.index}
    passed_over = []
    for omic, every in columns.items():
        account[omic] = pd.Series({c.sample: c.name for c in every if not c.reason}, dtype=object)
        passed_over += [
            {"sample": c.name, "used": False, "reason": c.reason, omic: c.name} for c in every if c.reason
        ]
        for column in every:
            if column.change:
                notes[column.sample].append(f"{omic}: {column.change}")
    measured = account.loc[account["used"], list(columns)].notna().to_numpy()
    account.loc[account["used"], "reason"] = [
        f"has {joined(compress(columns, has))}{'' if has.all() else ' only'}" for has in measured
    ]
    if clinical:
        account = account.join(clinical.samples)
        for sample, flaw in clinical.flaws.items():
            notes[sample].append(f"survival set to unknown: {flaw}")
    account["note"] = ["; ".join(notes[sample]) for sample in account.index]
    extra = [pd.DataFrame(passed_over)] if passed_over else []
    return pd.concat([account.reset_index(), *extra]).sort_values(["sample", "reason"], ignore_index=True)


def with_patients(account: pd.DataFrame, cohort: Cohort, near_identical: pd.Series) -> pd.DataFrame:
    """Give an account the patients that joining near-identical samples made.

    Parameters
    ----------
    account : pandas.DataFrame
        From `account_of`.
    cohort : Cohort
        With the joined patients.
    near_identical : pandas.Series
        The ids of each sample's replicates, which become the column `near_identical_to`, if any has one.
    """
    if near_identical.empty:
        return account
    used = account["sample"].where(account["used"])
    patients = used.map(cohort.samples["patient"]).where(account["used"], account.get("patient"))
    return account.assign(patient=patients, near_identical_to=used.map(near_identical))


def with_controls(account: pd.DataFrame, controls: Controls) -> pd.DataFrame:
    """Add the controls to an account.

    Parameters
    ----------
    account : pandas.DataFrame
        Of the tumours' files, from `account_of`.
    controls : Controls
        Each gets a row, where `used` is no, as it is not in the cohort, and `control` has its kind.
    """
    if not any(controls.columns.values()):
        return account
    rows = account_of(f"{_CONTROL}: " + controls.samples["kind"], controls.columns, None)
    described = controls.samples.reindex(rows["sample"].where(rows["reason"].str.startswith(_CONTROL)))
    rows = rows.assign(patient=described["patient"].to_numpy(), control=described["kind"].to_numpy())
    # A control in a file of its own may also have a row in the clinical table.
    described_only = account["sample"].isin(controls.samples.index) & account[
        list(controls.columns)
    ].isna().all(axis=1)
    others = account[~(account["sample"].isin(controls.from_matrices) | described_only)]
    return pd.concat([others, rows.dropna(axis=1, how="all")]).sort_values(
        ["sample", "reason"], ignore_index=True
    )


def describe_controls(controls: Controls, remarks: Remarks) -> None:
    """Note how many controls there are of each kind, and which kinds are taken as normal tissue.

    Parameters
    ----------
    controls : Controls
    remarks : Remarks
        Takes the notes.
    """
    for normal, role in ((True, "taken as normal tissue"), (False, "not taken as normal tissue")):
        sizes = controls.samples.loc[controls.samples["normal"] == normal, "kind"].value_counts().sort_index()
        if len(sizes):
            kinds = ", ".join(f"{kind} ({size:,})" for kind, size in sizes.items())
            advice = "" if normal else " If one is, put 'normal' in the name of its kind."
            remarks.note(f"Controls, {role}: {kinds}.{advice}")


def describe_samples(
    cohort: Cohort, account: pd.DataFrame, clinical: Clinical | None, remarks: Remarks
) -> None:
    """Note the samples that were left out, and those in the cohort that the user should check.

    Parameters
    ----------
    cohort : Cohort
    account : pandas.DataFrame
        From `account_of`.
    clinical : Clinical or None
    remarks : Remarks
        Takes the notes.
    """
    unused = account[~account["used"] & ~account["reason"].str.startswith(_CONTROL)]
    kinds = unused["reason"].str.replace(f"^{REPLICATE} of .*", f"{REPLICATE} of another aliquot", regex=True)
    for reason, rows in unused.groupby(kinds):
        remarks.note(
            f"Not used, {reason}: {counted(len(rows), 'sample')}, such as {listed(rows['sample'][:2])}."
        )
    _warn_of_unmatched_omics(cohort, remarks)
    if normals := [*filter(normal_kind, cohort.samples.index)]:
        remarks.note(
            f"By their barcodes, these are normal samples and not tumours: {listed(normals)}. "
            "They are not scored against their patients' outcomes."
        )
    if not clinical:
        return
    flaws = clinical.flaws[clinical.flaws.index.isin(cohort.samples.index)]
    for flaw, rows in flaws.groupby(flaws):
        remarks.note(
            f"Survival was set to unknown for {flaw} in {counted(len(rows), 'sample')}: {listed(rows.index)}."
        )
    if shared := int(cohort.samples["patient"].duplicated(keep=False).sum()):
        remarks.note(
            f"{shared:,} samples share a patient with another. A patient is never split between folds, "
            "and counts once in every score."
        )
    for name, cells in cohort.clinical.items():
        if is_tissue_column(name) and cells.nunique() > 1:
            other = cells.dropna()[cells.dropna().str.contains(_LATER_TUMOUR)]
            if 0 < len(other) < cells.count():
                remarks.note(
                    f"The cohort includes {counted(len(other), 'sample')} that the column '{name}' marks as "
                    f"{listed(sorted(set(other)))}. To leave them out, set {option_label('keep')} to "
                    f"{name}=VALUE.",
                    serious=True,
                )


def _warn_of_unmatched_omics(cohort: Cohort, remarks: Remarks) -> None:
    """An omic that shares no sample with another is likely to name its samples differently."""
    alone = np.sum([omic.present for omic in cohort.omics.values()], axis=0) == 1
    examples = [
        f"'{cohort.samples.index[omic.present][0]}' has only {name}"
        for name, omic in cohort.omics.items()
        if alone[omic.present].all()
    ]
    if examples and len(cohort.omics) > 1:
        finding = (
            "No sample has more than one omic" if alone.all() else "An omic shares no sample with others"
        )
        remarks.note(
            f"{finding}. For example, {joined(examples)}. Give all of a patient's omics the same id: "
            f"in the headers, as the names of files without one, or by {option_label('sample_sheet')}.",
            serious=True,
        )
