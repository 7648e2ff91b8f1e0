"""The workflows. The first four are one job each: a form in front of a tool, and a page for its result."""

from dataclasses import replace

from dev.workflows.forms import form
from dev.workflows.native import Link, Step, Workflow

MATRICES = ("expression", "methylation")
SURVIVAL = ("time", "event", "event_value", "time_unit")
SAMPLES = ("keep", "patient", "tissue")
BIOLOGY = ("annotation", "gene_sets")
RARER_FILES = (
    *("survival_table", "omic_files", "feature_map", "exclude_features"),
    *("expression_files", "methylation_files", "sample_sheet"),
)
RARELY_NEEDED = (
    *RARER_FILES,
    *("clinical_files", "batch", "control_expression", "control_methylation", "control_table", "controls"),
)
SCORES = {"metrics_table": "Scores", "predictions_table": "Held-out predictions"}
TRAINED = {
    "report": "Report",
    "fitted": "Model",
    "cohort": "Cohort",
    "tables": "Tables",
    "figures": "Vector figures",
}
SUMMARY = {"findings": "Findings", "summary_table": "Summary"}
PERFORMANCE = {"figure": "Held-out performance"}
STABILITY = {"stability_table": "Markers that recur across folds"}


def _one_job(
    tool: str, label: str, fields: tuple[str, ...], shown: dict[str, str], figure: str
) -> tuple[Step, ...]:
    return (Step(tool, label, (1, 0), {**form(tool, *fields)}, shown, SUMMARY | {"figure": figure}),)


def classification() -> Workflow:
    fields = (
        *(*MATRICES, "clinical", "label", "classes", *SURVIVAL, *SAMPLES),
        *("covariates", "clinical_features", *BIOLOGY, "preset", "folds", *RARELY_NEEDED),
    )
    return Workflow(
        "classification",
        "DeepAutoGlioma: learn known subtypes",
        "Trains a classifier of known tumour subtypes, scores it on held-out patients and writes a report.",
        _one_job("classification", "Train and score", fields, TRAINED | SCORES, "Held-out performance"),
    )


def prognosis() -> Workflow:
    fields = (
        *(*MATRICES, "clinical", *SURVIVAL, *SAMPLES, "covariates", "clinical_features"),
        *("k", "adjust_for", "within", *BIOLOGY, "preset", "folds", *RARELY_NEEDED),
    )
    shown = TRAINED | SCORES | {"subtypes_table": "Survival subtypes"}
    return Workflow(
        "prognosis",
        "DeepAutoGlioma: find survival subtypes",
        "Finds subtypes that differ in survival, tests them on held-out patients and explains their biology.",
        _one_job("prognosis", "Find and test the subtypes", fields, shown, "Held-out performance"),
    )


def discovery() -> Workflow:
    fields = (
        *(*MATRICES, "k", "clinical", "covariates", "within"),
        *(*SURVIVAL, *SAMPLES, *BIOLOGY, *RARELY_NEEDED),
    )
    shown = TRAINED | {"subtypes_table": "Subtypes"}
    return Workflow(
        "discovery",
        "DeepAutoGlioma: discover subtypes",
        "Finds subtypes in the omics alone, tests whether they are real groups, and describes them.",
        _one_job("discovery", "Find the subtypes", fields, shown, "Consensus matrix"),
    )


def prediction() -> Workflow:
    fields = (
        *(*MATRICES, "ready_model", "model", "clinical", "label", "classes"),
        *(*SURVIVAL, *SAMPLES, *RARER_FILES),
    )
    shown = {
        "report": "Prediction report",
        "predictions_table": "Predictions",
        "explanations_table": "Features behind each call",
        "metrics_table": "Validation scores",
        "samples_table": "New samples used and left out",
    }
    return Workflow(
        "prediction",
        "DeepAutoGlioma: call new patients",
        "Calls new samples with a ready glioma model or your own, or says why not. Writes a page for each.",
        _one_job("predict", "Call the samples", fields, shown, "Calls and their probabilities"),
    )


def _after(before: Step, tool: str, label: str, *fields: str, **outputs: dict[str, str]) -> Step:
    """The next modelling step, one column to the right, with these of its fields on the workflow's form."""
    cohort = before.inputs.get("cohort", before["cohort"])
    links = {"cohort": cohort, "model": before["fitted"], **form(tool, *fields)}
    return Step(tool, label, (before.at[0] + 1, 860), links, **outputs)


def _report(*steps: Step) -> Step:
    results: list[Link] = [step["result"] for step in steps]
    at = (max(step.at[0] for step in steps) + 1, max(step.at[1] for step in steps))
    return Step("report", "Write the report", at, {"results": results}, {"report": "Report"}, SUMMARY)


def stage_by_stage() -> Workflow:
    fields = (*MATRICES, "clinical", "label", "classes", *SURVIVAL, *SAMPLES, "preset", *RARELY_NEEDED)
    questions = form("classification", *fields)
    questions["preset"] = replace(questions["preset"], choices=("default", "paper-lgg", "paper-gbm"))
    checked = {"samples_table": "Samples used and left out", "figure": "Quality control"}
    prepare = Step("prepare", "Read the tables", (1, 0), {**questions}, {"cohort": "Cohort"}, checked)
    differential = _after(prepare, "differential", "Find differential features", "annotation")
    survival = _after(differential, "survival", "Screen for survival", "annotation")
    pair = _after(survival, "pair", "Link CpGs to genes", "annotation")
    encode = _after(pair, "encode", "Train the autoencoder")
    markers = {"markers_table": "Markers of each subtype", "figure": "Heat map"}
    classify = _after(encode, "classify", "Train the classifier", "clinical_features", reported=markers)
    scored = {"shown": SCORES | {"fitted": "Model"}, "reported": PERFORMANCE | STABILITY}
    evaluate = _after(classify, "evaluate", "Score on held-out patients", "covariates", "folds", **scored)
    pathways = {"pathways_table": "Pathways in each ranking", "enrichment_table": "Enriched gene sets"}
    enrich = _after(classify, "enrich", "Find pathways", "gene_sets", reported=pathways)
    enrich = replace(enrich, at=(enrich.at[0], 1400), inputs=enrich.inputs | {"genes": pair["genes_table"]})
    stages = (prepare, differential, survival, pair, encode, classify, evaluate, enrich)
    return Workflow(
        "stage-by-stage",
        "DeepAutoGlioma: learn known subtypes, stage by stage",
        "The same analysis as a chain of tools, to copy and edit: change a stage's settings, or the chain.",
        (*stages, _report(*stages)),
        names="{} (${{Subtype column}})",
    )


def parallel_evaluation() -> Workflow:
    given = form("evaluate_plan", "cohort", "model")
    plan = Step(
        "evaluate_plan", "Plan the jobs", (1, 0), {**given, **form("evaluate_plan", "covariates", "plan")}
    )
    part = Step("evaluate_part", "Run each job", (2, 200), {**given, "part": plan["plans"]})
    shown = SCORES | {"comparisons_table": "Comparison with other models", "fitted": "Model after evaluation"}
    links = {**given, "merge": part["finished"]}
    merge = Step("evaluate_merge", "Merge the jobs", (3, 420), links, shown, PERFORMANCE | STABILITY)
    return Workflow(
        "parallel-evaluation",
        "DeepAutoGlioma: evaluate in parallel",
        "Scores a model on held-out patients with its folds spread over many jobs, as on a cluster.",
        (plan, part, merge, _report(merge)),
        names="{} (parallel evaluation)",
    )


ALL = (classification(), prognosis(), discovery(), prediction(), stage_by_stage(), parallel_evaluation())
