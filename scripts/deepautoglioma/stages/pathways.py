"""The `enrich` stage's test of whole rankings: of each subtype, and of the risk score."""

from collections.abc import Mapping, Sequence
from itertools import chain

import pandas as pd

from deepautoglioma.biology import pathways
from deepautoglioma.biology.enrichment import LEAST_JACCARD, SEPARATOR, links
from deepautoglioma.biology.pathways import RISK, Rankings
from deepautoglioma.explain import omics_risk, subtypes_of
from deepautoglioma.figures import enrichment as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.model import Model
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.omic_kinds import chosen_omics
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.steps.state import State

TITLE = "Gene sets"
ROWS, MOST_EACH_WAY, NODES = 32, 5, 25
WAYS = ("up", "down")
PRINTED = ["ranking", "gene_set", "direction", "size", "effect", "fdr", "genes"]
GeneSets = Mapping[str, Sequence[str]]


def ranked_result(
    model: Model, state: State, gene_sets: GeneSets, omic: str | None, sizes: tuple[int, int], rate: float
) -> Result:
    """Test the gene sets in each ranking, and describe the leading ones.

    Parameters
    ----------
    model : Model
    state : State
        Its training samples.
    gene_sets : mapping
        Each set's genes.
    omic : str or None
        The omic whose genes are ranked. By default, the first that has any of the sets' genes.
    sizes : (int, int)
        The smallest and the largest set to test.
    rate : float
        The false discovery rate.
    """
    for name in chosen_omics(omic or "all", state.inputs):
        if not (values := pathways.gene_values(model, state, name, gene_sets)).empty:
            break
    else:
        reason = (
            f"No ranking was tested: no feature of {omic or joined(state.inputs, 'or')} is in a gene set. "
            f"The sets name genes like {listed(list(chain(*gene_sets.values()))[:3])}. Give sets with the "
            f"same kind of id and, for CpGs, {option_label('annotation')}."
        )
        return nothing_tested(reason, prominent=True)
    rankings = pathways.rankings_of(state, name, omics_risk(model, state) if model.get("risk") else None)
    if not rankings:
        return nothing_tested(
            f"No ranking was tested: that needs a risk score, or two subtypes of {MIN_GROUP} patients with "
            f"{name}."
        )
    table = pathways.rank_sets(values, rankings, gene_sets, *sizes).assign(omic=name)
    if table.empty:
        return nothing_tested(
            f"No ranking was tested: no gene set has from {sizes[0]} to {sizes[1]} of the "
            f"{values.shape[1]:,} measured genes that are in any set, and leaves others to compare with. "
            f"Add a broad collection, such as GO or Reactome, to {option_label('gene_sets')}."
        )
    result = _describe(table, gene_sets, rate)
    result.summary[:0] = [_what_was_tested(table, rankings, values.shape[1]), *_cautions(state, rankings)]
    result.methods = (
        f"Gene sets with {sizes[0]} to {sizes[1]} measured genes were tested in whole rankings of {name}. "
        "A patient’s score for a set was the mean of its standardised genes less that of the other genes. "
        "Scores were compared by a t test whose variance also held that of the effects between genes, with "
        "Benjamini-Hochberg control within each ranking and over all [@benjamini1995]."
    )
    return result


def nothing_tested(reason: str, prominent: bool = False) -> Result:
    """Make the result of a test that had nothing to work on.

    Parameters
    ----------
    reason : str
    prominent : bool, default False
        Whether the reason also goes on the report's first page.
    """
    return Result(
        "enrich",
        TITLE,
        headline=[reason] if prominent else [],
        summary=[reason],
        figures=dict.fromkeys(("enrich", "network"), message_picture(reason)),
    )


