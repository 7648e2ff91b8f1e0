"""Call new samples with a saved model, and score the calls where outcomes are given."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.external import score_predictions, trained_the_model
from deepautoglioma.evaluation.records import PROBABILITY_PREFIX, is_counted, truth_of
from deepautoglioma.explain import explain
from deepautoglioma.figures.calls import overview
from deepautoglioma.figures.style import picture
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.names import counted
from deepautoglioma.option_names import option_label
from deepautoglioma.pdf.patient_page import patient_page, subtype_outlines
from deepautoglioma.pdf.report import write_report
from deepautoglioma.prediction import Prediction
from deepautoglioma.reporting.front_page import front_page
from deepautoglioma.reporting.summary_files import write_summary
from deepautoglioma.result import MODEL, Result, Table
from deepautoglioma.stages.clinical_features import unused_clinical_features
from deepautoglioma.stages.horizons import years_in
from deepautoglioma.stages.model_card import card_section
from deepautoglioma.stages.new_samples import read_for, unused_omics
from deepautoglioma.stages.patient_pages import patients, verdict
from deepautoglioma.stages.recalibrate import check_can_recalibrate, recalibrate
from deepautoglioma.stages.study import file_names, study_of
from deepautoglioma.steps.panel import MIN_COHORT_TO_SCALE
from deepautoglioma.store.model_file import load_model
from deepautoglioma.store.result_file import excerpt, software_in_use

FEATURES_PER_OMIC = 8
ROWS_PRINTED = 60
PRINTED = ("sample", "called", "subtype", "probability", "risk", "reason")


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

    result = Result("predict", "Calls for the new samples", headline=_headline(table))
    result.headline += unused_omics(model, reading, prediction)
    result.headline += unused_clinical_features(model, prediction.state)
    result.headline += [*_survival_limits(prediction, years), *scores.headline]
    if options.recalibrate:
        result.headline.append(recalibrate(model, prediction, out / "model.zip"))
    result.headline += reading.remarks.warnings
    result.summary = [*reading.remarks.notes, *scores.summary]
    result.tables = {
        "predictions": Table(
            table,
            "Each recognised sample’s likeliest subtype. It is a call only where called is yes.",
            shown=ROWS_PRINTED,
            columns=[name for name in PRINTED if name in table],
        ),
        "explanations": Table(
            explanations, "The features that speak most for each sample’s likeliest subtype."
        ),
        "samples": Table(reading.samples, "Every sample in the files, and why any was left out."),
        **scores.tables,
        **card.tables,
    }
    calls = overview(table, model.classes, prediction.threshold)
    caption = "The calls, and how sure each is. The dashed line is the least probability for a call."
    result.figures = {"predict": picture(calls, caption), **scores.figures}
    result.methods = f"{_methods(model, prediction.threshold)} {scores.methods}".strip()

    outlines = subtype_outlines(model.classes, classifier.map_["centres"], classifier.map_["covariances"])
    failed = bool(model.card.get("evaluation", {}).get("failed"))
    pages = [
        part
        for one in patients(prediction, table, explanations, failed)
        for part in patient_page(one, outlines)
    ]
    result.study = {MODEL: file_names([options.model]), **study_of(tables, reading.cohort)}
    printed = [excerpt(result)]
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


def _headline(table: pd.DataFrame) -> list[str]:
    if len(table) == 1:
        return [f"{table['sample'].iloc[0]}: {verdict(table.iloc[0])}"]
    called = table["called"] == "yes"
    calls = "; ".join(f"{name} ({n:,})" for name, n in table["subtype"][called].value_counts().items())
    share = f"{called.sum():,} of {len(table):,} samples got a call"
    lines = [f"{share}: {calls}." if calls else f"{share}."]
    if not called.all():
        reasons = (
            table["reason"]
            .str.partition(":")[0]
            .where(table["resembles"] == "", "resembles " + table["resembles"])
        )
        lines.append(
            f"No call: {'; '.join(f'{why} ({n:,})' for why, n in reasons[~called].value_counts().items())}."
        )
    return lines


def _survival_limits(prediction: Prediction, years: list[float] | None) -> list[str]:
    if not (risk := prediction.risk_step):
        return []
    lines, levels = [], [level for level in prediction.levels if level]
    if (rank_only := prediction.recognised.sum() - len(levels)) > 0:
        lines.append(
            f"{counted(rank_only, 'sample')} got a rank, and no chance of survival or hazard ratio, since "
            "they seem to come from another platform. There, risks keep their order but not their level, "
            "until the model is recalibrated on that platform’s outcomes."
        )
    horizon = min((level.horizon_years for level in levels), default=float("inf"))
    if max(years or risk.times) > horizon:
        lines.append(
            f"No chance of survival is given past {horizon:.1f} years: too few patients were followed longer."
        )
    return lines


def _methods(model: Model, threshold: float) -> str:
    applied = "each sample on its own"
    if model.get("prepare").scale_by_cohort:
        applied = f"the samples together, scaled as a cohort if there were {MIN_COHORT_TO_SCALE} or more"
    steps = ", ".join(step.role for step in model.steps)
    return (
        f"A saved {model.task} model (preset {model.preset}, seed {model.seed}; steps: {steps}; classifier: "
        f"{model.get('classify').method}) was applied to {applied}. Calls needed a calibrated probability of "
        f"{threshold:g}, and samples that failed a check were left out of every score. Calls were "
        "traced to their features by integrated gradients [@sundararajan2017]."
    )
