"""Link promoter CpGs to their genes."""

import re
from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.figures.screens import promoter_pairs
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.omics.annotation import UNSTATED, read_annotation
from deepautoglioma.names import joined, suggested
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.runtime import in_threads
from deepautoglioma.stages.extension import Extension, has_cpgs
from deepautoglioma.stages.gene_list import by_gene, gene_list
from deepautoglioma.steps.pair import PROMOTER, Pair, promoter_links
from deepautoglioma.steps.selection import passed_everywhere
from deepautoglioma.steps.state import State

COLUMNS = ["gene", "methylation_feature", "correlation", "gene_passed", "methylation_passed"]
PAIRED = (EXPRESSION, METHYLATION)
"""The omics of the two columns of `State.pairs`."""
PAIRS_AT_ONCE = 8192


def run(options: Namespace, out: Path) -> Result:
    if options.regions and not options.annotation:
        raise InputError(
            f"Regions are read from an annotation. Give {option_label('annotation')}, or leave them out."
        )
    extension = Extension(options, out)
    links, result, lacks_regions = None, Result("pair", "Promoter CpGs and their genes"), False
    if options.annotation:
        annotation = read_annotation(options.annotation)
        links = promoter_links(annotation, extension.cohort, _regions(options, annotation))
        lacks_regions = not len(links["cpg"]) and (annotation["region"] == UNSTATED).all()
    step = extension.add("pair", links=links, average=options.average)
    if lacks_regions and len(promoter_links(annotation, extension.cohort, [UNSTATED])["cpg"]):
        _report_lack_of_regions(options, step, result)
    state = extension.state
    screened = any(omic in by_omic for by_omic in state.screens.values() for omic in state.inputs)
    passed = {omic: passed_everywhere(state, omic) & screened for omic in state.inputs}
    result.methods = _methods(step)
    if step.averaged_ is not None:
        genes = state.inputs[METHYLATION].kept.sum()
        result.summary.append(
            f"From here on, methylation is the mean of the promoter CpGs of {genes:,} genes."
        )
    elif step.average and has_cpgs(state, METHYLATION):
        result.headline.append(
            "Promoter CpGs were not averaged, as the settings ask: no annotation links them to genes. "
            "The model reads single CpGs, and cannot call methylation that is given by gene."
        )
    if state.pairs is None or not len(state.pairs):
        result.summary.append(f"{_why_no_pairs(options, state)} The model does without pairs.")
        result.tables["pair"] = Table(pd.DataFrame(columns=COLUMNS), "")
        result.tables["genes"] = gene_list("pair", extension.model, state, passed)
        result.figures["pair"] = message_picture(result.summary[-1])
        return result

    (gene, cpg), (expression, methylation) = state.pairs.T, (state.inputs[omic] for omic in PAIRED)
    columns = (
        expression.features[gene],
        methylation.features[cpg],
        _correlations(state, state.pairs),
        passed[EXPRESSION][gene],
        passed[METHYLATION][cpg],
    )
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))).sort_values("correlation", kind="stable")
    both = table["gene_passed"] & table["methylation_passed"]
    found = (
        f"There are {len(table):,} pairs of a gene and its promoter methylation, covering "
        f"{table['gene'].nunique():,} of {expression.kept.sum():,} genes."
    )
    if screened:
        passing = table["gene"][both].nunique()
        found += f" In {both.sum():,} pairs ({passing:,} genes) both passed every screen."
    else:
        table = table[COLUMNS[:3]]
    result.summary.append(found)
    result.tables["pair"] = Table(table, "The pairs with the most negative Pearson correlation.", shown=8)
    result.tables["genes"] = by_gene("pair", table[["gene"]].assign(selected=both))
    best = zip(PAIRED, state.pairs[table.index[0]], strict=True)
    values = pd.DataFrame({omic: state.inputs[omic].take(np.array([column]))[:, 0] for omic, column in best})
    result.figures["pair"] = picture(
        promoter_pairs(table["correlation"].to_numpy(), values, " and ".join(table.iloc[0, :2].unique())),
        "Left: the correlation in every pair; silencing makes it negative. Right: the most negative pair.",
    )
    return result


def _regions(options: Namespace, annotation: pd.DataFrame) -> list[str]:
    """The chosen regions, as the annotation spells them."""
    known = {name.casefold(): name for name in (*PROMOTER, "Body", "3'UTR", *annotation["region"].unique())}
    if unknown := [name for name in options.regions or () if name.casefold() not in known]:
        raise InputError(
            f"{options.annotation} has no region '{unknown[0]}'. {suggested(unknown[0], known.values())}"
        )
    named_so = [name for name in known if re.fullmatch(r"promoters?|tss", name)]
    return [known[name.casefold()] for name in options.regions or (*PROMOTER, *named_so)]


def _report_lack_of_regions(options: Namespace, step: Pair, result: Result) -> None:
    problem = (
        f"{options.annotation} does not say where in its gene each CpG lies, so promoters cannot be told "
        "from gene bodies. Give Illumina's manifest, or a table with a region column. If the file lists only "
        "promoter CpGs, write 'promoter' in that column."
    )
    if step.average:
        raise InputError(problem)
    result.headline.append(f"No CpG was linked to a gene. {problem}")


def _why_no_pairs(options: Namespace, state: State) -> str:
    if not set(PAIRED) <= set(state.inputs):
        return f"Pairs need both expression and methylation, and the model has only {joined(state.inputs)}."
    if not options.annotation:
        return "No annotation was given, so CpGs cannot be linked to genes."
    return f"{options.annotation} puts none of the cohort’s CpGs in the promoter of one of its genes."


def _methods(step: Pair) -> str:
    if not (step.links and len(step.links["cpg"])):
        return "Gene-level methylation was paired with expression by name." if step.pairs_ is not None else ""
    action = "linked to their genes" if step.averaged_ is None else "averaged for each gene"
    return f"Promoter CpGs ({', '.join(step.links['regions'])}) were {action}."


def _correlations(state: State, pairs: np.ndarray) -> np.ndarray:
    """Pearson's r of each pair, over the samples that have both values."""
    omics = [state.inputs[omic] for omic in PAIRED]

    def correlate(block: np.ndarray) -> np.ndarray:
        x, y = (omic.take(at) - omic.mean[at] for omic, at in zip(omics, block.T, strict=True))
        absent = np.isnan(x + y)
        x[absent] = y[absent] = 0
        count, sum_x, sum_y = len(x) - absent.sum(0), x.sum(0), y.sum(0)
        xy, xx, yy = (np.einsum("ij,ij->j", a, b) for a, b in ((x, y), (x, x), (y, y)))
        with np.errstate(invalid="ignore", divide="ignore"):
            return (xy - sum_x * sum_y / count) / np.sqrt((xx - sum_x**2 / count) * (yy - sum_y**2 / count))

    order = np.argsort(pairs[:, 1])  # so that a block's CpGs lie close together in memory
    found = np.empty(len(pairs), np.float32)
    blocks = np.array_split(pairs[order], len(pairs) // PAIRS_AT_ONCE + 1)
    found[order] = np.concatenate(list(in_threads(correlate, blocks)))
    return found.clip(-1, 1)
