"""The `deepautoglioma` command."""

import argparse
import gc
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from deepautoglioma import __version__
from deepautoglioma.cli import failures, interrupts, memory_limit, runner
from deepautoglioma.cli.output_folder import OutputFolder
from deepautoglioma.commands import STAGES, WORKFLOWS
from deepautoglioma.commands.option import Command
from deepautoglioma.errors import InputError
from deepautoglioma.option_names import flag
from deepautoglioma.runtime import limit_threads
from deepautoglioma.source import Source

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's 700, a workflow spends seconds searching the libraries' long-lived objects for garbage."""
PLACEHOLDERS = {
    "file": "FILE",
    "files": "FILE",
    "named-files": "NAME=FILE",
    "int": "N",
    "float": "X",
    "list": "A,B",
    "yes-no": "yes|no",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status.

    Parameters
    ----------
    arguments : sequence of str, optional
        The words after the program's name; by default, those of this process.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale lacks must not end a run
    out = Path()
    try:
        with interrupts.handled(interrupts.stop):
            name, out, config, flags = _parse(arguments)
            limit_threads()
            gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
            memory_limit.watch(failures.STATUSES, OutputFolder(out, name).discard)
            run = runner.run_workflow if name in WORKFLOWS else runner.run_stage
            run(name, _read_config(config) | flags, out, [config] if config else [])
    except SystemExit:
        raise
    except BaseException as error:  # a panic in Polars is no Exception
        if not (explained := failures.explain(error, out)):
            raise
        status, message = explained
        with suppress(OSError):
            print(message, file=sys.stderr)
        return status
    finally:
        _flush()
    return 0


def _parse(arguments: Sequence[str] | None) -> tuple[str, Path, Source | None, dict[str, Any]]:
    """The command's name, its output folder, its config file and its other flags."""
    given = vars(_parser().parse_args(arguments))
    name, out, config = given.pop("name"), given.pop("out"), given.pop("config", None)
    if not out:
        raise InputError("--out is empty. Give a folder for the results.")
    return name, Path(out), None if config is None else Source.of(config), given


def _read_config(file: Source | None) -> dict[str, Any]:
    def each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if twice := [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]:
            raise ValueError(f"'{twice[0]}' is given more than once")
        return dict(pairs)

    remedy = "Give a JSON object of option names and values, with each name once."
    try:
        config = json.loads(file.path.read_bytes(), object_pairs_hook=each_once) if file else {}
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{file}: {getattr(error, 'strerror', error)}. {remedy}") from error
    if not isinstance(config, dict):
        raise InputError(f"{file}: it does not start with a brace. {remedy}")
    return config


def _flush() -> None:
    """Drop what a closed pipe or a full disk would not take, or Python would fail on it again at exit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Once(argparse.Action):
    """Store a value, where argparse would let a second one replace it without a word."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if self.dest in namespace:
            earlier = getattr(namespace, self.dest)
            hint = ", with commas between the values" if self.metavar == PLACEHOLDERS["list"] else ""
            raise InputError(
                f"{option_string} was given twice, as '{earlier}' and '{values}'. Give it once{hint}."
            )
        setattr(namespace, self.dest, values)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deepautoglioma",
        description="Tumour subtypes from expression, methylation and other omics. For research use only.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    run = commands.add_parser("run", help="run a whole workflow: classification, prognosis or discovery")
    workflows = run.add_subparsers(required=True, metavar="WORKFLOW")
    for group, members in ((workflows, WORKFLOWS), (commands, STAGES)):
        for name, command in members.items():
            # No abbreviations: argparse would take another stage's --k for this one's --keep.
            member = group.add_parser(
                name, help=command.help, argument_default=argparse.SUPPRESS, allow_abbrev=False
            )
            _describe(member, command)
    return parser


def _describe(parser: argparse.ArgumentParser, command: Command) -> None:
    parser.description = command.help
    parser.set_defaults(name=command.name)
    for option in command.options:
        several = option.kind in ("files", "named-files")
        parser.add_argument(
            flag(option.name),
            help=option.help.replace("%", "%%"),
            metavar="|".join(option.choices) or PLACEHOLDERS.get(option.kind, "TEXT"),
            nargs="+" if several else None,
            action="extend" if several else _Once,
        )
    parser.add_argument("--config", action=_Once, metavar="FILE", help="JSON file with any of these options")
    parser.add_argument("--out", action=_Once, metavar="DIR", required=True, help="folder for the results")
