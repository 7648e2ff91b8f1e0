"""The workflows. The first three mirror `deepautoglioma.cli.workflows`."""

from dataclasses import replace

from dev.workflows import inputs as ask
from dev.workflows.native import Input, Link, Step, Workflow

OMICS: dict[str, Link] = {
    "expression": ask.EXPRESSION,
    "methylation": ask.METHYLATION,
    "omic_files": ask.FURTHER_OMICS,
    "per_sample|expression_files": ask.EXPRESSION_FILES,
    "per_sample|methylation_files": ask.METHYLATION_FILES,
    "per_sample|sample_sheet": ask.SAMPLE_SHEET,
    "features|feature_map": ask.FEATURE_MAP,
}
CONTROLS: dict[str, Input] = {
    "control_samples|control_expression": ask.CONTROL_EXPRESSION,
    "control_samples|control_methylation": ask.CONTROL_METHYLATION,
    "control_samples|control_table": ask.CONTROL_TABLE,
    "control_samples|controls": ask.CONTROLS,
}
MERGING: dict[str, Input] = {"patients|clinical_files": ask.MORE_CLINICAL, "patients|batch": ask.BATCH}
MATRICES = (ask.EXPRESSION, ask.METHYLATION, ask.FURTHER_OMICS)
FILES = (*MATRICES, ask.CLINICAL)
RARELY_NEEDED = (
    ask.SURVIVAL_TABLE,
    ask.FEATURE_MAP,
    ask.EXPRESSION_FILES,
    ask.METHYLATION_FILES,
    ask.SAMPLE_SHEET,
)
SCORES = {
    "metrics_table": "Scores",
    "predictions_table": "Held-out predictions",
    "stability_table": "Markers that recur across folds",
}
PERFORMANCE = {"figure": "Held-out performance"}
ABOVE, MIDDLE, BELOW = 360, 860, 1400
"""Rows of the diagram. Prepare is above the chain and the report below, to keep their wires in sight."""


def _prepare(**columns: Input) -> Step:
    links = {"clinical": ask.CLINICAL, "patients|survival_table": ask.SURVIVAL_TABLE, **columns}
    return Step(
        "prepare",
        "Read and check the tables",
        (1, 0),
        {**OMICS, **CONTROLS, **MERGING, **links, "time_unit": ask.TIME_UNIT, "preset": ask.PRESET},
        shown={"cohort": "Cohort", "samples_table": "Samples used and left out"},
        reported={"figure": "Quality control"},
    )


def _after(
    before: Step, tool: str, label: str, links: dict[str, Link] | None = None, **outputs: dict[str, str]
) -> Step:
    """The next modelling step, one column to the right."""
    cohort = before.inputs.get("cohort", before["cohort"])
    links = {"cohort": cohort, "model": before["fitted"], **(links or {})}
    return Step(tool, label, (before.at[0] + 1, MIDDLE), links, **outputs)


def _pair(before: Step) -> Step:
    return _after(before, "pair", "Link CpGs to genes", {"source|annotation": ask.ANNOTATION})


def _classify(before: Step, **links: Link) -> Step:
    shown = {"markers_table": "Markers of each subtype", "contrasts_table": "Contrasts between subtypes"}
    outputs = {"shown": shown, "reported": {"figure": "Heat map"}}
    return _after(before, "classify", "Train the classifier", links, **outputs)


def _evaluate(before: Step, subtypes: str, **links: Link) -> Step:
    of_risk = {"risk_features_table": "Features of the risk score"} if subtypes == "survival" else {}
    outputs = {"shown": SCORES | of_risk | {"fitted": "Model"}, "reported": PERFORMANCE}
    step = _after(before, "evaluate", "Score on held-out patients", links, **outputs)
    return replace(step, renamed={"fitted": f"Model ({subtypes} subtypes)"})


def _enrich(model: Step, genes: Step | None = None) -> Step:
    links = {"cohort": model.inputs["cohort"], "model": model["fitted"], "gene_sets": ask.GENE_SETS}
    shown = {"pathways_table": "Pathways in each ranking"}
    if genes:
        links["genes"], shown["enrichment_table"] = genes["genes_table"], "Enriched gene sets"
    at = (max(model.at[0], (genes or model).at[0]) + 1, BELOW)
    return Step("enrich", "Find pathways", at, links, shown=shown)


