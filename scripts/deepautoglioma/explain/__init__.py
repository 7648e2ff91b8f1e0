"""The features behind a subtype, a call, the risk score or a latent feature."""

from deepautoglioma.explain.calls import explain
from deepautoglioma.explain.composition import latent_composition, omics_risk, risk_composition
from deepautoglioma.explain.labels import genes_of, subtypes_of
from deepautoglioma.explain.subtypes import contrasts, markers

__all__ = [
    "contrasts",
    "explain",
    "genes_of",
    "latent_composition",
    "markers",
    "omics_risk",
    "risk_composition",
    "subtypes_of",
]
