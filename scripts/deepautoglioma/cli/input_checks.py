"""What a workflow checks before it trains, so that no later stage stops on a mistake in the input."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from deepautoglioma.biology.within import known_classes
from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.design import Design, check_folds
from deepautoglioma.io.clinical.covariates import check_covariates
from deepautoglioma.io.omics.annotation import read_annotation
from deepautoglioma.io.omics.feature_ids import are_cpgs
from deepautoglioma.io.omics.gene_sets import read_gene_sets
from deepautoglioma.model import Model
from deepautoglioma.names import feature_key, listed
from deepautoglioma.omic_kinds import METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.presets import PROTOCOLS
from deepautoglioma.stages.horizons import years_in
from deepautoglioma.stages.open_cohort import OpenCohort
from deepautoglioma.steps import cluster
from deepautoglioma.steps.chain import STEPS
from deepautoglioma.steps.clinical_features import fit_features
from deepautoglioma.steps.risk import check_deaths
from deepautoglioma.steps.state import State
from deepautoglioma.store.model_file import load_model

Options = Mapping[str, Any]
"""A workflow's options that were given, converted."""


def check_options(given: Options) -> None:
    """Refuse settings that no data could satisfy.

    Parameters
    ----------
    given : mapping
    """
    for name in ("repeats", "covariates", "within"):
        if given.get("folds") == 0 and name in given:
            raise InputError(
                f"{option_label(name)} is for the evaluation, which is skipped when {option_label('folds')} "
                "is 0. Leave one of them out."
            )
    check_folds(given.get("folds", 0), PROTOCOLS[given["preset"]])
    cluster.check_k(given.get("k", 0))
    years_in(given.get("times"))


def read_small_files(given: Options) -> dict[str, Any]:
    """Read the gene sets and the annotation, and return them as options that need no second reading.

    Parameters
    ----------
    given : mapping
    """
    read: dict[str, Any] = {}
    if files := given.get("gene_sets"):
        read["gene_sets"] = [replace(file, parsed=read_gene_sets([file])) for file in files]
    if file := given.get("annotation"):
        read["annotation"] = replace(file, parsed=read_annotation(file))
    return read


def clinical_columns(given: Options) -> list[str]:
    """The clinical columns that the stages after `prepare` will read.

    Parameters
    ----------
    given : mapping
    """
    lists = [given.get(name, []) for name in ("covariates", "adjust_for", "clinical_features")]
    return [*chain(*lists), *([given["within"]] if "within" in given else [])]


def check_cohort(given: Options, stages: Sequence[str]) -> None:
    """Refuse what the prepared cohort shows to be wrong, in the whole or in any fold.

    Parameters
    ----------
    given : mapping
        With the files from `read_small_files`, and the `cohort` and `model` that `prepare` wrote.
    stages : sequence of str
        Those that will follow.
    """
    cohort, model = OpenCohort.of(given["cohort"]).cohort, load_model(given["model"])
    table = " and ".join(map(str, given.get("clinical") or [given.get("survival_table", "The obs table")]))
    check_covariates(cohort.clinical, clinical_columns(given), table)
    if "within" in given:
        known_classes(cohort, given["within"], table)
    _check_gene_sets(given, cohort, _annotated_genes(given, cohort))
    if "evaluate" not in stages:
        return
    for role in filter(STEPS.__contains__, stages):
        model.steps.append(model.step_from_preset(role))
    design = Design.of(model, **{field.name: given.get(field.name) for field in fields(Design)})
    design.check(model, cohort, table)
    for rows, where in _training_sets(design, model, cohort):
        try:
            _check_training_set(given, cohort, rows, "cluster" in stages)
        except InputError as error:
            raise InputError(f"{where}{error}") from error


def _annotated_genes(given: Options, cohort: Cohort) -> set[str]:
    """The genes that the annotation gives the cohort's CpGs."""
    if "annotation" not in given or METHYLATION not in cohort.omics:
        return set()
    file, cpgs = given["annotation"], cohort.omics[METHYLATION].features
    genes = set(file.parsed["gene"][file.parsed["probe"].isin(cpgs)])
    if not genes and are_cpgs(pl.Series(cpgs)):
        raise InputError(
            f"{file} names none of the cohort's CpGs. Give the manifest of your array as "
            f"{option_label('annotation')}, or leave that out. The file has "
            f"{listed(file.parsed['probe'][:2])}; the cohort has {listed(cpgs[:2])}."
        )
    return genes


def _check_gene_sets(given: Options, cohort: Cohort, annotated: set[str]) -> None:
    if not (files := given.get("gene_sets")):
        return
    named = [omic.features for omic in cohort.omics.values() if not are_cpgs(pl.Series(omic.features))]
    if not (genes := [*chain(*named), *sorted(annotated)]):
        raise InputError(
            f"The cohort has only CpGs, and gene sets name genes. Give {option_label('annotation')} to link "
            f"them, or leave out {option_label('gene_sets')}."
        )
    keys = feature_key(genes)
    for file in files:
        members = list(dict.fromkeys(chain(*file.parsed.values())))
        if not keys.isin(feature_key(members)).any():
            raise InputError(
                f"{file} names none of the cohort's genes. Set {option_label('gene_sets')} to a GMT file "
                f"with the cohort's kind of id, or leave it out. The file has {listed(members[:3])}; the "
                f"cohort has {listed(genes[:3])}."
            )


def _training_sets(design: Design, model: Model, cohort: Cohort) -> Iterator[tuple[np.ndarray, str]]:
    """The rows of every set that a model will be fitted on, with words that open its errors."""
    yield np.arange(len(cohort)), ""
    for split in design.splits(model, cohort):
        yield split.train, "Too few are left once a fold is held out. "


def _check_training_set(given: Options, cohort: Cohort, rows: np.ndarray, for_survival: bool) -> None:
    rows = rows[cohort.complete[rows]]
    patients = State(cohort, rows[~cohort.samples["patient"].iloc[rows].duplicated().to_numpy()])
    if for_survival:
        check_deaths(int(patients.samples["event"].sum()))
        cluster.check_k(given.get("k", 0), len(patients.rows))
    if "adjust_for" in given:
        cluster.adjustment_design(cohort.clinical.iloc[patients.rows], given["adjust_for"])
    outcome = cohort.selection.get("end_point" if for_survival else "label", "")
    fit_features(patients, given.get("clinical_features", ()), np.ones(len(patients.rows), bool), outcome)
