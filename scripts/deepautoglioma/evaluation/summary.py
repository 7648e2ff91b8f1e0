"""From the fits of all folds to the evaluate stage's result."""

import pandas as pd

from deepautoglioma.evaluation import findings, grid, wording
from deepautoglioma.evaluation.contributions import add_contributions
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import WHOLE_COHORT, SplitFit, final_settings
from deepautoglioma.evaluation.left_out import LEFT_OUT, add_left_out
from deepautoglioma.evaluation.metrics import (
    COMPARISON_COLUMNS,
    METRIC_COLUMNS,
    comparisons_table,
    metrics_table,
    scores_of,
)
from deepautoglioma.evaluation.records import (
    CALL_COLUMNS,
    PIPELINE,
    POOLED,
    PROBABILITY_PREFIX,
    first_tests,
    is_counted,
    one_per_patient,
)
from deepautoglioma.evaluation.risk_score import add_risk_groups
from deepautoglioma.evaluation.scores import fold_scores
from deepautoglioma.evaluation.stability import stability_table
from deepautoglioma.evaluation.subsets import add_subsets, who_is_complete
from deepautoglioma.evaluation.survival_calibration import add_calibration
from deepautoglioma.evaluation.variants import title_of
from deepautoglioma.figures import style
from deepautoglioma.figures.comparison import comparison
from deepautoglioma.model import Model
from deepautoglioma.names import counted
from deepautoglioma.result import Result, Table

FOLD_COLUMNS = ["repeat", "fold", "sample", "role", "subtype", "risk", "pooled_subtype", "counted", "run"]
OVERVIEW = r"^(c_index|c_index_subtypes|log_rank_p|brier_.*y)$"
MARKERS_SHOWN = 12
SKIPPED = "Evaluation was skipped, so nothing is known about how well this model does on other patients."


def summarise(fits: list[SplitFit], design: Design, model: Model, refitted: bool = True) -> Result:
    """Score, compare and describe the folds.

    Parameters
    ----------
    fits : list of SplitFit
        From `parts.evaluate` or `parts.merge`.
    design : Design
    model : Model
        As fitted on the whole cohort.
    refitted : bool, default True
        Whether the caller goes on to refit the model with the settings that a grid search chose.
    """
    result = Result("evaluate", "How well the model does on patients it has not seen")
    if folds := [fit for fit in fits if not fit.split.startswith((WHOLE_COHORT, LEFT_OUT))]:
        _score(result, folds, design, model)
        left_out = [fit for fit in fits if fit.split.startswith(LEFT_OUT)]
        failures = [reason for fit in left_out for reason in fit.failures.values()]
        add_left_out(result, [fit.records for fit in left_out if not fit.failures], failures, model)
    else:
        _skip(result, design, model)
    main = [fit for fit in folds if fit.split == design.main_split]
    stability = stability_table([fit.markers for fit in main if model.get("classify")])
    caption = (
        "The markers that came back most often: in how many folds each was among its subtype's strongest."
    )
    repeated = stability.duplicated(["omic", "feature"])  # of two subtypes, each has the other's markers
    stability = pd.concat([stability[~repeated], stability[repeated]])
    result.tables["stability"] = Table(stability, caption, min(MARKERS_SHOWN, int((~repeated).sum())))
    if settings := final_settings(fits):
        use = "the model was refitted so" if refitted else "give your model those settings and fit it again"
        result.summary.append(f"On all patients the grid search chose {grid.describe(settings)}; {use}.")
        result.methods = f"{result.methods} {wording.search(design, settings, refitted)}".strip()
        choices = pd.DataFrame(
            {"split": fit.split, "repeat": fit.repeat, "fold": fit.fold, **fit.settings} for fit in fits
        )
        result.tables["grid"] = Table(
            choices, "What the grid search chose in each training set.", len(choices)
        )
    return result


def _tested(fits: list[SplitFit]) -> pd.DataFrame:
    """The test rows of every model that could be fitted in all folds."""
    records = pd.concat([_with_pooled(fit.records) for fit in fits], ignore_index=True)
    tested = records[(records["role"] == "test") & ~records["model"].isin([POOLED, *_failures(fits)])]
    return one_per_patient(tested)


def _failures(fits: list[SplitFit]) -> dict[str, str]:
    return {model: reason for fit in reversed(fits) for model, reason in fit.failures.items()}


