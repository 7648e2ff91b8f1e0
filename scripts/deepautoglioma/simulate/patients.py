"""Patients drawn from a simulated disease, and their measurements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.simulate.biology import PROGRAMMES, Biology, Features
from deepautoglioma.simulate.more_omics import MORE_OMICS
from deepautoglioma.simulate.tissues import diluted, look_alike, normal_tissue

Tissue = Literal["same", "normal", "look-alike", "other"]

BLOCK = 4096
"""Features made at a time, so that no matrix need fit in memory."""
DECIMALS = 3
PATIENTS, OUTCOMES, NOISE, SETTING, TISSUES, DILUTION, MORE = range(2, 9)
"""Independent random streams; the biology uses the first two."""
CONTROL_PREFIXES: dict[Tissue, str] = {"normal": "H", "look-alike": "L"}
"""The kinds of control, and the letter that their ids begin with."""
CONTROLS = 12
"""How many of each kind a training cohort gets, unless told otherwise."""


@dataclass(frozen=True)
class LatentState:
    """The true state behind the measurements. The last axis runs over patients."""

    subtype: np.ndarray
    programmes: np.ndarray
    silencing: np.ndarray
    has: dict[str, np.ndarray]


@dataclass(frozen=True)
class Simulation:
    """Simulated patients, whose data are generated when first asked for. `simulate` makes one.

    Parameters
    ----------
    biology : Biology
    patients : int
        How many.
    missing, one_omic, more_omics
        As in `simulate`.
    draw : int, default 0
        Which set of patients; 0 is the training cohort.
    platform, tissue, purity
        As in `new_patients`, with the same defaults.
    """

    biology: Biology
    patients: int
    missing: float
    one_omic: float
    more_omics: tuple[str, ...] = ()
    draw: int = 0
    platform: Literal["same", "other"] = "same"
    tissue: Tissue = "same"
    purity: float | Sequence[float] = 1.0

    def new_patients(
        self,
        patients: int = 30,
        *,
        platform: Literal["same", "other"] = "same",
        tissue: Tissue = "same",
        purity: float | Sequence[float] = 1.0,
        draw: int = 1,
    ) -> "Simulation":
        """Draw other patients, who all have every omic.

        Parameters
        ----------
        patients : int, default 30
            How many.
        platform : {"same", "other"}, default "same"
            Another platform lacks 30% of the features, biases each of the rest, and has a narrower range.
        tissue : {"same", "normal", "look-alike", "other"}, default "same"
            The tumour under study; the organ's normal tissue; another tumour of that organ; or another
            organ, where half of the features have another level. Only in the first do the omics tell
            the subtype and survival of the clinical table.
        purity : float or sequence of float, default 1
            The tumour fraction, of all patients or of each. The rest is the patient's normal tissue.
        draw : int, default 1
            Each draw gives different patients, who are the same at any purity.

        Returns
        -------
        Simulation
            Its `cohort` holds them. In `more_omics`, purity scales the signal and another tissue has none.
        """
        if not np.all((np.asarray(purity) >= 0) & (np.asarray(purity) <= 1)):
            raise ValueError(f"purity must lie between 0 and 1, but is {purity}.")
        return replace(
            self, patients=patients, one_omic=0, draw=draw, platform=platform, tissue=tissue, purity=purity
        )

    def with_controls(self, normal: int = CONTROLS, look_alike: int = CONTROLS) -> Cohort:
        """The cohort with its `controls` set, to people whom `new_patients` does not draw.

        Parameters
        ----------
        normal, look_alike : int, default 12
            How many controls of the kinds "normal" and "look-alike". Either may be 0.

        Returns
        -------
        Cohort
        """
        counts: dict[Tissue, int] = {"normal": normal, "look-alike": look_alike}
        parts = {
            kind: self.new_patients(count, tissue=kind, draw=0).cohort
            for kind, count in counts.items()
            if count
        }
        if not parts:
            return self.cohort
        samples = pd.concat(
            part.samples[["patient"]].assign(kind=kind, normal=kind == "normal")
            for kind, part in parts.items()
        )
        omics = {}
        for name, features in self.biology.omics.items():
            values = np.vstack([part.omics[name].values for part in parts.values()])
            values.flags.writeable = False
            omics[name] = Omic(values, features.names, np.arange(len(samples)))
        return replace(self.cohort, controls=Cohort(samples, omics, samples[[]]))

    @property
    def omics(self) -> list[str]:
        """The names of all the simulated omics."""
        return [*self.biology.omics, *self.more_omics]

    @property
    def annotation(self) -> pd.DataFrame:
        """A row for each CpG, with its `probe`, `gene` and `region`."""
        return self.biology.annotation

    @property
    def gene_sets(self) -> dict[str, list[str]]:
        """Gene sets by name: two that are rich in drivers, and forty drawn at random."""
        return self.biology.gene_sets

    @property
    def truth(self) -> pd.DataFrame:
        """A row for each feature with a planted effect, with its omic, role, subtype and direction."""
        return self.biology.truth

    @property
    def drivers(self) -> list[str]:
        """The names of the genes that promoter methylation silences, sorted."""
        return self.biology.drivers

    @cached_property
    def cohort(self) -> Cohort:
        """The patients' omics, subtypes and survival, all in memory."""
        table = self.clinical.set_index("patient").rename_axis("sample")
        samples = pd.DataFrame(
            {
                "patient": table.index,
                "label": table["subtype"],
                "time": table["os_days"].astype(float),
                "event": table["os_event"].astype(float),
            }
        )
        omics = {}
        for name, has in self._latent.has.items():
            matrix = pd.concat(self.blocks(name))
            values = np.ascontiguousarray(matrix.to_numpy().T)
            values.flags.writeable = False
            omics[name] = Omic(values, matrix.index, np.where(has, np.cumsum(has) - 1, -1))
        return Cohort(samples, omics, table.astype(str))

    @cached_property
    def clinical(self) -> pd.DataFrame:
        """A row for each patient, with subtype, overall survival, age, sex, grade and batch."""
        rng, count, latent = self._rng(OUTCOMES), self.patients, self._latent
        severity = latent.subtype / (len(self.biology.subtypes) - 1) - 0.5
        age = rng.normal(52 + 10 * severity, 12).clip(18, 90).round()
        grade = np.digitize(rng.normal(severity, 0.8), [-0.4, 0.4])
        log_hazard = self.biology.signal * (3 * severity + 0.4 * latent.programmes[0] + 0.015 * (age - 52))
        death = 1100 * (rng.exponential(size=count) / np.exp(log_hazard)) ** (1 / 1.3)
        follow_up = rng.uniform(200, 3650, count)
        letter = CONTROL_PREFIXES.get(self.tissue)
        prefix = f"{letter or 'N'}{self.draw}-" if self.draw else letter or "P"
        return pd.DataFrame(
            {
                "patient": [f"{prefix}{number:04d}" for number in range(1, count + 1)],
                "subtype": np.array(self.biology.subtypes, dtype=object)[latent.subtype],
                "os_days": 7 * np.ceil(np.minimum(death, follow_up) / 7).astype(int),  # weeks, so times tie
                "os_event": (death <= follow_up).astype(int),
                "age": age.astype(int),
                "sex": rng.choice(["female", "male"], count),
                "grade": np.array(["G2", "G3", "G4"])[grade],
                "batch": rng.choice(["B1", "B2", "B3"], count),
            }
        )

    def blocks(self, omic: str) -> Iterator[pd.DataFrame]:
        """Generate an omic's matrix a few thousand features at a time.

        Parameters
        ----------
        omic : str
            One of `omics`.

        Yields
        ------
        pandas.DataFrame
            Features × the patients who have the omic.
        """
        if omic in self.more_omics:
            yield self._more_omic(omic)
            return
        names, has = self.biology.omics[omic].names, self._latent.has[omic]
        place = self.omics.index(omic)
        for start in range(0, len(names), BLOCK):
            rows = slice(start, start + BLOCK)
            rng = self._rng(NOISE, place, start)
            # A platform or a tissue distorts each feature alike in every draw.
            setting = self._shared_rng(SETTING, place, start)
            values = self._true_values(omic, rows, rng, setting)
            if np.any(np.asarray(self.purity) < 1):
                own = self._rng(DILUTION, place, start)
                normal = self._own_normal._true_values(omic, rows, own, own)
                values = diluted(omic, values, normal, np.asarray(self.purity))
            values = self._measure(omic, values, rng, setting)
            block = pd.DataFrame(values[:, has], names[rows], self.clinical["patient"][has])
            yield block[setting.random(len(block)) > 0.3] if self.platform == "other" else block

    def _more_omic(self, omic: str) -> pd.DataFrame:
        place, latent = list(MORE_OMICS).index(omic), self._latent
        disease, noise = self._shared_rng(MORE, 0, place + 1), self._rng(MORE, 1, place + 1)
        in_subtype = np.arange(len(self.biology.subtypes))[:, None] == latent.subtype
        signal = self.biology.signal * np.asarray(self.purity) * (self.tissue == "same")
        matrix = MORE_OMICS[omic].simulate(in_subtype, latent.programmes[0], signal, disease, noise)
        matrix = matrix.set_axis(self.clinical["patient"], axis=1).loc[:, latent.has[omic]]
        matrix = matrix.astype(np.float32).round(DECIMALS)
        return matrix[disease.random(len(matrix)) > 0.3] if self.platform == "other" else matrix

    def _true_values(
        self, omic: str, rows: slice, rng: np.random.Generator, setting: np.random.Generator
    ) -> np.ndarray:
        features, latent = self._features[omic], self._latent
        level, loading, shift = features.level[rows], features.loading[rows, None], features.shift[rows]
        if self.tissue == "other":
            level = np.where(setting.random(len(level)) < 0.5, setting.permutation(level), level)
            shift = np.zeros_like(shift)
        values = rng.standard_normal((len(level), self.patients), dtype=np.float32)
        values *= np.sqrt(1 - loading**2).astype(np.float32)
        values += loading.astype(np.float32) * latent.programmes[features.programme[rows]]
        values *= features.spread[rows, None].astype(np.float32)
        values += level[:, None].astype(np.float32)
        moved = np.flatnonzero(shift)
        driver = features.driver[rows][moved]
        in_subtype = features.subtype[rows][moved, None] == latent.subtype
        values[moved] += shift[moved, None] * np.where(
            driver[:, None] < 0, in_subtype, latent.silencing[driver]
        )
        return values

    def _measure(
        self, omic: str, values: np.ndarray, rng: np.random.Generator, setting: np.random.Generator
    ) -> np.ndarray:
        is_gene = omic == "expression"
        if self.platform == "other":
            values += setting.normal(0, 1.5 if is_gene else 0.4, (len(values), 1))
            values = 0.7 * (values + rng.normal(0, 0.3, values.shape)) + (3 if is_gene else 0)
        if is_gene:
            values = values.clip(0)
        else:
            values = 1 / (1 + np.exp(-values))
            values[rng.random(values.shape, dtype=np.float32) < self.missing] = np.nan
        return values.round(DECIMALS).astype(np.float32, copy=False)

    @cached_property
    def _features(self) -> dict[str, Features]:
        """Each omic's parameters in this tissue."""
        if self.tissue not in CONTROL_PREFIXES:
            return self.biology.omics
        features = {}
        for place, (omic, tumour) in enumerate(self.biology.omics.items()):
            rng = self._shared_rng(TISSUES, place)
            normal = normal_tissue(tumour, rng)
            features[omic] = normal if self.tissue == "normal" else look_alike(tumour, normal, rng)
        return features

    @cached_property
    def _own_normal(self) -> "Simulation":
        """The tissue that dilutes these tumours. Its draw is one that no control comes from."""
        return replace(self, tissue="normal", draw=2**31 + self.draw)

    @cached_property
    def _latent(self) -> LatentState:
        rng, count, biology = self._rng(PATIENTS), self.patients, self.biology
        subtype = rng.permutation(count) % len(biology.subtypes)
        favoured = np.where(biology.silenced_in[:, None] == subtype, 0.55, -0.25)
        silenced = rng.random(favoured.shape) < 0.35 + min(biology.signal, 1) * favoured
        lacking = rng.permutation(count)[: round(self.one_omic * count)]
        lack = {omic: lacking[place::2] for place, omic in enumerate(biology.omics)}
        for omic in self.more_omics:
            lack[omic] = self._rng(MORE, 2, list(MORE_OMICS).index(omic)).permutation(count)[: len(lacking)]
        return LatentState(
            subtype,
            programmes=rng.standard_normal((PROGRAMMES, count), dtype=np.float32),
            silencing=silenced * rng.uniform(0.7, 1.2, silenced.shape),
            has={omic: ~np.isin(np.arange(count), patients) for omic, patients in lack.items()},
        )

    def _rng(self, stream: int, *place: int) -> np.random.Generator:
        """A random stream for this draw. Controls have their own, so they share no noise with tumours."""
        offset = {"normal": 100, "look-alike": 200}.get(self.tissue, 0)
        return np.random.default_rng([self.biology.seed, offset + stream, self.draw, *place])

    def _shared_rng(self, stream: int, *place: int) -> np.random.Generator:
        """A random stream that is the same for every draw and tissue."""
        return np.random.default_rng([self.biology.seed, stream, 0, *place])
