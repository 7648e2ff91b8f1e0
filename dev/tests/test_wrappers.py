"""The wrappers and workflows repeat facts of the Python package. These tests hold the copies equal."""

import json
import subprocess

import pytest
from deepautoglioma import __version__
from deepautoglioma.commands import STAGES
from deepautoglioma.commands import WORKFLOWS as CHAINS
from deepautoglioma.ready import READY_MODELS
from galaxy.tool_util.loader import load_tool

from dev.layout import PRODUCT_BIN, ROOT, WORKFLOWS, wrappers
from dev.workflows.definitions import ALL
from dev.workflows.forms import parameter_name

TOOLS = {path.stem: load_tool(path).getroot() for path in wrappers()}
COMMANDS = STAGES | CHAINS
NOT_OFFERED = {"prognosis": {"label", "classes"}, "discovery": {"label", "classes", "preset"}}
"""These learn no known subtypes: a column of them is one of the covariates."""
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
    return COMMANDS[tool.findtext("command").partition(" --config")[0].split()[-1]]


def parameters(tool):
    """Each parameter with the name of the option that it sets. A repeat is one parameter."""
    repeated = tool.findall("inputs//repeat/param")
    found = tool.findall("inputs//param") + tool.findall("inputs//repeat")
    named = [(parameter_name(parameter), parameter) for parameter in found if parameter not in repeated]
    named = [(name.removesuffix("_files").removeprefix("ready_"), parameter) for name, parameter in named]
    return [(name, parameter) for name, parameter in named if name != "choice"]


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


@pytest.mark.parametrize("stage", COMMANDS.values(), ids=COMMANDS)
def test_every_option_is_on_a_form(stage):
    offered = {name for tool in TOOLS.values() if stage_of(tool) is stage for name, _ in parameters(tool)}
    assert offered == {option.name for option in stage.options} - NOT_OFFERED.get(stage.name, set())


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


def test_custom_settings_say_what_they_do_and_give_the_presets_values():
    printed = subprocess.check_output([PRODUCT_BIN / "python", "-m", "dev.preset_values"], cwd=ROOT)
    worded_by_hand = {"k", "omics", "times", "penalty", "regions", "limit_to", "grid"}
    for stage, sentences in json.loads(printed).items():
        for field in TOOLS[stage].findall("inputs/conditional[@name='settings']/when//param"):
            name, text = parameter_name(field), field.get("help", "")
            if name in worded_by_hand or (stage, name) == ("classify", "method"):
                assert text, (stage, name)
            else:
                assert text.endswith(f". {sentences[name]}"), (stage, name)


def test_the_form_offers_the_packages_ready_models():
    predict = TOOLS["predict"]
    offered = [item.get("value") for item in predict.findall("inputs/param[@name='ready_model']//filter")]
    assert offered == list(READY_MODELS)
    assert f"in '{' '.join(READY_MODELS)}'.split()" in predict.findtext("configfiles/configfile")


@pytest.mark.parametrize("workflow", ALL, ids=lambda workflow: workflow.folder)
def test_workflow_files_are_current(workflow):
    written = (WORKFLOWS / workflow.folder / f"{workflow.folder}.ga").read_text()
    assert written == workflow.render(), "run `make workflows`"
