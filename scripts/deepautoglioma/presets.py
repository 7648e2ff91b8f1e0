"""The papers' settings. What a preset does not name keeps the step's own default."""

from typing import Any

from deepautoglioma.read_by import unread

Settings = dict[str, dict[str, Any]]


def _first_paper(latent: int, activation: str) -> Settings:
    return {
        "prepare": {"scaling": "minmax", "paired_only": True},
        "differential": {"test": "z-across-features"},
        "encode": {
            "selection": "strict",
            "architecture": "concatenated",
            "latent": latent,
            "hidden": 0,
            "activation": activation,
            "epochs": 1500,
            "batch_size": 16,
            "learning_rate": 1e-3,
        },
        "classify": {"shortcut": False, "hidden": 100, "learning_rate": 1e-3},
        "classify cnn": {
            "convolutions": 8,
            "filters": 1,
            "activation": activation,
            "dropout": 0.2,
            "optimizer": "rmsprop",
            "epochs": 2000,
            "batch_size": 64,
        },
    }


SETTINGS: dict[str, Settings] = {
    "default": {},
    "paper-lgg": _first_paper(400, "relu")
    | {"classify ann": {"activation": "relu", "optimizer": "adam", "epochs": 100, "batch_size": 32}},
    "paper-gbm": _first_paper(100, "elu")
    | {"classify ann": {"activation": "linear", "optimizer": "rmsprop", "epochs": 50, "batch_size": 30}},
    "paper-prognosis": {
        "prepare": {"scaling": "robust", "scale_by_cohort": True, "paired_only": True},
        "pair": {"average": True},
        "encode": {
            "selection": "all",
            "architecture": "tanh",
            "latent": 100,
            "hidden": 500,
            "activation": "tanh",
            "epochs": 10,
            "batch_size": 32,
            "optimizer": "sgd",
            "learning_rate": 1e-6,
            "dropout": 0.5,
            "l1": 1e-4,
            "l2": 1e-3,
        },
    },
}

EVERY_PRESET: Settings = {"encode icluster": {"latent": 5}}
"""iCluster takes one factor fewer than the most clusters tried."""

OF_WORKFLOW = {
    "classification": ("default", "paper-lgg", "paper-gbm"),
    "prognosis": ("default", "paper-prognosis"),
    "discovery": ("default",),
}
"""The presets that each workflow takes. Another paper's settings would repeat neither paper."""

PROTOCOLS = {"default": "cv", "paper-lgg": "holdout", "paper-gbm": "holdout", "paper-prognosis": "splits"}


def settings_for(preset: str, role: str, method: str) -> dict[str, Any]:
    """A step's settings under a preset, without those that its method does not read.

    Parameters
    ----------
    preset : str
        One of `SETTINGS`.
    role : str
        The step's role.
    method : str
        The step's method; empty for its default.
    """
    by_role = EVERY_PRESET | SETTINGS[preset]
    settings = by_role.get(role, {}) | by_role.get(f"{role} {method}", {})
    ignored = unread(role, {"method": method} if method else {})
    return {name: value for name, value in settings.items() if name not in ignored}
