"""Screen the omics' features, or latent features, with a Cox model each."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.figures.screens import volcano
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.minimums import MIN_DEATHS_TO_SCREEN
from deepautoglioma.names import counted, joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.cpg_genes import feature_genes, with_gene_column
from deepautoglioma.stages.extension import Extension, features_in, latent_names, settings
from deepautoglioma.stages.gene_list import gene_list
from deepautoglioma.stages.latent_features import made_of
from deepautoglioma.steps.state import State
from deepautoglioma.steps.survival import Survival

COLUMNS = ["feature", "omic", "hazard_ratio_per_sd", "coef", "se", "p", "fdr", "passed", "status", "gene"]
PRINTED_OF_LATENT = ["feature", "made_of", "hazard_ratio_per_sd", "p", "fdr"]
ROWS_SHOWN = 10
CIRCULAR = (
    "These patients’ survival helped to choose the features behind the latent features. This second "
    "screen is therefore descriptive, and its p-values are not printed."
)


def run(options: Namespace, out: Path) -> Result:
    extension = Extension(options, out)
    step = extension.add("survival", **settings(options, "annotation"))
    state, passed = extension.state, {omic: found["passed"] for omic, found in step.omics_.items()}
    result = Result("survival", "Features associated with survival")
    measured = {omic: mask for omic, mask in passed.items() if omic != "latent"}
    result.tables["genes"] = gene_list("survival", extension.model, state, measured)
    _, event, known = state.survival()
    known = state.once(known & state.core if "latent" in passed else known)
    if not passed:
        lack = f"fewer than {MIN_DEATHS_TO_SCREEN} deaths" if known.any() else "no survival data"
        result.summary.append(f"The cohort has {lack}, so this screen was skipped.")
        result.tables["survival"] = Table(pd.DataFrame(columns=COLUMNS), "")
        result.figures["survival"] = message_picture(result.summary[0])
        return result

    table = _scores(
        step, state, {omic: feature_genes(extension, options.annotation, omic) for omic in measured}
    )
    if "latent" in passed:
        table["made_of"] = table["feature"].map(made_of(extension.model, state))
    by_omic = table.groupby("omic")["passed"]
    passing = features_in(by_omic.sum()[list(passed)].to_dict(), state, of=by_omic.size().to_dict())
    fitted = table["p"].notna()
    kind = "latent feature" if "latent" in passed else "feature"
    result.methods = (
        f"Each {kind} was screened with a univariate Cox model [@cox1972], with Efron’s ties "
        f"[@efron1977], at a Wald p under {step.alpha:g}."
    )
    if "latent" in passed and state.screens["survival"].keys() & state.inputs.keys():
        result.summary += [f"{passing} passed the screen.", CIRCULAR]
        result.tables["survival"] = Table(table.assign(test="descriptive"), CIRCULAR)
        result.figures["survival"] = message_picture(CIRCULAR)
        return result

    needed = joined(["known survival", *(state.core_omics if "latent" in passed else ())])
    result.summary.append(
        f"Survival is associated with {passing} at p < {step.alpha:g}, where chance alone would give about "
        f"{step.alpha * fitted.sum():,.0f} in all; {(table['fdr'] < step.alpha).sum():,} passed at a false "
        f"discovery rate of {step.alpha:g}. The screen used the {counted(int(known.sum()), 'patient')} "
        f"with {needed}, of whom {int(event[known].sum()):,} died."
    )
    if not fitted.all():
        reasons = ", ".join(
            f"{status}: {n:,}" for status, n in table["status"][~fitted].value_counts().items()
        )
        result.summary.append(f"Some features could not be fitted, and do not pass ({reasons}).")
    result.tables["survival"] = Table(
        table,
        "The strongest associations. A hazard ratio above 1 means that high values go with shorter survival."
        + (" A latent feature is made of many features; its leading ones are named." * ("latent" in passed)),
        shown=ROWS_SHOWN,
        columns=PRINTED_OF_LATENT
        if "latent" in passed
        else with_gene_column(COLUMNS[:7], table[:ROWS_SHOWN]),
    )
    drawn = table.assign(feature=table["feature"].str.replace("_", " ")) if "latent" in passed else table
    result.figures["survival"] = (
        picture(
            volcano(drawn, np.log2(table["hazard_ratio_per_sd"]), "log2 hazard ratio per SD"),
            "Each feature’s hazard ratio, for a rise of one standard deviation, against its Wald p-value. "
            "Those in red passed, and the strongest in each direction are named.",
        )
        if fitted.any()
        else message_picture("No feature could be fitted.")
    )
    return result


def _scores(step: Survival, state: State, genes: dict[str, np.ndarray]) -> pd.DataFrame:
    tables = []
    for omic, found in step.omics_.items():
        if omic in state.inputs:
            names, spread, kept = (
                getattr(state.inputs[omic], part) for part in ("features", "spread", "kept")
            )
        else:
            latent = np.asarray(state.latent)[state.once(state.core)]
            names, spread, kept = latent_names(latent), latent.std(0), np.full(latent.shape[1], True)
        table = pd.DataFrame({name: found[name] for name in COLUMNS[3:8]}).assign(
            feature=names,
            omic=omic,
            gene=genes.get(omic, ""),
            hazard_ratio_per_sd=np.exp((found["coef"] * spread).clip(-700, 700)),
            status=np.array(found["statuses"], object)[found["status"]],
        )
        tables.append(table.loc[kept, COLUMNS])
    return pd.concat(tables, ignore_index=True).sort_values("p", kind="stable")
