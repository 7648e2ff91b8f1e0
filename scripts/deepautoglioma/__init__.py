"""Tumour subtypes from gene expression, DNA methylation and other omics."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Imported on first use, so that `--help` does not wait for the scientific stack.
_PUBLIC = {
    "Classify": "steps.classify",
    "Cluster": "steps.cluster",
    "Cohort": "cohort",
    "Differential": "steps.differential",
    "Discover": "steps.discover",
    "Encode": "steps.encode",
    "InputError": "errors",
    "Model": "model",
    "Pair": "steps.pair",
    "Prepare": "steps.prepare",
    "Risk": "steps.risk",
    "SubtypeClassifier": "estimators.classifier",
    "Survival": "steps.survival",
    "SurvivalModel": "estimators.survival",
    "cox_screen": "stats.cox_screen",
    "cross_validate": "api",
    "load_cohort": "store.cohort_file",
    "load_model": "store.model_file",
    "promoter_links": "steps.pair",
    "read_annotation": "io.omics.annotation",
    "read_tables": "api",
    "save_model": "store.model_file",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
