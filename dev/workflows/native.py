"""Writing a workflow in Galaxy's own format, which wants every parameter of every tool spelt out."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from galaxy.tool_util.loader import load_tool

from dev.layout import TOOLS, WORKFLOWS

CONNECTED = {"__class__": "ConnectedValue"}
COLUMN_WIDTH, INPUT_HEIGHT = 300, 100
FILE_INPUTS = {"data": "data_input", "collection": "data_collection_input"}


@dataclass(frozen=True)
class Input:
    label: str
    help: str
    kind: str = "data"
    """data, collection, text, integer, or choice: one of the options of the tool that it feeds."""
    optional: bool = False
    default: str | int | None = None
    formats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    tool: str
    label: str
    at: tuple[int, int]
    """Column of the diagram, and distance from its top."""
    inputs: dict[str, "Link | list[Link]"]
    shown: dict[str, str] = field(default_factory=dict)
    """Outputs that the history shows, with their names. All others are hidden."""
    reported: dict[str, str] = field(default_factory=dict)
    """Hidden outputs that the invocation report needs."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Outputs whose name in the history says more than their label in the workflow."""
    fixed: dict[str, str] = field(default_factory=dict)
    """Parameters that the workflow sets, in place of their defaults."""

    def __getitem__(self, output: str) -> "Link":
        return self, output


Link = Input | tuple[Step, str]


@dataclass(frozen=True)
class Workflow:
    folder: str
    name: str
    help: str
    inputs: tuple[Input, ...]
    steps: tuple[Step, ...]

    def render(self) -> str:
        nodes = [*self.inputs, *self.steps]
        ids = {node.label: number for number, node in enumerate(nodes)}
        steps = {
            str(number): {
                "id": number,
                "uuid": self._uuid(node.label),
                "label": node.label,
                **(_input(node, number) if isinstance(node, Input) else _step(node, ids)),
            }
            for number, node in enumerate(nodes)
        }
        document = {
            "a_galaxy_workflow": "true",
            "format-version": "0.1",
            "name": self.name,
            "annotation": self.help,
            "license": "MIT",
            "release": _wrapper("prepare").attrib["version"].partition("+")[0],
            "creator": [{"class": "Organization", "name": "The DeepAutoGlioma developers"}],
            "tags": ["DeepAutoGlioma"],
            "uuid": self._uuid(""),
            "readme": (WORKFLOWS / self.folder / "README.md").read_text(),
            "report": {"markdown": (WORKFLOWS / self.folder / "report.md").read_text()},
            "steps": steps,
        }
        return json.dumps(document, indent=2) + "\n"

    def _uuid(self, label: str) -> str:
        return str(uuid.UUID(bytes=uuid.uuid5(uuid.NAMESPACE_OID, self.name + label).bytes, version=4))


def _wrapper(tool: str) -> Element:
    return load_tool(TOOLS / f"{tool}.xml").getroot()


def parameter_name(parameter: Element) -> str:
    return parameter.get("name") or parameter.attrib["argument"].lstrip("-").replace("-", "_")


def _input(node: Input, number: int) -> dict[str, Any]:
    state: dict[str, Any] = {"optional": node.optional}
    if node.kind not in FILE_INPUTS:
        state["parameter_type"] = "integer" if node.kind == "integer" else "text"
    extras = {
        "format": list(node.formats),
        "default": node.default,
        "collection_type": node.kind == "collection" and "list",
        "restrictOnConnections": node.kind == "choice",
    }
    return {
        "type": FILE_INPUTS.get(node.kind, "parameter_input"),
        "annotation": node.help,
        "position": {"left": 0, "top": INPUT_HEIGHT * number},
        "tool_state": json.dumps(state | {key: value for key, value in extras.items() if value}),
        "inputs": [{"name": node.label, "description": node.help}],
        "input_connections": {},
        "workflow_outputs": [],
    }


def _step(step: Step, ids: dict[str, int]) -> dict[str, Any]:
    def connection(link: Link) -> dict[str, Any]:
        node, output = (link, "output") if isinstance(link, Input) else link
        return {"id": ids[node.label], "output_name": output}

    tool, named = _wrapper(step.tool), step.shown | step.reported
    outputs = [output.attrib["name"] for output in tool.findall("outputs/*[@name]")]
    actions = [("HideDatasetAction", output, {}) for output in outputs if output not in step.shown]
    in_history = named | step.renamed
    actions += [("RenameDatasetAction", output, {"newname": name}) for output, name in in_history.items()]
    return {
        "type": "tool",
        "annotation": tool.findtext("description"),
        "position": {"left": 100 + COLUMN_WIDTH * step.at[0], "top": step.at[1]},
        "tool_id": tool.get("id"),
        "tool_version": tool.get("version"),
        "tool_state": json.dumps(_defaults(tool.findall("inputs/*"), set(step.inputs)) | step.fixed),
        "input_connections": {
            name: [connection(link) for link in links] if isinstance(links, list) else connection(links)
            for name, links in step.inputs.items()
        },
        "post_job_actions": {
            kind + output: {"action_type": kind, "output_name": output, "action_arguments": arguments}
            for kind, output, arguments in actions
        },
        "workflow_outputs": [{"output_name": output, "label": name} for output, name in named.items()],
    }


def _defaults(parameters: list[Element], connected: set[str], prefix: str = "") -> dict[str, Any]:
    """The state of an untouched form. A conditional is on its first case, unless another is connected."""
    state: dict[str, Any] = {}
    for parameter in parameters:
        name = parameter_name(parameter)
        if parameter.tag == "section":
            state[name] = _defaults(parameter.findall("*"), connected, f"{prefix}{name}|")
        elif parameter.tag == "repeat":
            state[name] = []
        elif parameter.tag == "conditional":
            state[name] = _conditional(parameter, connected, f"{prefix}{name}|")
        elif prefix + name in connected:
            state[name] = CONNECTED
        else:
            chosen = parameter.find("option[@selected]")
            state[name] = (parameter if chosen is None else chosen).get("value") or None
    return state


def _conditional(conditional: Element, connected: set[str], prefix: str) -> dict[str, Any]:
    cases = conditional.findall("when")
    wired = [
        number
        for number, case in enumerate(cases)
        if any(prefix + parameter_name(parameter) in connected for parameter in case.findall("param"))
    ]
    number = wired[0] if wired else 0
    state = _defaults(conditional.findall("param") + cases[number].findall("*"), connected, prefix)
    return state | {"choice": cases[number].get("value"), "__current_case__": number}
