"""What is true of a simulated disease, whichever patients are drawn from it."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np
import pandas as pd

PLANTED_SET = "SIMULATED_SILENCING"
PROGRAMMES = 8
"""Latent factors, unrelated to subtype, that make features vary together. The first shortens survival."""
PROMOTER = ("TSS200", "TSS1500", "5'UTR", "1stExon")
REGIONS = (*PROMOTER, "Body", "3'UTR")
REGION_SHARES = (0.15, 0.18, 0.1, 0.07, 0.45, 0.05)
MARKER_SHARE = 0.15


@dataclass(frozen=True)
class Features:
    """One omic's parameters, one for each feature, on the log2 scale (genes) or the logit scale (CpGs)."""

    names: pd.Index
    level: np.ndarray
    spread: np.ndarray
    programme: np.ndarray
    loading: np.ndarray
    subtype: np.ndarray
    """The subtype in which the feature is shifted, or in which its gene is mostly silenced."""
    shift: np.ndarray
    driver: np.ndarray
    """The driver whose silencing moves this feature, or -1."""


class Biology:
    """A simulated disease: its subtypes, their marker features, and the genes that methylation silences.

    Parameters
    ----------
    genes, cpgs, subtypes : int
        How many of each.
    seed : int
    signal : float
        Scales the effects of subtype on the omics and on survival.
    """

    def __init__(self, genes: int, cpgs: int, subtypes: int, seed: int, signal: float) -> None:
        self.seed, self.signal = seed, signal
        self.subtypes = [f"Type {letter}" for letter in ascii_uppercase[:subtypes]]
        """From the longest survival to the shortest."""
        self._rng = np.random.default_rng([seed, 0])
        self._drivers = self._rng.choice(genes, min(max(6, genes // 20), cpgs // 8, 300), replace=False)
        self.silenced_in = np.resize([0, subtypes - 1], len(self._drivers))
        self.omics = {"expression": self._genes(genes), "methylation": self._cpgs(cpgs, genes)}

    def _genes(self, count: int) -> Features:
        level = self._rng.normal(8, 2.2, count).clip(2)
        level[self._rng.random(count) < 0.06] = -2.5  # genes that are off
        level[self._drivers] = self._rng.normal(10, 1, len(self._drivers))
        driver = np.full(count, -1)
        driver[self._drivers] = np.arange(len(self._drivers))
        names = pd.Index([f"SIM{number:05d}" for number in range(1, count + 1)])
        return self._features(names, level, driver, silencing=-2.5, eligible=level > 0)

    def _cpgs(self, count: int, genes: int) -> Features:
        self._gene = self._rng.integers(genes, size=count)
        self._region = self._rng.choice(len(REGIONS), count, p=REGION_SHARES)
        promoters = self._rng.choice(count, 2 * len(self._drivers), replace=False)
        self._gene[promoters] = np.repeat(self._drivers, 2)
        self._region[promoters] = np.resize([0, 1], len(promoters))
        in_promoter = self._region < len(PROMOTER)
        driver = np.where(in_promoter, pd.Index(self._drivers).get_indexer(self._gene), -1)
        methylated = (self._rng.random(count) < np.where(in_promoter, 0.2, 0.75)) & (driver < 0)
        level = self._rng.normal(np.where(methylated, 1.8, -2.4), 0.7)
        names = pd.Index([f"cg{number:08d}" for number in range(1, count + 1)])
        return self._features(names, level, driver, silencing=3.2, eligible=np.full(count, True))

    def _features(
        self, names: pd.Index, level: np.ndarray, driver: np.ndarray, silencing: float, eligible: np.ndarray
    ) -> Features:
        rng, count = self._rng, len(names)
        spread = rng.lognormal(np.log(0.6), 0.3, count)
        marker = eligible & (rng.random(count) < MARKER_SHARE)
        shift = self.signal * marker * spread * rng.uniform(1, 2.2, count) * rng.choice([-1, 1], count)
        return Features(
            names,
            level,
            spread,
            programme=rng.integers(PROGRAMMES, size=count),
            loading=rng.uniform(-0.8, 0.8, count),
            subtype=np.where(
                driver < 0, rng.integers(len(self.subtypes), size=count), self.silenced_in[driver]
            ),
            shift=np.where(driver < 0, shift, silencing),
            driver=driver,
        )

    @property
    def drivers(self) -> list[str]:
        """The names of the genes that promoter methylation silences, sorted."""
        return sorted(self.omics["expression"].names[self._drivers])

    @cached_property
    def annotation(self) -> pd.DataFrame:
        """A row for each CpG, with its `probe`, `gene` and `region`."""
        return pd.DataFrame(
            {
                "probe": self.omics["methylation"].names,
                "gene": self.omics["expression"].names[self._gene],
                "region": np.array(REGIONS, dtype=object)[self._region],
            }
        )

    @cached_property
    def gene_sets(self) -> dict[str, list[str]]:
        """Two overlapping sets that are rich in drivers, and forty drawn at random."""
        rng, genes = np.random.default_rng([self.seed, 1]), self.omics["expression"].names

        def draw(pool: list[str] | pd.Index, count: int) -> set[str]:
            return set(rng.choice(pool, count, replace=False).tolist())

        drivers = self.drivers[:100]
        sets = {
            PLANTED_SET: draw(drivers, len(drivers) * 9 // 10) | draw(genes, 4),
            f"{PLANTED_SET}_PART": draw(drivers, len(drivers) // 2) | draw(genes, 4),
        }
        sets |= {f"RANDOM_SET_{number:02d}": draw(genes, int(rng.integers(8, 40))) for number in range(1, 41)}
        return {name: sorted(members) for name, members in sets.items()}

    @cached_property
    def truth(self) -> pd.DataFrame:
        """Each feature with a planted effect: a marker, a driver gene or a driver's promoter CpG."""
        tables = [
            pd.DataFrame(
                {
                    "feature": features.names,
                    "omic": omic,
                    "role": np.where(features.driver < 0, "marker", role),
                    "subtype": np.array(self.subtypes)[features.subtype],
                    "direction": np.where(features.shift > 0, "up", "down"),
                }
            )[features.shift != 0]
            for (omic, features), role in zip(self.omics.items(), ("driver", "promoter"), strict=True)
        ]
        return pd.concat(tables, ignore_index=True)
