"""Checking and converting option values, whether they come from flags or from a config file."""

import stat
from argparse import Namespace
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from deepautoglioma.commands.option import MODEL, Command, Option
from deepautoglioma.errors import InputError
from deepautoglioma.names import suggested
from deepautoglioma.option_names import option_label
from deepautoglioma.ready import model_source
from deepautoglioma.source import Source


def resolve(command: Command, given: dict[str, Any]) -> Namespace:
    """Check and convert every option of a command.

    Parameters
    ----------
    command : Command
    given : dict
        Raw values by option name. An empty value counts as left out, as in a Galaxy form.

    Returns
    -------
    Namespace
        An attribute for each of the command's options.
    """
    known = {option.name: option for option in command.options}
    if unknown := sorted(set(given) - set(known)):
        raise InputError(f"{command.name} has no option '{unknown[0]}'. {suggested(unknown[0], known)}")
    return Namespace(**{name: convert(option, given.get(name)) for name, option in known.items()})


def convert(option: Option, value: Any) -> Any:
    """Turn a raw value into the option's kind, or raise InputError if the option does not allow it.

    Parameters
    ----------
    option : Option
    value : object
        From a flag or a config file. None, "" and [] give the option's default, unless it is required.
    """
    if isinstance(value, str) and option.kind not in ("file", "files", "named-files"):
        value = _printable(value.strip())
    empty = str | list | dict if option.kind == "named-files" else str | list
    if value is None or (isinstance(value, empty) and not value):
        if option.required:
            raise InputError(f"{option_label(option.name)} is needed, but is empty. Give it.")
        return option.default
    if isinstance(value, list | tuple) and option.kind not in ("files", "named-files", "list"):
        raise InputError(
            f"{option_label(option.name)} takes one value, not a list of {len(value)}. Give one."
        )
    match option.kind:
        case "file":
            return _source(option, model_source(value) if option.name == MODEL.name else value)
        case "files":
            return [_source(option, item) for item in _as_list(value)]
        case "named-files":
            return _named_sources(option, value)
        case "list":
            items = value if isinstance(value, list | tuple) else str(value).split(",")
            return [_choice(option, text) for item in items if (text := str(item).strip())]
        case "yes-no":
            return value if isinstance(value, bool) else _choice(option, str(value), ("yes", "no")) == "yes"
        case "int" | "float":
            return _number(option, value)
    return _choice(option, str(value))


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _named_sources(option: Option, value: Any) -> dict[str, list[Source]]:
    """From NAME=FILE, a dict of names to one file or several, or a list of these. No name gives ''."""
    sources: dict[str, list[Source]] = {}
    for item in chain.from_iterable(map(_as_list, _as_list(value))):
        if isinstance(item, str) and "=" in item:
            item = dict([item.split("=", 1)])
        for name, files in item.items() if isinstance(item, dict) else [("", item)]:
            if not (given := [file for file in _as_list(files) if not isinstance(file, str | None) or file]):
                raise InputError(
                    f"{option_label(option.name)} has the name '{name}' but no file. Give NAME=FILE."
                )
            sources.setdefault(_printable(str(name)), []).extend(
                _source(option, file, name) for file in given
            )
    return sources


def _source(option: Option, value: Any, role: str = "") -> Source:
    remedy = f"Check the path given to {option_label(option.name)}."
    match value:
        case {"path": str() | Path() as path, "name": name}:
            source = Source(Path(path), str(name))
        case str() | Path() | Source():
            source = Source.of(value)
        case object(shape=_):
            return Source.of(value, role or option.name)
        case _:
            raise InputError(f"{value} is not a path. {remedy}")
    try:
        mode = source.path.stat().st_mode
        if stat.S_ISREG(mode):
            source.path.open("rb").close()
            return replace(source, path=source.path.resolve(), name=_printable(source.name))
    except (FileNotFoundError, ValueError) as error:
        raise InputError(f"{source}: there is no such file. {remedy}") from error
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. {remedy}") from error
    if stat.S_ISDIR(mode):
        raise InputError(f"{source} is a folder. Give {option_label(option.name)} a file in it.")
    raise InputError(
        f"{source} is a pipe or a device. Save it as a file, and give {option_label(option.name)} that."
    )


def _printable(text: str) -> str:
    """A byte that the locale cannot decode arrives as a surrogate, which no table or PDF can hold."""
    return text.encode(errors="replace").decode()


def _choice(option: Option, value: str, choices: tuple[str, ...] = ()) -> str:
    choices = choices or option.choices
    if choices and value not in choices:
        raise InputError(f"{option_label(option.name)} cannot be '{value}'. {suggested(value, choices)}")
    return value


def _number(option: Option, value: Any) -> float:
    whole = option.kind == "int"
    low = -1e300 if option.low is None else option.low
    high = 1e300 if option.high is None else option.high
    try:
        # Through text, so that a config file's 2.5 or true is not taken for 2 or 1.
        number = int(str(value).removesuffix(".0")) if whole else float(str(value))
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        wanted = "a whole number" if whole else "a number"
        if option.low is not None:
            wanted += f" from {low:g}"
        if option.high is not None:
            wanted += f" up to {high:g}"
        raise InputError(f"{option_label(option.name)} cannot be '{value}'. Give {wanted}.")
    return number
