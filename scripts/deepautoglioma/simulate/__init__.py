"""Simulated cohorts of any size, with known subtypes, driver genes, gene sets and survival."""

from collections.abc import Iterable

from deepautoglioma.omic_kinds import in_order
from deepautoglioma.simulate.biology import PLANTED_SET, Biology
from deepautoglioma.simulate.more_omics import MORE_OMICS
from deepautoglioma.simulate.patients import Simulation

__all__ = ["PLANTED_SET", "Simulation", "simulate"]


def simulate(
    patients: int = 120,
    genes: int = 300,
    cpgs: int = 450,
    subtypes: int = 3,
    seed: int = 0,
    *,
    signal: float = 1.0,
    missing: float = 0.01,
    one_omic: float = 0.05,
    more_omics: Iterable[str] = (),
) -> Simulation:
    """Simulate a training cohort.

    Parameters
    ----------
    patients : int, default 120
    genes : int, default 300
    cpgs : int, default 450
    subtypes : int, default 3
        They have equal sizes, as nearly as can be.
    seed : int, default 0
    signal : float, default 1
        Scales everything that ties the omics to subtype and survival: 0 leaves nothing to learn.
    missing : float, default 0.01
        The share of betas that are missing.
    one_omic : float, default 0.05
        The share of patients who lack expression or methylation, and the share who lack each further omic.
    more_omics : iterable of str, default ()
        Further omics, from "copy-number", "mutations", "mirna", "protein" and "noise". All but noise tell
        subtype and survival. They change nothing else in the cohort, and `truth` does not list them.

    Returns
    -------
    Simulation
        Its `cohort` holds the patients, and `new_patients` draws others with the same disease.
    """
    more = tuple(in_order(set(more_omics)))
    if unknown := [omic for omic in more if omic not in MORE_OMICS]:
        raise ValueError(f"more_omics cannot hold '{unknown[0]}'. Choose from: {', '.join(MORE_OMICS)}.")
    return Simulation(Biology(genes, cpgs, subtypes, seed, signal), patients, missing, one_omic, more)
