"""Find the gene sets that are over-represented among a stage's genes."""

from argparse import Namespace
from itertools import chain
from pathlib import Path

import pandas as pd

from deepautoglioma.biology.enrichment import COLUMNS, LEAST_JACCARD, background, enrich, links
from deepautoglioma.errors import InputError
from deepautoglioma.figures import enrichment as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.omics.gene_sets import read_gene_sets
from deepautoglioma.names import counted, listed
from deepautoglioma.result import Result, Table
from deepautoglioma.store.stage_tables import read_genes

TITLE = "Gene sets"
BARS, NODES, ROWS = 15, 25, 10


def run(options: Namespace, out: Path) -> Result:
    if options.min_size > options.max_size:
        raise InputError(
            f"The smallest gene set to test ({options.min_size}) is larger than the largest "
            f"({options.max_size}). Change one of them."
        )
    genes = read_genes(options.genes)
    if not options.gene_sets:
        return _nothing(
            "No gene sets were given, so none was tested. Give GMT files, such as GO or Reactome."
        )
    gene_sets = read_gene_sets(options.gene_sets)
    if genes["selected"].nunique() < 2:
        chose = "every gene" if genes["selected"].any() else "no gene"
        return _nothing(f"The stage before selected {chose}, so no gene set was tested.")
    known = background(genes, gene_sets)
    if known.empty:
        # Not an error: that would discard a whole workflow's results for the sake of an optional stage.
        return _nothing(
            f"No gene set was tested: your genes ({listed(genes['gene'][:3])}) are in none of them. "
            f"The sets name genes like {listed(list(chain(*gene_sets.values()))[:3])}. "
            "Give sets with the same kind of id.",
            prominent=True,
        )
    if known["selected"].nunique() < 2 or len(gene_sets) == 1:
        return _nothing(
            f"No gene set was tested: the sets hold {len(known):,} of your genes, of which "
            f"{known['selected'].sum():,} were selected, and a set is compared with the genes of the other "
            "sets. Add a broad collection, such as GO or Reactome."
        )
    table = enrich(genes, gene_sets, options.min_size, options.max_size)
    if table.empty:
        return _nothing(
            f"No gene set was tested: none has from {options.min_size} to {options.max_size} of the "
            f"{len(genes):,} genes that could have been selected. Widen those limits."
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


def _nothing(reason: str, prominent: bool = False) -> Result:
    return Result(
        "enrich",
        TITLE,
        headline=[reason] if prominent else [],
        summary=[reason],
        tables={"enrichment": Table(pd.DataFrame(columns=COLUMNS), "")},
        figures=dict.fromkeys(("enrich", "network"), message_picture(reason)),
    )
