"""Messages name options through `option_label`, so that in Galaxy each names a field of a form."""

import ast
import json
import re
from pathlib import Path

import deepautoglioma
import pytest
from deepautoglioma.cli.galaxy_job import form_labels
from deepautoglioma.commands import STAGES, WORKFLOWS
from deepautoglioma.option_names import labelled, option_label

PACKAGE = Path(deepautoglioma.__file__).parent
WRAPPERS = Path(__file__).parents[1] / "tools"
MODULES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")
}
COMMANDS = STAGES | WORKFLOWS
NEVER_IN_GALAXY = {"--out", "--config", "--version"}


def texts(tree):
    """The string literals of some code, without its docstrings."""
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [node.value for node in constants if isinstance(node.value, str) and id(node) not in docstrings]


def calls(tree, function):
    return [
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) == function
    ]


def options_named(tree):
    return {text for call in calls(tree, "option_label") for text in texts(call)}


def test_a_label_replaces_the_flag_only_inside_the_block():
    with labelled({"max_k": "Most subtypes"}):
        assert option_label("max_k") == "“Most subtypes”"
    assert option_label("max_k") == "--max-k"


def test_no_message_spells_a_flag():
    spelt = {
        (module, flag)
        for module, tree in MODULES.items()
        if not module.startswith("commands/")  # the help of the command line
        for text in texts(tree)
        for flag in re.findall(r"(?<![\w-])--[a-z][\w-]*", text)
        if flag not in NEVER_IN_GALAXY
    }
    assert not spelt, "use option_label"


def test_no_error_or_remedy_names_a_file_that_galaxy_does_not_show():
    named = {
        (module, text)
        for module, tree in MODULES.items()
        for node in ast.walk(tree)
        if re.match(
            r"raise InputError\(|\w*REMEDY = ", ast.unparse(node) if isinstance(node, ast.stmt) else ""
        )
        for text in texts(node)
        if re.search(
            r"\b(model|result|part)\.zip|cohort\.h5mu|\b(folds|genes|predictions|samples)\.tsv", text
        )
    }
    assert not named


def test_every_option_that_a_message_names_has_a_label():
    named = set().union(*map(options_named, MODULES.values()))
    assert len(named) > 20 and named <= set(form_labels(WRAPPERS, "prepare"))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_of_a_command_has_a_label(name):
    assert {option.name for option in COMMANDS[name].options} <= set(form_labels(WRAPPERS, name))


@pytest.mark.parametrize(
    ("workflow", "command", "out_of_reach"),
    [
        ("classification", "classification", set()),
        ("prognosis", "prognosis", {"label", "classes", "times"}),
        ("discovery", "discovery", {"label", "classes", "preset"}),
        ("prediction", "predict", {"times", "recalibrate"}),
    ],
)
def test_a_workflows_form_has_every_field_that_its_messages_name(workflow, command, out_of_reach):
    """Messages name those that are out of reach only once a field has been set that the form lacks."""
    steps = json.loads((WRAPPERS.parent / "workflows" / workflow / f"{workflow}.ga").read_bytes())["steps"]
    named = set().union(*map(options_named, MODULES.values())) - out_of_reach
    labels = form_labels(WRAPPERS, command)
    needed = {labels[option.name] for option in COMMANDS[command].options if option.name in named}
    assert needed <= {step["label"] for step in steps.values()}
