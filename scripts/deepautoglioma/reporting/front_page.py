"""What opens a report and its summary: the study, the main finding, its scores and the warnings."""

from collections.abc import Sequence
from dataclasses import dataclass

from deepautoglioma.reporting.tables import readable
from deepautoglioma.result import END_POINT, LABEL, MODEL, REPEATS, Picture, Result, Table

RESEARCH_ONLY = "For research use only. Not a medical device, and not for decisions about a patient’s care."
UNSCORED = "This report holds no scores on held-out patients, so it says nothing of how well the model works."
LEADING_STAGES = ("discover", "evaluate", "predict")
"""The stages whose findings open the report."""
FOLLOWING_STAGES = ("covariates", "within")
"""Their findings follow. Any other stage's headline is a warning."""
MAIN_TABLES = {"discover": "subtype-sizes", "evaluate": "scores"}
MAIN_METRICS = (
    *("accuracy", "balanced_accuracy", "share_called", "accuracy_of_calls"),
    *("c_index", "c_index_subtypes", "log_rank_p"),
)
SELECTION = ("differential", "survival", "pair", "encode")
SELECTION_FOR_PROGNOSIS = ("differential", "pair", "encode", "survival")
LATER_STAGES = (
    "discover",
    "cluster",
    "classify",
    "evaluate",
    "predict",
    *FOLLOWING_STAGES,
    "drivers",
    "enrich",
)


@dataclass
class FrontPage:
    """The content of a report's first page.

    Attributes
    ----------
    title : str
    study : dict of str to str
        What was studied, as the rows of `Result.study`.
    lead : str
        The main finding.
    warnings, findings : list of str
        What changes how the result reads, and the further findings.
    table : Table or None
        The main scores, in words.
    figure : Picture or None
    used : Table or None
        The table of a result that `table` shows whole, so that its section need not repeat it.
    """

    title: str
    study: dict[str, str]
    lead: str
    warnings: list[str]
    findings: list[str]
    table: Table | None = None
    figure: Picture | None = None
    used: Table | None = None


def front_page(results: Sequence[Result], title: str | None = None, card: Result | None = None) -> FrontPage:
    """Gather the first page from stages' results.

    Parameters
    ----------
    results : sequence of Result
        With excerpts of their tables.
    title : str, optional
        By default it names the task, and the label or end point.
    card : Result, optional
        The words that describe the model. Its headline is among the warnings.
    """
    results = in_pipeline_order(results)
    leading = [result for result in results if result.stage in LEADING_STAGES]
    lines = [line for result in leading for line in result.headline]
    lines += [UNSCORED] * (not lines)
    lines += [line for result in results if result.stage in FOLLOWING_STAGES for line in result.headline]
    lead, *findings = [line for line in lines if not line.startswith(REPEATS)] or [UNSCORED]
    others = [result for result in results if result.stage not in (*LEADING_STAGES, *FOLLOWING_STAGES)]
    warnings = [line for line in lines if line.startswith(REPEATS)] + (card.headline if card else [])
    warnings += [line for result in others for line in result.headline]
    study = next((result.study for result in results if result.study), {})
    page = FrontPage(title or _title(results, study), study, lead, warnings, findings)
    if leading:
        page.figure = _main_figure(leading[0])
        page.table, page.used = _main_table(leading[0])
    return page


def in_pipeline_order(results: Sequence[Result]) -> list[Result]:
    """Sort results into the order in which their workflow runs. Unknown stages come last.

    Parameters
    ----------
    results : sequence of Result
        They are taken for the prognosis workflow's if one is from `cluster`.
    """
    prognosis = any(result.stage == "cluster" for result in results)
    order = ["prepare", *(SELECTION_FOR_PROGNOSIS if prognosis else SELECTION), *LATER_STAGES]
    place = {stage: number for number, stage in enumerate(order)}
    return sorted(results, key=lambda result: (place.get(result.stage, len(order)), result.title))


def _title(results: Sequence[Result], study: dict[str, str]) -> str:
    stages = {result.stage for result in results}
    if stages == {"predict"}:
        return f"Predictions by {study[MODEL]}" if MODEL in study else "Predictions"
    if "discover" in stages:
        return "Subtypes discovered in the omics"
    if END_POINT in study and ("cluster" in stages or LABEL not in study):
        return f"Prognosis: {study[END_POINT]}"
    if LABEL in study:
        return f"Classification of {study[LABEL]}"
    return "DeepAutoGlioma report"


def _main_figure(result: Result) -> Picture | None:
    """New patients' outcomes are the real test of a model, so they go before the overview of the calls."""
    test = result.figures.get("survival-calibration") if result.stage == "predict" else None
    figure = test or result.figures.get(result.stage)
    return figure if figure and figure.caption else None


def _main_table(result: Result) -> tuple[Table | None, Table | None]:
    """The main scores in words and, if they are a whole table of the result, that table."""
    if (name := MAIN_TABLES.get(result.stage, "")) in result.tables:
        return readable(result.tables[name], name), result.tables[name]
    if metrics := result.tables.get("metrics"):
        main = metrics.frame[metrics.frame["metric"].isin(MAIN_METRICS)]
        if "split" in main and main["split"].nunique() == 1:
            main = main.drop(columns="split")
        if len(main):
            return readable(Table(main, "The main scores."), "metrics"), None
    return None, None