def _skip(result: Result, design: Design, model: Model) -> None:
    result.headline.append(SKIPPED)
    if design != Design.of(model, folds=0, grid=design.grid):
        result.summary.append(
            "With no folds, the protocol, repeats, covariates and comparisons were not used."
        )
    result.figures["evaluate"] = style.message_picture(SKIPPED)
    calls = ["sample", *(CALL_COLUMNS if model.task == "prognosis" else CALL_COLUMNS[:-1])]
    tables = {
        "metrics": METRIC_COLUMNS,
        "comparisons": COMPARISON_COLUMNS,
        "predictions": calls,
        "folds": FOLD_COLUMNS,
    }
    result.tables |= {name: Table(pd.DataFrame(columns=columns), "") for name, columns in tables.items()}


def _score(result: Result, fits: list[SplitFit], design: Design, model: Model) -> None:
    tested = _tested(fits)
    metrics = metrics_table(tested, model.task, model.classes)
    result.tables["metrics"] = findings.metrics_as_table(metrics)
    result.summary.append(
        f"The whole model was refitted and scored by {wording.protocol(design)}. "
        "No step had seen the patients that it was scored on."
    )
    result.summary += who_is_complete(fits[0].scored_omics, model)
    held_out = [records for fit in fits for records in (fit.records, fit.subsets) if len(records)]
    calls = pd.concat(map(_calls, held_out), ignore_index=True)
    if further := calls["sample"].nunique() - one_per_patient(calls)["sample"].nunique():
        result.summary.append(
            "Each patient counts once, by their first sample in order of id. Listed in the predictions "
            f"but not scored: {counted(further, 'further sample')}."
        )
    for _, scored in tested[tested["model"] == PIPELINE].groupby("split"):
        _describe_split(result, scored, metrics, design, model)
    _compare(result, tested[tested["split"] == design.main_split], metrics, design, model)
    result.summary += wording.caveats(design, model, _failures(fits), set(tested["model"]))
    result.tables["predictions"] = Table(_predictions(calls, model), "Predictions for held-out patients.")
    folds = pd.concat(_fold_table(fit) for fit in fits if fit.split == design.main_split)
    result.tables["folds"] = Table(folds, "Each fold's model on its own training and test patients.")
    result.methods = wording.methods(design, model, tested["model"].unique())
    _describe_omics(result, fits, tested[tested["model"] == PIPELINE], design.main_split, model)


def _describe_omics(
    result: Result, fits: list[SplitFit], tested: pd.DataFrame, split: str, model: Model
) -> None:
    """Add the scores of patients who lack an omic, and what each omic adds for those who do not."""
    if subsets := [_with_pooled(fit.subsets) for fit in fits if len(fit.subsets)]:
        records = pd.concat(subsets, ignore_index=True)
        add_subsets(result, records[records["model"] == PIPELINE], split, model)
    if main := [fit for fit in fits if len(fit.hidden)]:
        hidden = pd.concat([fit.hidden for fit in main], ignore_index=True)
        weights = pd.DataFrame([fit.omic_weights for fit in main])
        add_contributions(result, hidden, tested[tested["split"] == split], weights, model)


def _describe_split(
    result: Result, scored: pd.DataFrame, metrics: pd.DataFrame, design: Design, model: Model
) -> None:
    """Add the sentences and figures for the test rows of the user's model in one kind of split."""
    split = scored["split"].iloc[0]
    where = {"holdout": "patients set aside as a hold-out set"}.get(split, "held-out patients")
    patients, scores = f"{len(first_tests(scored)):,} {where}", scores_of(metrics, split)
    name = "evaluate" if split == design.main_split else split
    if model.task == "classification":
        result.headline += findings.accuracy_sentences(scores, patients)
        result.figures[name], calibration = findings.class_pictures(scored, model.classes, patients)
        result.figures.setdefault("calibration", calibration)
        result.tables.setdefault("classes", findings.class_table(metrics, scored, model.classes))
    else:
        deaths = int(first_tests(scored)["event"].sum())
        result.headline += findings.survival_sentences(scores, patients, deaths, split == "holdout")
        caption = wording.curves_caption(model, patients)
        result.figures[name] = findings.curves_picture(scored, model.classes, caption)
        if split == design.main_split and model.get("risk"):
            add_risk_groups(result, first_tests(scored), patients)
            add_calibration(result, first_tests(scored))


