"""Every command with its options: the one source for flags, config files and Galaxy's forms."""

from deepautoglioma.commands import biology, delivery, evaluation, inputs, modelling
from deepautoglioma.commands.option import Command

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
WORKFLOWS = {
    command.name: command
    for command in (
        Command("classification", "learn known subtypes, score the model and report", _SHARED),
        Command(
            "prognosis",
            "find survival subtypes, score and explain them, and report",
            (*_SHARED, *_CLUSTERING, biology.KNOWN_CLASSES),
        ),
        Command(
            "discovery",
            "find subtypes without any outcome, describe them and report",
            (*_READING, *_DISCOVERING, biology.KNOWN_CLASSES),
        ),
    )
}
