"""What the report says of batches: their correction, and whether subtypes or survival follow them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from deepautoglioma.figures.batches import before_and_after
from deepautoglioma.figures.style import picture
from deepautoglioma.model import Model
from deepautoglioma.names import joined, listed
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.axes import damped, principal_axes
from deepautoglioma.stats.batch import MIN_BATCH, by_size
from deepautoglioma.stats.survival import log_rank
from deepautoglioma.steps.pools import landmarks
from deepautoglioma.steps.state import Inputs, State

CONFOUNDED = 0.25
"""The Goodman-Kruskal lambda above which batch and subtype can count as confounded."""
MOSTLY, NEARLY_ALL = 0.7, 0.9
SIGNIFICANT, SIGNIFICANT_FOR_SURVIVAL = 0.01, 0.001
ROWS_SHOWN = 20
METHODS = (
    "Each batch's offset from the largest was estimated between tumours of the same subtype or, failing "
    "that, between mutual nearest neighbours [@haghverdi2018]. From each sample was subtracted as much of "
    "each offset as best linear prediction found in its own values."
)


def describe_batches(result: Result, model: Model, state: State) -> None:
    """Add the batches, their correction and their link with the outcome to the result of `prepare`.

    Parameters
    ----------
    result : Result
        Changed in place, if the cohort has batches.
    model : Model
    state : State
        The training samples, after the model's steps.
    """
    if not (step := model.get("batches")):
        return
    corrections = []
    before, rows = model.get("prepare").transform(state).inputs, []
    for number, omic in enumerate(step.omics_, 1):
        names = state.cohort.batches[omic].iloc[state.rows][before[omic].present]
        planes = {"before": _plane(before[omic]), "after correction": _plane(state.inputs[omic])}
        result.figures[f"batches-{number}".removesuffix("-1")] = picture(
            before_and_after(omic, planes, names),
            f"The samples' {omic} on its first two principal components, by batch. After correction, batches "
            "of like tumours should overlap. A batch of other tumours should stay apart.",
        )
        corrections.append(_correction(omic, names, state.patients[before[omic].present]))
    if left := [omic for omic in state.cohort.batches if omic not in step.omics_]:
        corrections.append(
            f"Not corrected for batch: {joined(left)}. Calls, mutations and copy number are left as they are."
        )
    result.summary.append(" ".join(corrections))
    for omic, names in state.cohort.batches.iloc[state.rows].items():
        rows.append(names.value_counts().rename_axis("batch").reset_index(name="samples").assign(omic=omic))
    sizes = pd.concat(rows)[["omic", "batch", "samples"]]
    result.tables["batches"] = Table(sizes, "The batches of each omic.", ROWS_SHOWN)
    if "label" in state.samples:
        compare_with_batches(result, state, state.samples["label"].to_numpy())
    elif "time" in state.samples:
        _compare_survival(result, state)
    if step.omics_:
        result.methods += f" {METHODS}"


def compare_with_batches(result: Result, state: State, subtypes: np.ndarray) -> None:
    """Test subtypes against the batches, with a warning in the headline if they follow them.

    Parameters
    ----------
    result : Result
        Changed in place, if the cohort has batches.
    state : State
        The training samples.
    subtypes : array of shape (samples,)
        Known or discovered.
    """
    if state.cohort.batches.empty:
        return
    # Imported here, since these are slow to load and few cohorts have batches.
    from sklearn.metrics import adjusted_rand_score

    from deepautoglioma.stats.association import compare_counts, predictability

    tables = []
    for omic, rows, batch in _batchings(state):
        table = pd.crosstab(batch, subtypes[rows])
        if min(table.shape) < 2:
            continue
        counts = table.to_numpy()
        p = compare_counts(counts).p
        agreement = adjusted_rand_score(batch, subtypes[rows])
        detail = f"adjusted Rand index {round(agreement, 2) + 0:.2f}, p = {p:.2g}"
        # Both ways round: a subtype that is just a small batch tells the batch, but not the reverse.
        serious = p < SIGNIFICANT and max(predictability(way)[1] for way in (counts, counts.T)) > CONFOUNDED
        if p < SIGNIFICANT and (local := _of_one_batch(table)):
            serious, detail = True, f"{detail}; mostly from one smaller batch: {listed(local)}"
        _report(result, omic, "the subtype", detail, p, serious)
        table = table.add_suffix(f" ({omic})" * bool(omic), axis="index")
        tables.append(table.rename_axis(index="batch", columns=None).add_prefix("subtype "))
    if tables:
        frame = pd.concat(tables).fillna(0).astype(int).reset_index()
        result.tables["subtypes-by-batch"] = Table(
            frame, "Patients of each subtype in each batch.", ROWS_SHOWN
        )


def _of_one_batch(table: pd.DataFrame) -> list[str]:
    """The subtypes that come mostly from a batch which has far less of the whole cohort."""
    shares, expected = table / table.sum(), table.sum(axis=1) / table.sum().sum()
    local = shares.ge(np.maximum(MOSTLY, 2 * expected), axis=0) & (table >= MIN_BATCH)
    return list(table.columns[local.any()])


def _compare_survival(result: Result, state: State) -> None:
    time, event, _ = state.survival()
    for omic, rows, batch in _batchings(state):
        p = log_rank(time[rows], event[rows], batch).p
        _report(result, omic, "survival", f"log-rank p = {p:.2g}", p, p < SIGNIFICANT_FOR_SURVIVAL)


def _batchings(state: State) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """For each way in which the omics divide the samples: the omic, a row for each patient, their batch.

    The omic is "" if all divide them alike.
    """
    batches = state.cohort.batches.iloc[state.rows]
    distinct: list[str] = []
    for omic in batches.count().sort_values(ascending=False, kind="stable").index:
        if not any(_is_alike(batches[omic], batches[other]) for other in distinct):
            distinct.append(omic)
    for omic in distinct:
        rows = state.once(batches[omic].notna().to_numpy())
        yield omic if len(distinct) > 1 else "", rows, batches[omic].to_numpy()[rows]


def _is_alike(batch: pd.Series, larger: pd.Series) -> bool:
    """Whether nearly all of one omic's samples have the other too, and in the batch of the same name."""
    shared = batch.notna() & larger.notna()
    return bool(shared.sum() >= NEARLY_ALL * batch.count() and batch[shared].equals(larger[shared]))


def _report(result: Result, omic: str, outcome: str, detail: str, p: float, serious: bool) -> None:
    title = f"The batch of the {omic}" if omic else "The batch"
    if serious:
        result.headline.append(
            f"{title} is confounded with {outcome} ({detail}). The results may reflect batch and not "
            "biology: check that they hold within one batch."
        )
    else:
        link = "linked" if p < SIGNIFICANT else "not clearly linked"
        result.summary.append(f"{title} is {link} with {outcome} ({detail}).")


def _correction(omic: str, names: pd.Series, patients: np.ndarray) -> str:
    batch = by_size(names, patients)
    text = (
        f"The {omic} was corrected for {batch.max() + 1} batches, onto the scale of the largest, "
        f"{listed(names[batch == 0][:1])}."
    )
    if others := int((~names.isin(names[batch >= 0])).sum()):
        text += (
            f" {others:,} of its samples have no batch, or one of under {MIN_BATCH} patients, and were "
            "corrected as far as they resemble the others."
        )
    return text


def _plane(inputs: Inputs) -> np.ndarray:
    values = inputs.take(landmarks(inputs))[inputs.present]
    scaled = np.nan_to_num((values - np.nanmean(values, 0)) / damped(np.nanstd(values, 0)))
    return scaled @ principal_axes(scaled, 2)
