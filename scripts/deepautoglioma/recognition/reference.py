"""The built-in reference: mean profiles of diffuse gliomas, and of the tissues that are mistaken for them.

`make reference` fits it on public data, which data/README.md credits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.recognition.control_check import ControlCheck

FILE = Path(__file__).parents[1] / "data" / "glioma-reference.npz"
MOST_RESEMBLANCE_TO_OTHER_TUMOURS = 0.4
LEAST_PROFILE_CORRELATION = 0.65
FEWEST_FEATURES = 100


@dataclass
class OmicReference:
    """Gliomas and their controls in one omic."""

    check: ControlCheck
    diluent: str
    """The kind of normal tissue that gliomas grow into."""
    normal: pd.Series
    """Its mean profile, on every feature that it was measured on."""

    @classmethod
    def fit(
        cls,
        tumours: Sequence[pd.DataFrame],
        controls: Sequence[Mapping[str, pd.DataFrame]],
        features: pd.Index,
        diluent: str,
        ranked: bool,
    ) -> Self:
        """Summarise cohorts whose features are named alike.

        Parameters
        ----------
        tumours, controls, ranked
            As in `ControlCheck.fit`, but each frame may have features of its own.
        features : Index
            The features of the check.
        diluent : str
            One of the kinds.
        """
        check = ControlCheck.fit(
            [frame.reindex(columns=features) for frame in tumours],
            [{kind: frame.reindex(columns=features) for kind, frame in kinds.items()} for kinds in controls],
            [diluent],
            ranked,
        )
        normal = pd.concat([kinds[diluent] for kinds in controls if diluent in kinds])
        return cls(check, diluent, normal.mean()[normal.count() == len(normal)])

    def is_glioma(self, values: np.ndarray) -> bool | None:
        """Whether a cohort is of diffuse gliomas; None if it has too few of the features to tell.

        Parameters
        ----------
        values : array of shape (samples, features)
            As `ControlCheck.resemblance` takes them.
        """
        profile = pd.DataFrame(values).mean()
        if profile.count() < FEWEST_FEATURES:
            return None
        gliomas = pd.DataFrame(self.check.tumour_profiles.to_numpy().T)
        correlation = gliomas.corrwith(profile, method="spearman").max()
        typical = pd.DataFrame(self.check.resemblance(values), columns=self.check.kinds).median()
        closest = typical.drop(self.diluent).max()
        return bool(correlation >= LEAST_PROFILE_CORRELATION and closest <= MOST_RESEMBLANCE_TO_OTHER_TUMOURS)


Reference = dict[str, OmicReference]
"""By omic."""


def save_reference(reference: Reference, path: Path) -> None:
    """Write a reference as plain arrays, at half precision.

    Parameters
    ----------
    reference : dict of OmicReference
    path : Path
    """
    arrays = {}
    for omic, learnt in reference.items():
        parts = vars(learnt.check) | {"diluent": learnt.diluent}
        parts |= {"normal": learnt.normal, "normal_features": learnt.normal.index}
        for name, value in parts.items():
            if value is not None:
                array = np.asarray(value)
                arrays[f"{omic}/{name}"] = array.astype(np.float16 if array.dtype.kind == "f" else str)
    np.savez_compressed(path, **arrays)


@cache
def load_reference(path: Path = FILE) -> Reference:
    """Read what `save_reference` wrote.

    Parameters
    ----------
    path : Path, default the suite's own reference
    """
    by_omic: dict[str, dict] = {}
    with np.load(path) as file:
        for key, array in file.items():
            omic, name = key.split("/")
            by_omic.setdefault(omic, {})[name] = array.astype(
                np.float32 if array.dtype.kind == "f" else object
            )
    reference = {}
    for omic, parts in by_omic.items():
        parts |= {"features": pd.Index(parts["features"]), "kinds": parts["kinds"].tolist()}
        check = ControlCheck(**{item.name: parts.get(item.name) for item in fields(ControlCheck)})  # type: ignore[arg-type]
        normal = pd.Series(parts["normal"], parts["normal_features"])
        reference[omic] = OmicReference(check, parts["diluent"].item(), normal)
    return reference
