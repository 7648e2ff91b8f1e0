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
        modelling.CLUSTER,
        modelling.CLASSIFY,
        evaluation.EVALUATE,
        delivery.PREDICT,
        biology.COVARIATES_COMMAND,
        biology.DRIVERS,
        biology.ENRICH,
        delivery.REPORT,
        delivery.SIMULATE,
    )
}

_SHARED = (
    *modelling.PREPARE.options,
    inputs.ANNOTATION,
    biology.GENE_SETS,
    *evaluation.SPLITS,
    evaluation.COVARIATES,
    modelling.CLINICAL_FEATURES,
)
_CLUSTERING = tuple(option for option in modelling.CLUSTER.options if option.name in ("k", "adjust_for"))
WORKFLOWS = {
    command.name: command
    for command in (
        Command("classification", "learn known subtypes, score the model and report", _SHARED),
        Command(
            "prognosis",
            "find survival subtypes, score and explain them, and report",
            (*_SHARED, *_CLUSTERING),
        ),
    )
}
