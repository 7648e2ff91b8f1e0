"""The Galaxy workflows' chains of stages, for the command line."""

import shutil
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deepautoglioma.cli import input_checks
from deepautoglioma.cli.execution import execute
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.option_names import option_label
from deepautoglioma.reporting.summary_files import SUMMARY_FILES
from deepautoglioma.result import Result
from deepautoglioma.runtime import say
from deepautoglioma.stages.open_cohort import held_open

CLASSIFICATION = ("differential", "survival", "pair", "encode", "classify", "evaluate")
PROGNOSIS = ("pair", "encode", "survival", "cluster", "classify", "evaluate")
DISCOVERY = ("pair", "discover", "classify")
SCORED = {"samples.tsv": "prepare", "metrics.tsv": "evaluate", "predictions.tsv": "evaluate"}
COPIED = {
    "classification": SCORED,
    "prognosis": SCORED | {"subtypes.tsv": "cluster"},
    "discovery": {"samples.tsv": "prepare", "subtypes.tsv": "discover"},
}
"""By workflow, the tables that go beside its report, and the stage that writes each."""
MAIN_FILES = ("report.pdf", *SUMMARY_FILES, "cohort.h5mu", "model.zip", "stages/prepare/result.zip")


class Chain:
    """Runs stages into stages/NAME/, handing each the cohort, the latest model and its options.

    Parameters
    ----------
    options : Namespace
        The workflow's options.
    out : Path
        An empty folder.
    """

    def __init__(self, options: Namespace, out: Path) -> None:
        self.out = out
        self.given = {name: value for name, value in vars(options).items() if value is not None}
        self.results: list[Path] = []
        self.columns: list[str] = []

    def train(self, names: tuple[str, ...], columns: Sequence[str] = ()) -> None:
        """Run `prepare` and then the given stages, first checking for mistakes that would stop a later one.

        Parameters
        ----------
        names : tuple of str
            The stages that follow `prepare`, in order.
        columns : sequence of str, default none
            Clinical columns to check, besides those that the options name.
        """
        input_checks.check_options(self.given)
        self.given |= input_checks.read_small_files(self.given)
        self.columns = [*columns, *input_checks.clinical_columns(self.given)]
        self.run("prepare")
        input_checks.check_cohort(self.given, names)
        self.run(*names)

    def run(self, *names: str) -> None:
        """Run stages, each with those of the workflow's options that it has.

        Parameters
        ----------
        *names : str
            The stages, in order.
        """
        for name in names:
            self.run_with(name, *(option.name for option in STAGES[name].options))

    def run_with(self, name: str, *shared: str, **options: Any) -> None:
        """Run one stage into stages/NAME/. A cohort or model that it writes is handed to later stages.

        Parameters
        ----------
        name : str
            The stage.
        *shared : str
            The names of the workflow's options to pass on to it.
        **options
            Further options of the stage. They override the shared ones.
        """
        say(f"== {name}")
        given = {option: self.given.get(option) for option in shared} | options
        (folder := self.out / "stages" / name).mkdir(parents=True)
        resolved = resolve(STAGES[name], given)
        if name == "prepare":
            resolved.further_columns = self.columns
        if result := execute(name, resolved, folder):
            self._collect_figures(result)
        self.results.append(folder / "result.zip")
        if (folder / "cohort.h5mu").exists():
            self.given["cohort"] = held_open(folder / "cohort.h5mu")
        if (folder / "model.zip").exists():
            self.given["model"] = folder / "model.zip"
        # With survival subtypes they enter the risk, and not the classifier too.
        if "clinical_features" in shared:
            self.given.pop("clinical_features", None)

    def file(self, stage: str, name: str) -> Path:
        """The path of a file that a stage wrote.

        Parameters
        ----------
        stage : str
            The stage's name.
        name : str
            The file's name, such as 'genes.tsv'.
        """
        return self.out / "stages" / stage / name

    def finish(self, workflow: str) -> None:
        """Write the report, and put the main files beside it.

        Parameters
        ----------
        workflow : str
            One of `COPIED`.
        """
        execute("report", resolve(STAGES["report"], {"results": self.results}), self.out)
        self.given["cohort"].path.rename(self.out / "cohort.h5mu")
        self.given["model"].rename(self.out / "model.zip")
        for name, stage in COPIED[workflow].items():
            shutil.copyfile(self.file(stage, name), self.out / name)

    def _collect_figures(self, result: Result) -> None:
        (folder := self.out / "figures").mkdir(exist_ok=True)
        for name, figure in result.figures.items():
            if figure.caption:  # those without one only say why there is nothing to draw
                (folder / f"{result.stage}-{name}.pdf").write_bytes(figure.pdf)


