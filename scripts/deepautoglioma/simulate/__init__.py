"""Simulated cohorts of any size, with known subtypes, driver genes, gene sets and survival."""

from deepautoglioma.simulate.biology import PLANTED_SET, Biology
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
) -> Simulation:
    """A training cohort. Call `new_patients` on it for others with the same disease.

    `signal` scales everything that ties the omics to subtype and survival: 0 leaves nothing to learn.
    `missing` is the share of missing betas, and `one_omic` the share of patients who lack an omic.
    """
    return Simulation(Biology(genes, cpgs, subtypes, seed, signal), patients, missing, one_omic)
