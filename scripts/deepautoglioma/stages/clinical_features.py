"""What reports say of a model's clinical features, in training and for new samples."""

import numpy as np
import pandas as pd

from deepautoglioma.io.tables import CLINICAL_CHOICES, Tables
from deepautoglioma.model import Model
from deepautoglioma.names import counted, joined, listed, matching_columns, nearest
from deepautoglioma.result import Result, Table
from deepautoglioma.steps.classify import Classify
from deepautoglioma.steps.clinical_stack import ClinicalStack
from deepautoglioma.steps.risk import Risk
from deepautoglioma.steps.state import State


def add_clinical_features(result: Result, step: Risk | Classify, state: State) -> None:
    """Add the sentences and the table of a step's clinical features, if it has any.

    Parameters
    ----------
    result : Result
        Changed in place.
    step : Risk or Classify
        Fitted.
    state : State
        The training samples.
    """
    if not (stack := step.clinical_):
        return
    names = joined(feature.name for feature in stack.features)
    what, regression = ("risk score", "Cox") if isinstance(step, Risk) else ("classifier", "logistic")
    result.summary.append(
        f"The {what} also reads {names}. Give predict a clinical table with those columns; a patient "
        "who lacks a value is judged on the rest."
    )
    result.summary += _unused(stack, state)
    result.methods += (
        f" A lightly penalised {regression} regression combined {names} with the omics’ predictions from "
        "the inner folds."
    )
    if isinstance(step, Risk):
        caption = (
            "Each clinical feature’s effect in the risk score, with the omics and the others held fixed."
        )
        effects = _hazard_ratios(stack)
        result.tables["clinical-features"] = Table(effects, caption, len(effects))


def unused_clinical_features(model: Model, state: State) -> list[str]:
    """Say for how many new samples each of the model's clinical features could not be used.

    Parameters
    ----------
    model : Model
    state : State
        The new samples.
    """
    return list(dict.fromkeys(sentence for stack in _stacks(model) for sentence in _unused(stack, state)))


def unused_clinical_table(model: Model, tables: Tables) -> list[str]:
    """Say so if new samples came with a clinical table that nothing reads.

    Parameters
    ----------
    model : Model
    tables : Tables
    """
    if not tables.clinical or _stacks(model) or any(getattr(tables, name) for name in CLINICAL_CHOICES):
        return []
    return ["The clinical table does not affect the result: this model reads only omics."]


def _stacks(model: Model) -> list[ClinicalStack]:
    return [step.clinical_ for step in map(model.get, ("risk", "classify")) if step and step.clinical_]


def _unused(stack: ClinicalStack, state: State) -> list[str]:
    sentences = []
    for feature in stack.features:
        unused, given = np.isnan(feature.read(state)[:, 0]), feature.cells(state).notna().to_numpy()
        reasons = {
            "not known": (unused & ~given).sum(),
            "unlike the training patients’": (unused & given).sum(),
        }
        if unused.any():
            why = joined(
                f"{reason} for {counted(count, 'sample')}" for reason, count in reasons.items() if count
            )
            sentences.append(f"The clinical feature {feature.name} is {why}, and was not used there.")
            near = nearest(feature.name, list(state.cohort.clinical))
            if near and not matching_columns(near, feature.name):
                sentences[-1] += f" If the column {listed(near[:1])} holds it, rename it {feature.name}."
    return sentences


def _hazard_ratios(stack: ClinicalStack) -> pd.DataFrame:
    rows = []
    for feature, coef in zip(stack.features, stack.effects(), strict=True):
        if feature.groups:
            first, *others = feature.groups
            rows += [
                (feature.name, f"{group} against {first}", b - coef[0])
                for group, b in zip(others, coef[1:], strict=True)
            ]
        else:
            rows.append((feature.name, f"{feature.scale:.3g} more (one SD)", coef[0]))
    table = pd.DataFrame(rows, columns=["feature", "change", "hazard_ratio"])
    return table.assign(hazard_ratio=np.exp(table["hazard_ratio"].astype(float)))
