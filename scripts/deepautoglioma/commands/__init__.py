"""Every command with its options: the one source for flags, config files and Galaxy's forms."""

from dataclasses import replace

from deepautoglioma.commands import biology, delivery, evaluation, inputs, modelling
from deepautoglioma.commands.option import Command, Option
from deepautoglioma.presets import OF_WORKFLOW

STAGES = {
    command.name: command
    for command in (
        modelling.PREPARE,
        modelling.DIFFERENTIAL,
        modelling.SURVIVAL,
        modelling.PAIR,
        modelling.ENCODE,
        modelling.DISCOVER,
        modelling.CLUSTER,
        modelling.CLASSIFY,
        evaluation.EVALUATE,
        delivery.PREDICT,
        biology.COVARIATES_COMMAND,
        biology.WITHIN,
        biology.DRIVERS,
        biology.ENRICH,
        delivery.REPORT,
        delivery.SIMULATE,
    )
}

_READING = (
    *(option for option in modelling.PREPARE.options if option.name != "keep_without_survival"),
    inputs.ANNOTATION,
    biology.GENE_SETS,
)
_SHARED = (
    *_READING,
    *evaluation.SPLITS,
    evaluation.COVARIATES,
    modelling.CLINICAL_FEATURES,
)
_CLUSTERING = tuple(
    option for option in modelling.CLUSTER.options if option.name in ("k", "adjust_for", "times")
)
_DISCOVERING = tuple(option for option in modelling.DISCOVER.options if option.name in ("k", "covariates"))


def _workflow(name: str, help: str, options: tuple[Option, ...]) -> Command:
    own = (replace(one, choices=OF_WORKFLOW[name]) if one.name == "preset" else one for one in options)
    return Command(name, help, tuple(own))


WORKFLOWS = {
    command.name: command
    for command in (
        _workflow("classification", "learn known subtypes, score the model and report", _SHARED),
        _workflow(
            "prognosis",
            "find survival subtypes, score and explain them, and report",
            (*_SHARED, *_CLUSTERING, biology.KNOWN_CLASSES),
        ),
        _workflow(
            "discovery",
            "find subtypes without any outcome, describe them and report",
            (*_READING, *_DISCOVERING, biology.KNOWN_CLASSES),
        ),
    )
}
