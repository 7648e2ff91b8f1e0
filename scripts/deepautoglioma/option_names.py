"""What messages call an option: its flag on the command line, and its form's label in Galaxy.

A message asks for the name as it is composed. Nothing is rewritten afterwards, so users' text stays as it is.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_labels: dict[str, str] = {}


def flag(name: str) -> str:
    """The command-line flag of an option, such as `--max-k` for `max_k`.

    Parameters
    ----------
    name : str
    """
    return "--" + name.replace("_", "-")


def option_label(name: str) -> str:
    """Name an option in a message, as the user sees it: by its flag, or by its label in quotes.

    Parameters
    ----------
    name : str
        With underscores, as in a config file.
    """
    return f"“{_labels[name]}”" if name in _labels else flag(name)


@contextmanager
def labelled(labels: Mapping[str, str]) -> Iterator[None]:
    """Have the messages of a block name a form's labels instead of flags.

    Parameters
    ----------
    labels : mapping
        By option name.
    """
    _labels.update(labels)
    try:
        yield
    finally:
        _labels.clear()
