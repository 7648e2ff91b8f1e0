"""The models that come with the package, which users give by name in place of a file."""

from pathlib import Path
from typing import Any

from deepautoglioma.errors import InputError
from deepautoglioma.names import nearest
from deepautoglioma.source import Source

FOLDER = Path(__file__).parent / "data" / "models"
READY_MODELS = ("glioma-classes", "glioma-survival")


def model_source(given: Any) -> Any:
    """Turn a ready model's name into its file. Anything else is returned as it is.

    Parameters
    ----------
    given : object
        What the user gave as a model. A file of theirs comes before a ready model of the same name.

    Raises
    ------
    InputError
        If it names no file, and is nearly a ready model's name.
    """
    if not isinstance(given, str) or not (near := nearest(given, READY_MODELS)):
        return given
    if Path(given).is_file():
        return given
    if given in READY_MODELS:
        return Source(FOLDER / f"{given}.zip", given)
    if "/" in given:
        return given
    raise InputError(
        f"There is no model '{given}'. Did you mean {near[0]}? Give a model file, or the name of a ready "
        f"model: {' or '.join(READY_MODELS)}."
    )