def _within(model: Step, **links: Link) -> Step:
    outputs = {"shown": {"within_table": "Verdict for each known class"}}
    step = _after(model, "within", "Look inside each known class", {"within": ask.WITHIN, **links}, **outputs)
    return replace(step, at=(step.at[0], ABOVE))


def _with_report(*steps: Step) -> tuple[Step, ...]:
    at = (max(step.at[0] for step in steps) + 1, max(step.at[1] for step in steps))
    results: list[Link] = [step["result"] for step in steps]
    return *steps, Step("report", "Write the report", at, {"results": results}, shown={"report": "Report"})


def classification() -> Workflow:
    label = replace(ask.LABEL, optional=False)
    time = replace(ask.TIME, help=f"{ask.TIME.help} Favours features that are linked to survival.")
    prepare = _prepare(label=label, time=time, event=ask.EVENT)
    differential = _after(prepare, "differential", "Find differential features")
    survival = _after(differential, "survival", "Screen for survival")
    pair = _pair(survival)
    encode = _after(pair, "encode", "Train the autoencoder")
    classify = _classify(encode, clinical_features=ask.CLINICAL_FEATURES)
    columns = (label, time, ask.EVENT, ask.TIME_UNIT, ask.CLINICAL_FEATURES, ask.COVARIATES)
    return Workflow(
        "classification",
        "DeepAutoGlioma: learn known subtypes",
        "Trains a classifier of known tumour subtypes, scores it on held-out patients and writes a report.",
        (
            *FILES,
            *columns,
            ask.ANNOTATION,
            ask.GENE_SETS,
            ask.PRESET,
            *MERGING.values(),
            *CONTROLS.values(),
            *RARELY_NEEDED,
        ),
        _with_report(
            prepare,
            differential,
            survival,
            pair,
            encode,
            classify,
            _evaluate(classify, "known", covariates=ask.COVARIATES),
            _enrich(classify, pair),
        ),
    )


def prognosis() -> Workflow:
    time, event = replace(ask.TIME, optional=False), replace(ask.EVENT, optional=False)
    prepare = _prepare(time=time, event=event)
    pair = _pair(prepare)
    encode = _after(pair, "encode", "Train the autoencoder")
    survival = _after(encode, "survival", "Screen for survival")
    choices: dict[str, Link] = {"clinical_features": ask.CLINICAL_FEATURES}
    choices |= {"settings|k": ask.K, "adjust_for": ask.ADJUST_FOR}
    cluster = _after(
        survival, "cluster", "Find the subtypes", choices, shown={"subtypes_table": "Survival subtypes"}
    )
    classify = _classify(cluster)
    evaluate = _evaluate(classify, "survival", covariates=ask.COVARIATES)
    covariates = Step(
        "covariates",
        "Compare with clinical variables",
        (evaluate.at[0] + 1, ABOVE),
        {
            "predictions": evaluate["folds_table"],
            "source|cohort": prepare["cohort"],
            "covariates": ask.COVARIATES,
        },
        shown={"models_table": "Omics against clinical models"},
        reported={"figure": "Forest plot"},
    )
    drivers = _after(classify, "drivers", "Find driver genes", shown={"drivers_table": "Driver genes"})
    drivers = replace(drivers, at=(evaluate.at[0], BELOW))
    columns = (time, event, ask.TIME_UNIT, ask.CLINICAL_FEATURES, ask.COVARIATES)
    beyond = (ask.K, ask.ADJUST_FOR, ask.WITHIN)
    within = _within(classify, covariates=ask.COVARIATES)
    modelling = (prepare, pair, encode, survival, cluster, classify)
    return Workflow(
        "prognosis",
        "DeepAutoGlioma: find survival subtypes",
        "Finds subtypes that differ in survival, tests them on held-out patients and explains their biology.",
        (
            *FILES,
            *columns,
            *beyond,
            ask.ANNOTATION,
            ask.GENE_SETS,
            ask.PRESET,
            *MERGING.values(),
            *CONTROLS.values(),
            *RARELY_NEEDED,
        ),
        _with_report(*modelling, evaluate, covariates, within, drivers, _enrich(classify, drivers)),
    )


