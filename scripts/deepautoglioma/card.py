"""What a model says of itself: whom it learnt from, when, what it checks, and how it scored."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.recognition.dilution import LEAST_FRACTION
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.controls import Controls
from deepautoglioma.steps.recognise import Recognise
from deepautoglioma.steps.state import State

Card = dict[str, Any]
"""Plain JSON. docs/formats.md lists its entries."""

CHECK_COLUMNS = ["check", "omic", "present", "detail"]


def new_card(steps: Sequence[Step], state: State) -> Card:
    """The card of a model that has just been fitted, and so has no scores.

    Parameters
    ----------
    steps : sequence of Step
        The fitted steps.
    state : State
        The training samples, after those steps.
    """
    patients = state.samples[state.once(np.ones(len(state.rows), bool))]
    population: dict[str, Any] = {
        "patients": len(patients),
        "omics": {name: len(set(state.patients[inputs.present])) for name, inputs in state.inputs.items()},
    }
    if "label" in patients and not any(step.role in ("discover", "cluster", "risk") for step in steps):
        population["classes"] = patients["label"].astype(object).value_counts().sort_index().to_dict()
    if sizes := state.cohort.batch[patients.index].value_counts().tolist():
        population["batches"] = sizes  # not their names, which may be of files or people
    if "event" in patients:
        events = patients["event"]
        population |= {"with_survival": int(events.count()), "deaths": int(events.sum())}
    return {
        "date": date.today().isoformat(),
        "population": population | state.cohort.selection,
        "checks": checks_of(steps, list(state.inputs)).to_dict("records"),
    }


def checks_of(steps: Sequence[Step], omics: Sequence[str]) -> pd.DataFrame:
    """A row for each check of new samples, and whether the model has it.

    Parameters
    ----------
    steps : sequence of Step
        The fitted steps.
    omics : sequence of str
        Those that the model was trained on.
    """
    controls = next((step for step in steps if isinstance(step, Controls)), None)
    recognise = next((step for step in steps if isinstance(step, Recognise)), None)
    rows = []
    for omic in omics:
        rows += [*_control_checks(controls, omic), _purity_check(controls, omic)]
        typical = bool(recognise and omic in recognise.omics_)
        detail = "neither too far from its subtype nor too featureless"
        rows.append(
            ("typical of its subtype", omic, typical, detail if typical else "too few patients or features")
        )
    if len(omics) > 1:
        same_patient = bool(recognise and recognise.agreements_)
        detail = "the same subtype, and the same patient" if same_patient else "the same subtype"
        rows.append(("the omics agree", "all", bool(recognise), f"they must point to {detail}"))
    return pd.DataFrame(rows, columns=CHECK_COLUMNS).sort_values("check", kind="stable", ignore_index=True)


def _control_checks(controls: Controls | None, omic: str) -> Iterator[tuple[str, str, bool, str]]:
    entries = [entry for entry in (controls.checks_ if controls else ()) if entry["omic"] == omic]
    for entry in entries:
        kinds, alike = np.array(entry["check"].kinds), np.isnan(entry["check"].limits)
        blind, confounded = (np.isin(kinds, entry.get(flaw, [])) for flaw in ("blind", "confounded"))
        told = ~alike & ~blind
        for among, present, detail in (
            (told & ~confounded, True, f"from {entry['source']}"),
            (told & confounded, True, f"from {entry['source']}, whose platform may be taken for their kind"),
            (alike, False, "too like the training tumours to tell"),
            (blind, False, "checked only in a sample that has more features than the training tables had"),
        ):
            if among.any():
                yield "controls", omic, present, f"{detail}: {', '.join(kinds[among])}"
    if not entries:
        yield "controls", omic, False, "no controls, so normal tissue or a look-alike tumour may get a call"


def _purity_check(controls: Controls | None, omic: str) -> tuple[str, str, bool, str]:
    if controls and omic in controls.purity_:
        detail = f"normal tissue is taken out; no call under {LEAST_FRACTION:.0%}"
        return "tumour fraction", omic, True, detail
    lack = "no usable normal tissue of this platform, so an impure tumour may get a wrong call"
    return "tumour fraction", omic, False, lack
