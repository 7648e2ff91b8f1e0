"""Choosing features from the scores that earlier steps left."""

from functools import partial

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.steps.state import Screen, State

LONGEST_RANKING = 50_000
SHARE_FOR_PAIRS = 0.25
PAIRED = (EXPRESSION, METHYLATION)
"""The omics of the two columns of `State.pairs`."""


def best_first(score: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """Rank the eligible columns from the highest score down, keeping at most LONGEST_RANKING.

    Parameters
    ----------
    score : ndarray of shape (features,)
    eligible : bool array of shape (features,)
    """
    columns = np.flatnonzero(eligible)
    if len(columns) > LONGEST_RANKING:
        columns = np.sort(columns[np.argpartition(-score[columns], LONGEST_RANKING)[:LONGEST_RANKING]])
    return columns[np.argsort(-score[columns], kind="stable")].astype(np.int32)


def choose(state: State, rule: str, budget: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Select the features that a step will read.

    Parameters
    ----------
    state : State
        The training samples, with the earlier steps' screens.
    rule : {"ranked", "strict", "random", "all"}
        As for the `selection` of Encode.
    budget : int
        The most features of each omic, under "ranked" and "random".
    rng : Generator

    Returns
    -------
    dict
        By omic, the sorted columns.
    """
    if rule == "strict":
        return _strict(state)
    chosen = {}
    for name, inputs in state.inputs.items():
        columns = np.flatnonzero(inputs.kept)
        if rule != "all" and len(columns) > budget:
            if rule == "random":
                columns = rng.choice(columns, budget, replace=False)
            else:
                same = state.screens, state.pairs, *state.inputs.values()
                columns = state.memo.get(
                    f"ranked {name}", partial(_ranked, state, name, budget), same, (budget,)
                )
        chosen[name] = np.sort(columns)
    return chosen


def passed_everywhere(state: State, omic: str) -> np.ndarray:
    """Make a mask of an omic's features that passed the filters and every screen.

    Parameters
    ----------
    state : State
    omic : str
    """
    return np.all([state.inputs[omic].kept, *(screen.passed for screen in _screens(state, omic))], axis=0)


def _screens(state: State, omic: str) -> list[Screen]:
    return [by_omic[omic] for by_omic in state.screens.values() if omic in by_omic]


def _ranked(state: State, omic: str, budget: int) -> np.ndarray:
    """Pairs first; then the screens' rankings, interleaved with the most variable features.

    Outcomes only promote features that survive FDR control. So where there is no signal the choice is
    blind to them, and the inner splits that calibrate the classifier are not fooled by it.
    """
    inputs = state.inputs[omic]
    supported = _interleave([ranking for screen in _screens(state, omic) for ranking in screen.rankings])
    variable = best_first(inputs.spread, inputs.kept)
    order = [_interleave([supported, variable]), np.flatnonzero(inputs.kept)]
    if state.pairs is not None and omic in PAIRED and set(PAIRED) <= set(state.inputs):
        side = PAIRED.index(omic)
        partner = passed_everywhere(state, PAIRED[1 - side])[state.pairs[:, 1 - side]]
        paired = supported[np.isin(supported, state.pairs[partner, side])]
        order.insert(0, paired[: int(budget * SHARE_FOR_PAIRS)])
    columns = pd.unique(np.concatenate(order))
    return columns[inputs.kept[columns]][:budget]


def _interleave(rankings: list[np.ndarray]) -> np.ndarray:
    if not rankings:
        return np.empty(0, np.int32)
    places = np.concatenate([np.arange(len(ranking)) for ranking in rankings])
    return pd.unique(np.concatenate(rankings)[np.argsort(places, kind="stable")])


def _strict(state: State) -> dict[str, np.ndarray]:
    """The papers' rule: only what passed every stage, and only in pairs."""
    passed = {name: inputs.kept for name, inputs in state.inputs.items()}
    for role, screens in state.screens.items():
        for name in passed.keys() & screens.keys():
            passed[name] = passed[name] & screens[name].passed
        if emptied := [name for name, mask in passed.items() if not mask.any()]:
            raise _emptied(role, f"no {emptied[0]} feature")
    chosen = {name: np.flatnonzero(mask) for name, mask in passed.items()}
    if state.pairs is None or not set(PAIRED) <= set(chosen):
        return chosen
    gene, cpg = state.pairs.T
    both = passed[EXPRESSION][gene] & passed[METHYLATION][cpg]
    if not both.any():
        raise _emptied("pair", "no gene that passed together with one of its promoter CpGs")
    return chosen | {EXPRESSION: np.unique(gene[both]), METHYLATION: np.unique(cpg[both])}


def _emptied(role: str, what: str) -> InputError:
    return InputError(
        f"Strict selection is empty: the {role} stage left {what}. Use the default {option_label('preset')}. "
        "In a custom chain, relax that stage's settings or set encode's selection to 'ranked'."
    )
