"""Find the gene sets that stand out in a model's rankings of genes, or in a stage's list of genes."""

from argparse import Namespace
from itertools import chain
from pathlib import Path

import pandas as pd

from deepautoglioma.biology import pathways
from deepautoglioma.biology.enrichment import COLUMNS, LEAST_JACCARD, background, enrich, links
from deepautoglioma.errors import InputError
from deepautoglioma.figures import enrichment as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.omics.gene_sets import read_gene_sets
from deepautoglioma.names import counted, listed
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.gene_list import list_name
from deepautoglioma.stages.pathways import TITLE, GeneSets, nothing_tested, ranked_result
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.store.stage_tables import read_genes

BARS, NODES, ROWS = 15, 25, 10
NO_SETS = "No gene sets were given, so none was tested. Give GMT files, such as GO or Reactome."


def run(options: Namespace, out: Path) -> Result:
    _check(options)
    genes = read_genes(options.genes) if options.genes else None
    opened, model = load_cohort_and_model(options) if options.model else (None, None)
    gene_sets, results = read_gene_sets(options.gene_sets or []), []
    if gene_sets and opened and model:
        state = opened.trained(model)
        sizes = options.min_size, options.max_size
        results.append(ranked_result(model, state, gene_sets, options.ranked_omic, sizes, options.fdr))
    if gene_sets and genes is not None:
        of_list = _list_result(genes, gene_sets, options)
        of_list.summary[0] = f"The list of genes: {list_name(genes, options.genes)}. {of_list.summary[0]}"
        papers_first = model and model.preset != "default"
        results.insert(0 if papers_first else len(results), of_list)
    result = _led_by(*sorted(results, key=lambda one: not one.tables) or [nothing_tested(NO_SETS)])
    for name, columns in (("pathways", pathways.COLUMNS), ("enrichment", COLUMNS)):
        result.tables.setdefault(name, Table(pd.DataFrame(columns=columns), ""))
    return result


def _check(options: Namespace) -> None:
    if options.min_size > options.max_size:
        raise InputError(
            f"{option_label('min_size')} ({options.min_size}) is larger than {option_label('max_size')} "
            f"({options.max_size}). Change one of them."
        )
    if bool(options.cohort) != bool(options.model) or not (options.genes or options.model):
        raise InputError(
            f"Give both {option_label('cohort')} and {option_label('model')} to test whole rankings of "
            f"genes, or {option_label('genes')} to test a list, or all three."
        )
    if options.ranked_omic and (not options.model or "," in options.ranked_omic):
        raise InputError(
            f"{option_label('ranked_omic')} names one omic of a model. Give one, or leave it out."
        )


def _led_by(first: Result, second: Result | None = None) -> Result:
    """The second test keeps its words and files, but the report draws and prints only the first."""
    if second:
        first.headline = first.headline or second.headline
        first.summary += second.summary
        first.tables |= {name: Table(table.frame, table.caption) for name, table in second.tables.items()}
        first.methods = f"{first.methods} {second.methods}".strip()
    return first


def _list_result(genes: pd.DataFrame, gene_sets: GeneSets, options: Namespace) -> Result:
    if genes["selected"].nunique() < 2:
        chose = "every gene" if genes["selected"].any() else "no gene"
        return nothing_tested(f"The list selected {chose}, so no gene set was tested in it.")
    known = background(genes, gene_sets)
    if known.empty:
        # Not an error: that would discard a whole workflow's results for the sake of an optional stage.
        return nothing_tested(
            f"No gene set was tested: your genes ({listed(genes['gene'][:3])}) are in none of them. "
            f"The sets name genes like {listed(list(chain(*gene_sets.values()))[:3])}. "
            "Give sets with the same kind of id.",
            prominent=True,
        )
    if known["selected"].nunique() < 2 or len(gene_sets) == 1:
        return nothing_tested(
            f"No gene set was tested: the sets hold {len(known):,} of your genes, of which "
            f"{known['selected'].sum():,} were selected, and a set is compared with the genes of the other "
            "sets. Add a broad collection, such as GO or Reactome."
        )
    table = enrich(genes, gene_sets, options.min_size, options.max_size)
    if table.empty:
        return nothing_tested(
            f"No gene set was tested: none has from {options.min_size} to {options.max_size} of the "
            f"{len(genes):,} genes that could have been selected. Add a broad collection, such as GO or "
            f"Reactome, to {option_label('gene_sets')}."
        )
    result = _describe(table, options)
    result.summary.append(
        f"Of the {len(genes):,} genes that could have been selected, the {len(known):,} in any gene set are "
        f"the background; they hold {known['selected'].sum():,} of the {genes['selected'].sum():,} selected. "
        "The test takes genes as independent, but those of one pathway often vary together: read the sets "
        "as leads."
    )
    return result


def _describe(table: pd.DataFrame, options: Namespace) -> Result:
    found = table[(table["fdr"] <= options.fdr) & (table["overlap"] > 0)]
    result = Result("enrich", TITLE)
    rate = f"at a false discovery rate of {options.fdr:g}"
    caption = "The sets with the smallest p. Expected counts allow for each gene’s number of features."
    result.tables["enrichment"] = Table(table, caption, min(ROWS, len(table)), COLUMNS[:-1])
    result.figures["enrich"] = picture(
        draw.bars(table.head(BARS), options.fdr),
        f"The sets with the smallest p, and how many of their genes were selected. Dark bars pass {rate}.",
    )
    if found.empty:
        result.summary.append(
            f"None of the {counted(len(table), 'gene set')} tested is over-represented {rate}."
        )
        result.figures["network"] = message_picture(result.summary[0])
    else:
        result.summary.append(
            f"Of {counted(len(table), 'gene set')} tested, {len(found):,} proved over-represented "
            f"{rate}, led by {listed(found['gene_set'][:3])}."
        )
        edges = links(found.head(NODES))
        result.tables["network"] = Table(edges, "The links of the network.")
        result.figures["network"] = picture(
            draw.network(found.head(NODES), edges),
            "The most enriched sets. A larger circle has more selected genes, and a line joins two sets that "
            f"share at least {LEAST_JACCARD:.0%} of theirs: linked sets are one finding, not several.",
        )
    result.methods = (
        f"Gene sets with {options.min_size} to {options.max_size} eligible genes were tested for "
        "over-representation against the eligible genes that are in any set, by Fisher’s noncentral "
        "hypergeometric test with odds from each gene’s number of features [@young2010], and "
        "Benjamini-Hochberg control [@benjamini1995]."
    )
    return result