def _calls(records: pd.DataFrame) -> pd.DataFrame:
    """The test rows to pool across folds."""
    tested = records[records["role"] == "test"]
    return tested[tested["model"] == (POOLED if POOLED in set(tested["model"]) else PIPELINE)]


def _with_pooled(records: pd.DataFrame) -> pd.DataFrame:
    """The records, where the user's model also has the subtype that is pooled across folds."""
    pooled = records["sample"].map(_calls(records).set_index("sample")["subtype"])
    return records.assign(pooled_subtype=pooled.where(records["model"] == PIPELINE))


def _fold_table(fit: SplitFit) -> pd.DataFrame:
    own = _with_pooled(fit.records)[fit.records["model"] == PIPELINE]
    return own.assign(counted=is_counted(own)).reindex(columns=FOLD_COLUMNS)


def _predictions(calls: pd.DataFrame, model: Model) -> pd.DataFrame:
    truth = ["truth"] if model.task == "classification" else ["time", "event"]
    columns = [PROBABILITY_PREFIX + name for name in model.classes]
    calls = calls.assign(counted=is_counted(calls))
    place = ["split", "repeat", "fold"]
    table = calls.filter(["sample", *CALL_COLUMNS, *truth, *place, *columns, "counted", "omics"])
    return table.sort_values(["repeat", "sample"], kind="stable")


def _compare(
    result: Result, tested: pd.DataFrame, metrics: pd.DataFrame, design: Design, model: Model
) -> None:
    comparisons = comparisons_table(tested, metrics, model.task)
    caption = "Other models in the same folds. Your model’s lead is taken on the patients whom both scored."
    columns = ["model", "metric", "value", "difference", "difference_low", "difference_high", "p", "verdict"]
    result.tables["comparisons"] = Table(comparisons, caption, len(comparisons), columns)
    if model.task == "prognosis":
        rows = {
            name: scores_of(metrics, design.main_split, name)["value"] for name in tested["model"].unique()
        }
        wide = pd.concat(rows, axis=1).T.filter(regex=OVERVIEW).rename_axis("model").reset_index()
        result.tables["overview"] = Table(
            wide, "Survival scores of every model in the same folds.", len(wide)
        )
    if comparisons.empty:
        return
    metric = comparisons["metric"].iloc[0]
    main = comparisons[comparisons["metric"] == metric].set_index("model")
    sizes = tested.groupby("model")["patient"].nunique()
    result.tables["scores"] = _main_scores(scores_of(metrics, design.main_split), main, sizes, design)
    result.headline += wording.verdicts(scores_of(metrics, design.main_split).loc[metric], main, model, sizes)
    result.summary += wording.shuffled_control(main)
    scores = {name: fold_scores(tested[tested["model"] == name], metric) for name in (PIPELINE, *main.index)}
    figure = comparison(
        pd.DataFrame(scores), main, {name: title_of(name) for name in scores}, wording.METRIC_NAMES[metric]
    )
    caption = (
        "Your model beside others in the same folds. Where an interval crosses zero, the lead may be noise."
    )
    result.figures["comparisons"] = style.picture(figure, caption)


def _main_scores(own: pd.DataFrame, others: pd.DataFrame, patients: pd.Series, design: Design) -> Table:
    """The table of the report's first page: the user's model, then the others from best to worst."""
    metric, bounds = others["metric"].iloc[0], ["value", "low", "high"]
    rows = [(title_of(PIPELINE), patients[PIPELINE], *own.loc[metric, bounds], "the reference")]
    if metric == "c_index" and "c_index_subtypes" in own.index:
        subtypes = own.loc["c_index_subtypes", bounds]
        rows.append(("your model’s subtypes alone", patients[PIPELINE], *subtypes, "not compared"))
    for name, other in others.sort_values("value", ascending=False, kind="stable").iterrows():
        rows.append((title_of(name), patients[name], *other[bounds], other["verdict"]))
    table = pd.DataFrame(rows, columns=["model", "patients", metric, "low", "high", "verdict"])
    caption = f"Scores on held-out patients, by {wording.protocol(design)}."
    return Table(
        table, caption + " These are of the cross-validation." * (design.protocol == "holdout"), len(table)
    )
