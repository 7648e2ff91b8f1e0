"""The wrappers and workflows repeat facts of the Python package. These tests hold the copies equal."""

import pytest
from deepautoglioma import __version__
from deepautoglioma.commands import STAGES
from galaxy.tool_util.loader import load_tool

from dev.layout import ROOT, WORKFLOWS, wrappers
from dev.workflows.chains import ALL
from dev.workflows.native import parameter_name

TOOLS = {path.stem: load_tool(path).getroot() for path in wrappers()}
CONDA_NAMES = {"matplotlib": "matplotlib-base"}
PARAMETER_TYPES = {
    "text": {"text", "select"},
    "list": {"text", "select"},
    "yes-no": {"select"},
    "int": {"integer"},
    "float": {"float"},
    "file": {"data", "select"},
    "files": {"data", "data_collection"},
    "named-files": {None, "data_collection"},  # a repeat has no type
}


def stage_of(tool):
    return STAGES[tool.findtext("command").split()[3]]


def parameters(tool):
    """Each parameter with the name of the option that it sets. A repeat is one parameter."""
    repeated = tool.findall("inputs//repeat/param")
    found = tool.findall("inputs//param") + tool.findall("inputs//repeat")
    named = [(parameter_name(parameter), parameter) for parameter in found if parameter not in repeated]
    return [(name.removesuffix("_files"), parameter) for name, parameter in named if name != "choice"]


def number(text):
    return None if text is None else float(text)


def test_version_and_pins_are_the_packages():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = dict(line.split()[0].split("==") for line in lines)
    assert pins.pop("tensorflow") == pins["tensorflow-cpu"]  # PyPI's name on Arm; conda-forge has one for all
    expected = {"python": "3.11"} | {CONDA_NAMES.get(name, name): version for name, version in pins.items()}
    for tool in TOOLS.values():
        assert tool.get("version").startswith(f"{__version__}+galaxy")
        assert {item.text: item.get("version") for item in tool.iter("requirement")} == expected


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_every_option_is_on_a_form(stage):
    offered = {name for tool in TOOLS.values() if stage_of(tool) is stage for name, _ in parameters(tool)}
    assert offered == {option.name for option in stage.options}


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_forms_have_the_options_types_choices_limits_and_defaults(tool):
    options = {option.name: option for option in stage_of(tool).options}
    for name, parameter in parameters(tool):
        option = options[name]
        assert parameter.get("type") in PARAMETER_TYPES[option.kind], name
        choices = {"yes", "no"} if option.kind == "yes-no" else set(option.choices)
        assert {choice.get("value") for choice in parameter.findall("option")} == choices, name
        assert (number(parameter.get("min")), number(parameter.get("max"))) == (option.low, option.high), name
        selected = [choice.get("value") for choice in parameter.findall("option[@selected]")]
        default = selected[0] if selected else parameter.get("value") or None
        # Without `plan`, evaluate does not plan at all; the planning tool has to suggest a number.
        assert name == "plan" or default == (None if option.default is None else str(option.default)), name


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_the_whole_form_reaches_the_config_file(tool):
    top_level = " ".join(parameter_name(item) for item in tool.findall("inputs/*"))
    assert f"for name in '{top_level}'.split()" in tool.findtext("configfiles/configfile")


@pytest.mark.parametrize("workflow", ALL, ids=lambda workflow: workflow.folder)
def test_workflow_files_are_current(workflow):
    written = (WORKFLOWS / workflow.folder / f"{workflow.folder}.ga").read_text()
    assert written == workflow.render(), "run `make workflows`"
