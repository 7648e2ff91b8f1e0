"""Find the features that differ between the known subtypes."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from deepautoglioma.figures import screens
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.result import Picture, Result, Table
from deepautoglioma.stages.cpg_genes import feature_genes, with_gene_column
from deepautoglioma.stages.extension import Extension, features_in, settings
from deepautoglioma.stages.gene_list import gene_list
from deepautoglioma.steps.differential import Differential, labels_once
from deepautoglioma.steps.state import State

Z_RULES = ("z-per-feature", "z-across-features")
SCORES = ["effect", "f", "p", "fdr", *Z_RULES, "passed"]
COLUMNS = ["feature", "omic", "subtype", *SCORES, "gene"]
MOST_BOX_PLOTS, ROWS_SHOWN = 9, 10
NO_LABELS = "The cohort has no known subtypes to compare, so this screen was skipped."


def run(options: Namespace, out: Path) -> Result:
    extension = Extension(options, out)
    step = extension.add("differential", **settings(options, "annotation"))
    state, passed = extension.state, {omic: found["passed"] for omic, found in step.omics_.items()}
    result = Result("differential", "Features that differ between subtypes")
    result.tables["genes"] = gene_list("differential", extension.model, state, passed)
    if not passed:
        result.summary.append(NO_LABELS)
        result.tables["differential"] = Table(pd.DataFrame(columns=COLUMNS), "")
        result.figures["differential"] = message_picture(NO_LABELS)
        return result

    genes = {omic: feature_genes(extension, options.annotation, omic) for omic in passed}
    table, rules = _scores(step, state, genes), _rules(step)
    tested = {omic: state.inputs[omic].kept.sum() for omic in passed}
    differing = {omic: mask.sum() for omic, mask in passed.items()}
    result.summary.append(
        f"The {len(step.classes_)} subtypes differ in {features_in(differing, state, of=tested)}, by "
        f"{rules[step.test]}."
    )
    result.tables["differential"] = Table(
        table,
        "The strongest differences. Effect is the named subtype’s mean less the mean of the rest.",
        shown=ROWS_SHOWN,
        columns=with_gene_column(COLUMNS[:7], table[:ROWS_SHOWN]),
    )
    result.tables["rules"] = _rule_counts(table, step)
    result.figures["differential"], result.tables["mann-whitney"] = _box_plots(table, state, step.classes_)
    result.figures["volcano"] = picture(
        screens.volcano(table, table["effect"], "Most distinct subtype less the rest"),
        "Size of each feature’s difference, on its omic’s scale, against its ANOVA p-value. Those in red "
        "passed, and the strongest in each direction are named.",
    )
    source = "@benjamini1995" if step.test == "anova" else "@munquad2023"
    result.methods = f"Features were compared between subtypes by {rules[step.test]} [{source}]."
    return result


def _rules(step: Differential) -> dict[str, str]:
    return {
        "anova": f"one-way ANOVA at a false discovery rate of {step.fdr:g}",
        "z-per-feature": f"a subtype mean over {step.z:g} SD from the feature’s mean in all samples",
        "z-across-features": f"a subtype mean over {step.z:g} SD from that subtype’s mean of all features",
    }


def _scores(step: Differential, state: State, genes: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for each tested feature, best first, indexed by its column in its omic."""
    tables = []
    for omic, found in step.omics_.items():
        inputs, subtype = state.inputs[omic], np.array(step.classes_, object)[found["subtype"]]
        named = {"feature": inputs.features, "omic": omic, "subtype": subtype}
        tables.append(
            pd.DataFrame(named | {name: found[name] for name in SCORES} | {"gene": genes[omic]})[inputs.kept]
        )
    return pd.concat(tables).sort_values(["p", "f"], ascending=[True, False], kind="stable")


def _rule_counts(table: pd.DataFrame, step: Differential) -> Table:
    passes = (table[list(Z_RULES)].abs() > step.z).assign(anova=table["fdr"] < step.fdr)
    rules = _rules(step)
    counts = passes.groupby(table["omic"].to_numpy()).sum().T.loc[list(rules), list(step.omics_)]
    counts = counts.assign(used=counts.index == step.test).rename(index=rules)
    return Table(
        counts.reset_index(names="rule"),
        "Features that each rule passes. The last two are readings of Munquad and Das’s z rule; the very "
        "last picks features that are high or low everywhere, not markers of a subtype.",
        shown=len(rules),
    )


def _box_plots(table: pd.DataFrame, state: State, classes: list[str]) -> tuple[Picture, Table]:
    table = table.dropna(subset="p")
    # The best of each subtype first, so that one contrast does not fill every panel.
    turn = table.groupby(["omic", "subtype"]).cumcount().to_numpy()
    each = np.clip(MOST_BOX_PLOTS // len(state.inputs), 1, screens.COLUMNS)
    best = table.iloc[np.argsort(turn, kind="stable")].groupby("omic").head(each)
    best = best.iloc[pd.Index(state.inputs).get_indexer(best["omic"]).argsort(kind="stable")]
    labels, codes = state.samples["label"].to_numpy(), state.labels()[1]
    counted = {omic: labels_once(state, omic, codes) >= 0 for omic in state.inputs}
    values, rows = [], []
    for column, feature, omic, subtype in best[COLUMNS[:3]].itertuples():
        measured = state.inputs[omic].take(np.array([column]))[:, 0].astype(float)  # p underflows in float32
        measured[~counted[omic]] = np.nan
        known = ~np.isnan(measured)
        test = mannwhitneyu(measured[known & (labels == subtype)], measured[known & (labels != subtype)])
        values.append(measured)
        rows.append((feature, omic, subtype, float(test.statistic), float(test.pvalue)))
    tests = pd.DataFrame(rows, columns=[*COLUMNS[:3], "u", "p"])
    descriptive = Table(
        tests.assign(test="descriptive"),
        "Mann-Whitney U tests of the drawn features, one subtype against the rest. They are descriptive "
        "only, since the same patients chose these features.",
    )
    if tests.empty:
        return message_picture("No feature could be tested."), descriptive
    caption = (
        "The most distinct features, with the subtype that stands out shaded. The best of many always look "
        "different, so go by the ANOVA’s false discovery rate (FDR), which allows for that."
    )
    return picture(screens.box_plots(best, values, labels, classes), caption), descriptive
