"""Call new samples with a saved model, and score the calls where outcomes are given."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.external import score_predictions, trained_the_model
from deepautoglioma.evaluation.records import PROBABILITY_PREFIX, is_counted, truth_of
from deepautoglioma.explain import explain
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.option_names import option_label
from deepautoglioma.pdf.patient_page import PatientPage, subtype_outlines
from deepautoglioma.pdf.report import write_report
from deepautoglioma.prediction import Prediction
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.reporting.front_page import front_page
from deepautoglioma.reporting.summary_files import write_summary
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.calls_summary import findings, main_figure, study_rows
from deepautoglioma.stages.clinical_features import unused_clinical_table
from deepautoglioma.stages.horizons import years_in
from deepautoglioma.stages.model_card import card_section
from deepautoglioma.stages.new_samples import read_for, unused_omics
from deepautoglioma.stages.patient_pages import patients
from deepautoglioma.stages.recalibrate import check_can_recalibrate, recalibrate
from deepautoglioma.stages.study import file_names
from deepautoglioma.steps.panel import MIN_COHORT_TO_SCALE
from deepautoglioma.store.model_file import load_model
from deepautoglioma.store.result_file import excerpt, software_in_use

FEATURES_PER_OMIC = 8
ROWS_PRINTED = 60
PRINTED = ("sample", "called", "subtype", "probability", "risk")


def run(options: Namespace, out: Path) -> Result:
    years, model = years_in(options.times), load_model(options.model)
    if not (classifier := model.get("classify")):
        raise InputError(f"{options.model} has no classifier yet. Give the model from classify or evaluate.")
    if years and not model.get("risk"):
        raise InputError(
            f"{options.model} gives no chances of survival, so it takes no times. Leave "
            f"{option_label('times')} empty."
        )
    if options.recalibrate:
        check_can_recalibrate(model, bool(options.time), options.model)
    tables = Tables.of(vars(options))
    reading = read_for(model, tables)
    prediction = model.predict(reading.cohort, threshold=options.threshold)
    table = _full_table(model, prediction, years)
    explanations = explain(model, prediction.state, FEATURES_PER_OMIC)
    explanations = explanations[explanations["sample"].isin(table["sample"][prediction.recognised])]
    scores, card = score_predictions(model, prediction, reading.cohort), card_section(model)

    failed = bool(model.card.get("evaluation", {}).get("failed"))
    samples = list(patients(prediction, table, explanations, failed))

    result = Result("predict", "The samples", headline=findings(model, prediction, table, samples))
    result.headline += unused_omics(model, reading, prediction) + unused_clinical_table(model, tables)
    result.headline += [*_follow_up_limit(prediction, years), *scores.headline]
    if options.recalibrate:
        result.headline.append(recalibrate(model, prediction, out / "model.zip"))
    result.headline += reading.remarks.warnings
    result.summary = [*reading.remarks.notes, *scores.summary]
    result.tables = {
        "predictions": Table(
            table,
            "Each sample’s likeliest subtype. It is a call only where Called is yes.",
            shown=ROWS_PRINTED,
            columns=_printed(table),
        ),
        "explanations": Table(
            explanations, "The features that speak most for each sample’s likeliest subtype."
        ),
        "samples": Table(reading.samples, "Every sample in the files, and why any was left out."),
        **scores.tables,
        **card.tables,
    }
    result.figures = {"predict": main_figure(prediction, table, samples), **scores.figures}
    result.methods = f"{_methods(model, prediction.threshold)} {scores.methods}".strip()

    outlines = subtype_outlines(model.classes, classifier.map_["centres"], classifier.map_["covariances"])
    result.study = study_rows(file_names([options.model]), tables, reading.cohort)
    printed = [excerpt(result)]
    if len(samples) == 1:  # the first page has said it all
        del printed[0].tables["predictions"]
        samples = [replace(samples[0], remarks=[])]
    pages = [PatientPage(sample, outlines) for sample in samples]
    write_report(out / "report.pdf", None, printed, software_in_use(), pages, card)
    write_summary(out, front_page(printed, card=card), result.tables["predictions"])
    # Any later report that includes this result must carry the card too.
    result.headline[:0], result.summary[:0] = card.headline, card.summary
    return result


def _full_table(model: Model, prediction: Prediction, years: list[float] | None) -> pd.DataFrame:
    """The prediction's table, with survival, each subtype's probability, and which samples scores count."""
    parts = [prediction.table]
    if prediction.risk_step:
        rank_only = prediction.table["risk"].where([level is None for level in prediction.levels])
        parts += [
            prediction.survival_table(years),
            rank_only.rank(ascending=False, method="min").rename("risk_rank"),
        ]
    parts.append(prediction.probabilities.add_prefix(PROBABILITY_PREFIX).reset_index(drop=True))
    new = truth_of(prediction.state.cohort)[prediction.recognised & ~trained_the_model(model, prediction)]
    return pd.concat(parts, axis=1).assign(counted=prediction.table.index.isin(new.index[is_counted(new)]))


def _printed(table: pd.DataFrame) -> list[str]:
    ranks = ["risk_rank"] if "risk_rank" in table and table["risk_rank"].count() > 1 else []
    return [*table.filter(PRINTED), *ranks, *table.filter(regex=f"^{SURVIVAL_PREFIX}"), "reason"]


def _follow_up_limit(prediction: Prediction, years: list[float] | None) -> list[str]:
    if not (risk := prediction.risk_step):
        return []
    horizon = min((level.horizon_years for level in prediction.levels if level), default=float("inf"))
    if max(years or risk.times) <= horizon:
        return []
    return [
        f"No chance of survival is given past {horizon:.1f} years: too few patients were followed longer."
    ]


def _methods(model: Model, threshold: float) -> str:
    applied = "each sample on its own"
    if model.get("prepare").scale_by_cohort:
        applied = f"the samples together, scaled as a cohort if there were {MIN_COHORT_TO_SCALE} or more"
    preset = "" if model.preset == "default" else f", trained with the preset {model.preset},"
    return (
        f"A saved {model.task} model{preset} was applied to {applied}. {model.get('classify').head.title} "
        f"gave each subtype a calibrated probability, and a call needed {threshold:g}. Samples that failed a "
        "check were left out of every score. Calls were traced to their features by integrated gradients "
        "[@sundararajan2017]."
    )
