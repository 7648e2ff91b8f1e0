"""The settings that only some methods read. Presets need this table, so it imports nothing heavy."""

from collections.abc import Mapping
from typing import Any

TRAINING = ("hidden", "activation", "epochs", "batch_size", "optimizer", "learning_rate", "dropout")

READ_BY: dict[str, dict[str, tuple[str, tuple[Any, ...]]]] = {
    "differential": {"z": ("test", ("z-per-feature", "z-across-features"))},
    "encode": {"budget": ("selection", ("ranked", "random"))}
    | dict.fromkeys((*TRAINING, "architecture", "l1", "l2"), ("method", ("autoencoder",))),
    "discover": {"max_k": ("k", (0,))},
    "cluster": {"max_k": ("k", (0,))},
    "risk": {"budget": ("source", ("features",))},
    "classify": {"top_features": ("method", ("svm",))}
    | dict.fromkeys(("omics", "limit_to", "budget"), ("method", ("svm", "ridge", "forest")))
    | dict.fromkeys((*TRAINING, "shortcut"), ("method", ("cnn", "ann")))
    | dict.fromkeys(("convolutions", "filters", "kernel_size"), ("method", ("cnn",))),
}
"""By role and setting: the setting that decides whether it is read, and the values under which it is."""


def unread(role: str, settings: Mapping[str, Any]) -> list[str]:
    """The names of the settings that a step would not read.

    Parameters
    ----------
    role : str
        The step's role.
    settings : mapping
        The step's settings. One that is left out rules nothing out.
    """
    return [
        name
        for name, (switch, values) in READ_BY.get(role, {}).items()
        if switch in settings and settings[switch] not in values
    ]
