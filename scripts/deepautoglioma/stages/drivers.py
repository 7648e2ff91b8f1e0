"""Find the genes whose promoter methylation drives their expression and differs between subtypes."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.biology import drivers as analysis
from deepautoglioma.biology.drivers import COLUMNS, Promoters
from deepautoglioma.errors import InputError
from deepautoglioma.figures import drivers as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.minimums import MIN_COHORT_SIZE
from deepautoglioma.names import counted, listed
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.stats.association import rank_test_name

TITLE = "Methylation-driven genes"
SHOWN = [
    "gene",
    "cpgs",
    "spearman_r",
    "spearman_fdr",
    "subtype_fdr",
    "most_methylated",
    "beta_gap",
    "state_betas",
]
GENE_COLUMNS = {"gene": "gene", "driver": "selected", "cpgs": "features"}
ROWS = 12


def run(options: Namespace, out: Path) -> Result:
    opened, model = load_cohort_and_model(options)
    cohort, state = opened.cohort, opened.trained(model)
    discovered = state.subtypes is not None
    if not discovered and "label" not in cohort.samples:
        raise InputError(
            f"{options.model}: the model has no subtypes, and {options.cohort} has no labels. "
            "Give the model from cluster or a later stage."
        )
    if not {EXPRESSION, METHYLATION} <= set(state.inputs):
        return _nothing("Driver genes were not sought: that needs both expression and methylation.")
    subtypes = state.samples["label"].to_numpy(object) if state.subtypes is None else state.subtypes
    data = analysis.promoters(state, model.get("pair"), subtypes)
    if data is None:
        return _nothing(
            "Driver genes were not sought: no CpG is linked to the promoter of a measured gene. "
            f"Give a file that covers your probes as {option_label('annotation')}, or give methylation "
            "for each gene."
        )
    if len(data.subtypes) < MIN_COHORT_SIZE or len(set(data.subtypes)) < 2:
        return _nothing(
            f"Driver genes were not sought: that needs {MIN_COHORT_SIZE} patients with both expression and "
            "methylation, from at least two subtypes."
        )
    table = analysis.find_drivers(data, options.correlation, options.alpha)
    result = _describe(table, data, options, discovered)
    classes = model.classes if discovered else sorted(set(pd.Series(subtypes).dropna()))
    _draw(result, table, data, classes, options.correlation)
    if discovered:
        result.summary.append(
            "The test between subtypes is descriptive: the same measurements formed the subtypes, so it "
            "only filters the genes, and its p-values are not printed. Nor does a correlation show that "
            "methylation is the cause."
        )
        result.tables["drivers"].frame["subtype_test"] = "descriptive"
    return result


def _describe(table: pd.DataFrame, data: Promoters, options: Namespace, discovered: bool) -> Result:
    circular = ["subtype_fdr"] if discovered else []
    drivers, test = table[table["driver"]], rank_test_name(len(set(data.subtypes)))
    rules = (
        f"Spearman’s r with expression below {options.correlation:g}, and {test} p below {options.alpha:g}"
    )
    summary = (
        f"Of {counted(len(table), 'gene')} with promoter methylation and expression in "
        f"{len(data.subtypes):,} patients, {len(drivers):,} met both rules for a driver: {rules} "
        "between subtypes."
    )
    if len(drivers):
        rates = drivers[["spearman_fdr", "subtype_fdr"]].drop(columns=circular)
        significant = (rates < options.alpha).all(axis=1).sum()
        tests = "Spearman’s test" if discovered else "both tests"
        summary += (
            f" The strongest: {listed(drivers['gene'][:5])}. {significant:,} also pass {tests} at a false "
            f"discovery rate of {options.alpha:g}, and {(drivers['states'] > 1).sum():,} have distinct "
            "methylation states."
        )
    caption = "The strongest drivers. The gap in mean beta is between the most and least methylated subtypes."
    shown = [name for name in SHOWN if name not in circular]
    return Result(
        "drivers",
        TITLE,
        summary=[summary],
        tables={
            "drivers": Table(table, caption, min(ROWS, len(drivers)), shown),
            "genes": _genes(table.dropna(subset=["spearman_r", "subtype_p"])),
        },
        methods=f"Methylation-driven genes had a mean promoter beta with {rules} between subtypes "
        "[@tian2022]; false discovery rates are Benjamini and Hochberg’s [@benjamini1995]. Their states are "
        "the components of a mixture of one to three beta distributions, chosen by BIC [@gevaert2015].",
    )


def _draw(result: Result, table: pd.DataFrame, data: Promoters, classes: list[str], threshold: float) -> None:
    best = np.asarray(table.index[table["driver"]][: draw.PANELS])
    betas = data.methylation[:, best]
    figure = draw.overview(table, threshold, betas, data.expression[:, best], data.subtypes, classes)
    panels = ", and the strongest drivers patient by patient" if len(best) else ""
    result.figures["drivers"] = picture(figure, f"Every gene’s correlation and gap between subtypes{panels}.")
    result.figures["states"] = message_picture("No gene met both rules, so there are no states to show.")
    if len(best):
        mixtures = analysis.mixtures_of(data, best)
        figure = draw.states(list(data.genes[best]), betas, mixtures, data.subtypes, classes)
        result.figures["states"] = picture(
            figure, "The strongest drivers’ methylation, with a curve for each state."
        )


def _genes(table: pd.DataFrame) -> Table:
    genes = table[list(GENE_COLUMNS)].rename(columns=GENE_COLUMNS)
    return Table(genes.assign(stage="drivers"), "Every gene that could have been a driver.")


def _nothing(reason: str) -> Result:
    empty = pd.DataFrame(columns=COLUMNS)
    return Result(
        "drivers",
        TITLE,
        summary=[reason],
        tables={"drivers": Table(empty, ""), "genes": _genes(empty)},
        figures=dict.fromkeys(("drivers", "states"), message_picture(reason)),
    )
