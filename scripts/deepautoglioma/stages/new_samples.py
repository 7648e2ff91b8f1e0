"""Reading new samples for a model, and saying which of their omics it cannot use."""

from dataclasses import replace

from deepautoglioma.io.cohort.assemble import Reading, read_cohort
from deepautoglioma.io.omics.feature_ids import platform_id
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.names import capitalised, did_you_mean, joined
from deepautoglioma.omic_kinds import kind_of
from deepautoglioma.option_names import option_label
from deepautoglioma.prediction import Prediction

MOST_FEATURES = 0.9
"""With less of a model's features than this, a feature map is worth asking for."""


def read_for(model: Model, tables: Tables) -> Reading:
    """Read new samples, and store only those CpGs that the model or its checks read.

    Parameters
    ----------
    model : Model
    tables : Tables
    """
    read = [learnt["features"] for learnt in model.get("prepare").omics_.values()]
    if controls := model.get("controls"):
        read += [entry["check"].features for entry in controls.checks_]
    return read_cohort(replace(tables, cpgs=read[0].append(read[1:])), training=False)


def unused_omics(model: Model, reading: Reading, prediction: Prediction) -> list[str]:
    """Warn of omics that the model does not know, or whose features it mostly did not find.

    Parameters
    ----------
    model : Model
    reading : Reading
    prediction : Prediction
    """
    known, omics, lines = model.get("prepare").omics_, reading.cohort.omics, []
    if unknown := [omic for omic in omics if omic not in known]:
        lines.append(
            f"Not used: {joined(unknown)}. The model was trained on {joined(known)}. If that is one of these "
            f"under another name, give it the model’s name for it.{did_you_mean(unknown[0], known)}"
        )
    for omic, share in prediction.state.coverage.items():
        lacking = omic in omics and kind_of(omic).feature == "gene" and share.max() < MOST_FEATURES
        if lacking and (example := platform_id(omics[omic].features)):
            lines.append(
                f"{capitalised(omic)} features are ids such as '{example}', and {share.max():.0%} of the "
                f"model’s genes were found among them. Give a table from those ids to genes as "
                f"{option_label('feature_map')}."
            )
    return lines