def discovery() -> Workflow:
    clinical = replace(ask.CLINICAL, optional=True, help="Only to compare the subtypes with its columns.")
    time = replace(ask.TIME, help=f"Only to compare the subtypes' survival. {ask.TIME.help}")
    covariates = replace(ask.COVARIATES, help=f"{ask.COVARIATES.help} All, if unset.")
    prepare = _prepare(clinical=clinical, time=time, event=ask.EVENT)
    prepare = replace(prepare, fixed={"keep_without_survival": "yes"})
    pair = _pair(prepare)
    discover = _after(
        pair,
        "discover",
        "Find the subtypes",
        {"k": ask.K, "covariates": covariates},
        shown={"subtypes_table": "Subtypes", "covariates_table": "Subtypes against clinical columns"},
        reported={"figure": "Consensus matrix"},
    )
    classify = _classify(discover)
    classify = replace(
        classify,
        shown=classify.shown | {"fitted": "Model"},
        renamed={"fitted": "Model (discovered subtypes)"},
    )
    compared = (clinical, covariates, time, ask.EVENT, ask.TIME_UNIT, ask.WITHIN)
    biology = (ask.ANNOTATION, ask.GENE_SETS)
    return Workflow(
        "discovery",
        "DeepAutoGlioma: discover subtypes",
        "Finds subtypes in the omics alone, tests whether they are real groups, and describes them.",
        (
            *MATRICES,
            ask.K,
            *compared,
            *biology,
            ask.PRESET,
            *MERGING.values(),
            *CONTROLS.values(),
            *RARELY_NEEDED,
        ),
        _with_report(prepare, pair, discover, classify, _within(classify), _enrich(classify)),
    )


def prediction() -> Workflow:
    columns = {"label": ask.LABEL, "time": ask.TIME, "event": ask.EVENT}
    outcomes = {
        "clinical": ask.OUTCOMES,
        **{
            name: replace(column, help=f"Only to validate. {column.help}") for name, column in columns.items()
        },
        "time_unit": ask.TIME_UNIT,
        "patients|survival_table": ask.SURVIVAL_TABLE,
    }
    predict = Step(
        "predict",
        "Call the samples",
        (1, 250),
        {"model": ask.MODEL, **OMICS, **{f"outcomes|{name}": link for name, link in outcomes.items()}},
        shown={
            "report": "Prediction report",
            "predictions_table": "Predictions",
            "explanations_table": "Features behind each call",
            "metrics_table": "Validation scores",
            "samples_table": "New samples used and left out",
        },
        reported={"figure": "Calls and their probabilities"},
    )
    return Workflow(
        "prediction",
        "DeepAutoGlioma: call new patients",
        "Calls new samples with a saved model, or says why not. Writes a page for each patient.",
        (ask.MODEL, *MATRICES, *outcomes.values(), *RARELY_NEEDED[1:]),
        (predict,),
    )


def parallel_evaluation() -> Workflow:
    given = {"cohort": ask.COHORT, "model": ask.MODEL}
    settings = {"covariates": ask.COVARIATES, "plan": ask.JOBS}
    plan = Step("evaluate_plan", "Plan the jobs", (1, 0), given | settings)
    part = Step("evaluate_part", "Run each job", (2, 200), given | {"part": plan["plans"]})
    links = given | {"merge": part["finished"]}
    shown = SCORES | {"comparisons_table": "Comparison with other models", "fitted": "Model after evaluation"}
    merge = Step("evaluate_merge", "Merge the jobs", (3, 420), links, shown=shown, reported=PERFORMANCE)
    return Workflow(
        "parallel-evaluation",
        "DeepAutoGlioma: evaluate in parallel",
        "Scores a model on held-out patients with its folds spread over many jobs, as on a cluster.",
        (*given.values(), *settings.values()),
        (plan, part, *_with_report(merge)),
    )


ALL = (classification(), prognosis(), discovery(), prediction(), parallel_evaluation())
