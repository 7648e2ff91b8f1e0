"""A command as a Galaxy job: messages name the form's labels, and the outcome is shown on each dataset."""

import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

from deepautoglioma import cli
from deepautoglioma.option_names import labelled

SHOWN = 254
"""Galaxy keeps 255 characters of a line break, standard output, a line break and standard error."""
DONE = "Done."
LOG_FOLLOWS = "The job's log is its standard error."
ERROR_GOES_ON = " See the error’s details for more."
FAULT = "Error: DeepAutoGlioma met a fault of its own. Please report it, with the error’s details."
SENTENCE_END = re.compile(r"(?<=[.?])(?<!\bal\.)(?= )|(?=\n)")
CLAUSE_END = re.compile(r"(?=[,;:] | \()")
WORD_END = re.compile(r"(?= )")


def main(arguments: Sequence[str], wrappers: Path) -> int:
    """Run a command that writes to `out`, print its outcome, and return its exit status.

    Parameters
    ----------
    arguments : sequence of str
        As for `deepautoglioma`.
    wrappers : Path
        The folder of the tools' XML files.
    """
    command = arguments[1] if arguments[0] == "run" else arguments[0]
    # Galaxy shows the start of standard output on each dataset, so the log moves to standard error.
    complaint, labels = io.StringIO(), form_labels(wrappers, command)
    try:
        with labelled(labels), redirect_stdout(sys.stderr), redirect_stderr(complaint):
            status = cli.main(arguments)
    except Exception:
        print(dataset_message(FAULT))
        raise
    finally:
        sys.stderr.write(complaint.getvalue())
    if status:
        print(dataset_message(_error(complaint.getvalue()), ERROR_GOES_ON))
    else:
        print(dataset_message(_finding(Path("out"))))
    return status


def form_labels(wrappers: Path, command: str) -> dict[str, str]:
    """The label of every option that any form has.

    Parameters
    ----------
    wrappers : Path
        The folder of the tools' XML files.
    command : str
        Where forms differ, its own wrapper's label is taken, or else the shared macro's.
    """
    files = sorted(
        wrappers.glob("*.xml"), key=lambda f: (command in f.stem.split("_"), "macros" in f.stem, f)
    )
    return {
        name.lstrip("-").replace("-", "_"): label
        for file in files
        for field in ElementTree.parse(file).iter()
        if field.tag in ("param", "expand", "repeat")
        and (name := field.get("argument") or field.get("name"))
        and "@" not in (label := field.get("label") or field.get("title") or "@")
    }


def dataset_message(outcome: str, pointer: str = "") -> str:
    """Lay out standard output so that Galaxy's cut falls after a whole sentence, and shows none of the log.

    Parameters
    ----------
    outcome : str
        The finding or the error, with what matters most first.
    pointer : str, optional
        Says where to read the rest. It is added if something is cut, and there is room.
    """
    outcome = outcome.strip()
    shown, rest = outcome, ""
    if len(outcome) > SHOWN:
        for ending, mark in ((SENTENCE_END, ""), (CLAUSE_END, "…"), (WORD_END, "…"), (re.compile(""), "…")):
            if ends := [end.start() for end in ending.finditer(outcome) if end.start() + len(mark) <= SHOWN]:
                shown, rest = outcome[: ends[-1]] + mark, outcome[ends[-1] :].lstrip(",;: \n") + "\n"
                break
    if rest and len(shown + pointer) <= SHOWN:
        shown += pointer
    # Galaxy strips white space from the ends, so something must follow the padding.
    return f"{shown:{SHOWN}}\n{rest}{LOG_FOLLOWS}"


def _error(complaint: str) -> str:
    """The message without any warnings that came before it."""
    return complaint[max(0, complaint.find("Error: ")) :]


def _finding(out: Path) -> str:
    """A stage's own headline, or the lines that open a workflow's report."""
    from deepautoglioma.reporting.front_page import front_page
    from deepautoglioma.store.result_file import read_result

    if (out / "result.zip").exists():
        result, _ = read_result(out / "result.zip")
        return "\n".join(result.headline or result.summary[:1]) or DONE
    if results := [read_result(file)[0] for file in sorted(out.glob("stages/*/result.zip"))]:
        page = front_page(results)
        return "\n".join([page.lead, *page.warnings, *page.findings])
    return DONE
