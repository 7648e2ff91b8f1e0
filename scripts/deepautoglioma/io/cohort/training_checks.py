"""Whether a cohort's outcomes are enough to learn from and to score."""

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.io.tables import Tables
from deepautoglioma.minimums import MIN_CLASS_SIZE, MIN_COHORT_SIZE
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.option_names import option_label

MOST_CLASSES, MOST_NAMED = 50, 3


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
        _check_classes(cohort, f"{where}, column '{options.label}'")
    elif (patients := samples["patient"].nunique()) < MIN_COHORT_SIZE:
        raise InputError(
            f"{where}: survival is known for only {counted(patients, 'patient')} {having}. "
            f"At least {MIN_COHORT_SIZE} are needed: check that the ids match between the files."
        )
    elif not samples["event"].any():
        raise InputError(
            f"{where}, column '{options.event}': no patient {having} has died, so there is no survival to "
            f"learn. Check {option_label('event')} and {option_label('event_value')}."
        )


def _check_classes(cohort: Cohort, where: str) -> None:
    classes = sorted(set(cohort.samples["label"]))
    sizes = cohort.samples.groupby("label")["patient"].nunique()
    if len(classes) == 1:
        raise InputError(
            f"{where}: there is only one class, '{classes[0]}', among the patients with data. At least two "
            f"are needed: check {option_label('label')}, {option_label('classes')} and "
            f"{option_label('keep')}."
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{where}: it has {len(classes):,} values, and the limit is {MOST_CLASSES} classes. Set "
            f"{option_label('label')} to the column with the subtypes. This one holds {listed(classes[:3])} "
            "and so on."
        )
    if len(small := sizes[sizes < MIN_CLASS_SIZE]):
        large = sizes.index.difference(small.index)
        them = "it" if len(small) == 1 else "them"
        remedy = "Merge classes in the table, or add patients."
        if len(large) > 1:
            remedy = f"To leave {them} out, name the others in {option_label('classes')}. "
            remedy += f"They are: {','.join(large)}"
        counts = ", ".join(f"'{name}' has {size}" for name, size in small[:MOST_NAMED].items())
        others = f" (and {len(small) - MOST_NAMED} more are too small)" if len(small) > MOST_NAMED else ""
        raise InputError(
            f"{where}: each class needs {MIN_CLASS_SIZE} patients with data, but {counts}{others}. {remedy}"
        )