def classification(options: Namespace, out: Path) -> None:
    """Learn known subtypes, score the model and write the report.

    Parameters
    ----------
    options : Namespace
        The workflow's options. `label` is required.
    out : Path
        An empty folder.
    """
    if not options.label:
        raise InputError(
            f"Classification needs known subtypes. Name their clinical column in {option_label('label')}."
        )
    chain = Chain(options, out)
    chain.train(CLASSIFICATION)
    if "covariates" in chain.given:
        chain.run_with("covariates", "cohort", "covariates", predictions=chain.file("evaluate", "folds.tsv"))
    chain.run_with("enrich", "cohort", "model", "gene_sets", genes=chain.file("pair", "genes.tsv"))
    chain.finish("classification")


def prognosis(options: Namespace, out: Path) -> None:
    """Find survival subtypes, score and explain them, and write the report.

    Parameters
    ----------
    options : Namespace
        The workflow's options. `time` and `event` are required. A `label` is not learnt: it is moved to the
        `covariates`.
    out : Path
        An empty folder.
    """
    if not (options.time and options.event):
        raise InputError(
            f"Prognosis needs survival data. Name its clinical columns in {option_label('time')} and "
            f"{option_label('event')}."
        )
    _refuse_classes(options, "Prognosis")
    # Known subtypes are only something to compare with here: patients without one still count.
    if options.label and options.folds == 0:
        raise InputError(
            f"Prognosis compares {option_label('label')} with held-out calls, which are skipped when "
            f"{option_label('folds')} is 0. Leave one of them out."
        )
    if options.label:
        options.covariates, options.label = [*(options.covariates or []), options.label], None
    chain = Chain(options, out)
    chain.train(PROGNOSIS)
    chain.run_with("covariates", "cohort", "covariates", predictions=chain.file("evaluate", "folds.tsv"))
    if options.within:
        chain.run("within")
    chain.run("drivers")
    chain.run_with("enrich", "cohort", "model", "gene_sets", genes=chain.file("drivers", "genes.tsv"))
    chain.finish("prognosis")


def discovery(options: Namespace, out: Path) -> None:
    """Find subtypes without any outcome, describe them, and write the report.

    Parameters
    ----------
    options : Namespace
        The workflow's options. A `label` and survival are only compared with the subtypes, so patients who
        lack them are kept.
    out : Path
        An empty folder.
    """
    _refuse_classes(options, "Discovery")
    known = [options.label] if options.label else []
    if options.covariates:  # without them, every column is compared
        options.covariates += known
    options.label, options.keep_without_survival = None, "yes"
    chain = Chain(options, out)
    chain.train(DISCOVERY, known)
    if options.within:
        chain.run_with("within", "cohort", "model", "within")
    chain.run_with("enrich", "cohort", "model", "gene_sets")
    chain.finish("discovery")


def _refuse_classes(options: Namespace, workflow: str) -> None:
    if options.classes:
        raise InputError(
            f"{workflow} has no classes to choose. To choose patients, set {option_label('keep')} to "
            "COLUMN=VALUE,VALUE."
        )