def _what_was_tested(table: pd.DataFrame, rankings: list[Rankings], genes: int) -> str:
    by = [
        "by their slope on the risk score"
        if group.names == [RISK]
        else f"for each of {len(group.names)} subtypes against the average of the others"
        for group in rankings
    ]
    return (
        f"Tested: the whole ranking of the {genes:,} genes of {table['omic'].iloc[0]} that are in any set, "
        f"{joined(by)}, in {counted(table['gene_set'].nunique(), 'gene set')}. A set is up if its genes’ "
        "values rise more than the other genes’. The test allows for genes that vary together."
    )


def _cautions(state: State, rankings: list[Rankings]) -> list[str]:
    ranked = list(chain(*(group.names for group in rankings)))
    cautions = []
    if left_out := sorted(set(subtypes_of(state).dropna()) - set(ranked)):
        cautions.append(f"Not ranked, for lack of patients with that omic: {listed(left_out)}.")
    if made := [
        "the risk score" if own.names == [RISK] else "the subtypes" for own in rankings if own.descriptive
    ]:
        cautions.append(
            f"These same measurements made {joined(made)}, so some sets must follow, even in data without "
            "groups or any link to survival. A set that passes says what the model found in these patients. "
            "It is no evidence that a subtype is real or that the set predicts survival, so its false "
            "discovery rate is only a filter, and is not printed."
        )
    return cautions


def _describe(table: pd.DataFrame, gene_sets: GeneSets, rate: float) -> Result:
    found, names = table[table["fdr"] <= rate], table["ranking"].unique()
    if (names != RISK).sum() == 2:  # what is down in one of two subtypes is up in the other
        found = found[(found["direction"] == "up") | (found["ranking"] == RISK)]
    if found.empty:
        result = nothing_tested(f"No gene set passes in any ranking at a false discovery rate of {rate:g}.")
        result.tables["pathways"] = Table(table, "Every gene set in every ranking.")
        return result
    most = min(MOST_EACH_WAY, max(1, ROWS // (2 * len(names))))
    ways = (found[(found["ranking"] == name) & (found["direction"] == way)] for name in names for way in WAYS)
    leading = pd.concat(pathways.distinct_sets(sets, gene_sets, most) for sets in ways)
    result = Result("enrich", TITLE, summary=[_finding(name, found, leading) for name in names])
    result.tables["pathways"] = Table(table, "Every gene set in every ranking.")
    printed = leading.assign(fdr=leading["fdr"].where(leading["test"] == "valid"))[PRINTED]
    result.tables["leading-pathways"] = Table(
        printed.dropna(axis=1, how="all"),
        f"The leading sets each way, of those that pass at a false discovery rate of {rate:g}, with their "
        f"leading genes. A set that shares {LEAST_JACCARD:.0%} of its genes with an earlier one is left out.",
        shown=len(printed),
    )
    result.figures["enrich"] = picture(
        draw.effects(leading),
        "The leading gene sets of each ranking. The effect is how much more their genes rise than other "
        "genes, in standard deviations (SD): against the other subtypes, or for one SD of the risk score.",
    )
    turn = found.groupby("ranking").cumcount().sort_values(kind="stable")
    nodes = found.loc[turn.index].drop_duplicates("gene_set").head(NODES)
    nodes = nodes.assign(
        overlap=nodes["size"], genes=[SEPARATOR.join(gene_sets[n]) for n in nodes["gene_set"]]
    )
    result.figures["network"] = picture(
        draw.network(nodes, links(nodes)),
        "The first sets of each ranking. A larger circle has more genes, and a line joins two sets that "
        f"share at least {LEAST_JACCARD:.0%} of theirs: linked sets are one finding, not several.",
    )
    return result


def _finding(name: str, found: pd.DataFrame, leading: pd.DataFrame) -> str:
    ways = [
        f"{counted(len(sets), 'set')} {way}, led by "
        + listed(leading["gene_set"][leading.index.isin(sets.index)][:2])
        for way, sets in found[found["ranking"] == name].groupby("direction", sort=False)
    ]
    return (
        f"{'With higher risk' if name == RISK else f'In {name}'}: {'; '.join(ways) or 'no set stands out'}."
    )
