"""Whether a cohort's outcomes are enough to learn from and to score."""

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.io.tables import Tables
from deepautoglioma.minimums import MIN_CLASS_SIZE, MIN_COHORT_SIZE
from deepautoglioma.names import counted, joined, listed

MOST_CLASSES = 50


def check_outcomes(cohort: Cohort, options: Tables, where: str) -> None:
    """Raise an InputError if the patients are too few to train on and score.

    With labels, there must be 2 to `MOST_CLASSES` classes, each of at least `MIN_CLASS_SIZE` patients.
    Without, there must be at least `MIN_COHORT_SIZE` patients and one death. Any one omic is enough.

    Parameters
    ----------
    cohort : Cohort
    options : Tables
        With `label` and `event`, for messages.
    where : str
        Names the clinical files.
    """
    samples = cohort.samples
    having = "with " + joined(cohort.omics, "or")
    if "label" in samples:
        _check_classes(cohort, f"{where}, column '{options.label}'", having)
    elif (patients := samples["patient"].nunique()) < MIN_COHORT_SIZE:
        raise InputError(
            f"{where}: survival is known for only {counted(patients, 'patient')} {having}. "
            f"At least {MIN_COHORT_SIZE} are needed: check that the ids match between the files."
        )
    elif not samples["event"].any():
        raise InputError(
            f"{where}, column '{options.event}': no patient {having} has died, so there is no survival to "
            "learn. Check the event column and the value that means death."
        )


def _check_classes(cohort: Cohort, where: str, having: str) -> None:
    classes = sorted(set(cohort.samples["label"]))
    sizes = cohort.samples.groupby("label")["patient"].nunique()
    if len(classes) == 1:
        raise InputError(
            f"{where}: there is only one class, '{classes[0]}', among the patients with data. "
            "Choose a column, or classes, with at least two subtypes."
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{where}: it has {len(classes):,} values, such as {listed(classes[:3])}, and the limit "
            f"is {MOST_CLASSES} classes. Choose the column with the subtypes."
        )
    if len(small := sizes[sizes < MIN_CLASS_SIZE]):
        counts = ", ".join(f"'{name}' has {size}" for name, size in small[:10].items())
        large = sizes.index.difference(small.index)
        remedy = (
            f"Choose the classes to use, such as {listed(large, 10)}, or merge" if len(large) > 1 else "Merge"
        )
        raise InputError(
            f"{where}: a class is too small to evaluate. Each needs {MIN_CLASS_SIZE} patients {having}, "
            f"but {counts}. {remedy} small classes, or add patients."
        )
