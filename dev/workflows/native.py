"""Writing a workflow in Galaxy's own format, which wants every parameter of every tool spelt out."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from dev.layout import WORKFLOWS
from dev.workflows.forms import Input, default_of, parameter_name, wrapper

CONNECTED = {"__class__": "ConnectedValue"}
COLUMN_WIDTH, INPUT_HEIGHT = 300, 100
FILE_INPUTS = {"data": "data_input", "data_collection": "data_collection_input"}


@dataclass(frozen=True)
class Step:
    tool: str
    label: str
    at: tuple[int, int]
    """Column of the diagram, and distance from its top."""
    inputs: dict[str, "Link | list[Link]"]
    shown: dict[str, str] = field(default_factory=dict)
    """Outputs that the history shows, with their labels. All others are hidden."""
    reported: dict[str, str] = field(default_factory=dict)
    """Hidden outputs that have labels, for the invocation's page."""

    def __getitem__(self, output: str) -> "Link":
        return self, output


Link = Input | tuple[Step, str]


@dataclass(frozen=True)
class Workflow:
    folder: str
    name: str
    help: str
    steps: tuple[Step, ...]
    names: str = ""
    """The outputs' names in the history, with {} for each one's label. If empty, the tools name them."""

    def render(self) -> str:
        links = [link for step in self.steps for link in step.inputs.values()]
        nodes = [*dict.fromkeys(link for link in links if isinstance(link, Input)), *self.steps]
        ids = {node.label: number for number, node in enumerate(nodes)}
        steps = {
            str(number): {
                "id": number,
                "uuid": self._uuid(node.label),
                "label": node.label,
                **(_input(node, number) if isinstance(node, Input) else _step(node, ids, self.names)),
            }
            for number, node in enumerate(nodes)
        }
        document = {
            "a_galaxy_workflow": "true",
            "format-version": "0.1",
            "name": self.name,
            "annotation": self.help,
            "license": "MIT",
            "release": wrapper("prepare").attrib["version"].partition("+")[0],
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


def _input(node: Input, number: int) -> dict[str, Any]:
    state: dict[str, Any] = {"optional": node.optional}
    if node.kind not in FILE_INPUTS:
        state["parameter_type"] = "integer" if node.kind == "integer" else "text"
    extras = {
        "format": list(node.formats),
        "default": node.default,
        "collection_type": node.kind == "data_collection" and "list",
        "restrictions": list(node.choices),
        "restrictOnConnections": node.kind == "select" and not node.choices,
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


def _step(step: Step, ids: dict[str, int], names: str) -> dict[str, Any]:
    def connection(link: Link) -> dict[str, Any]:
        node, output = (link, "output") if isinstance(link, Input) else link
        return {"id": ids[node.label], "output_name": output}

    tool, named = wrapper(step.tool), step.shown | step.reported
    outputs = [output.attrib["name"] for output in tool.findall("outputs/*[@name]")]
    actions = [("HideDatasetAction", output, {}) for output in outputs if output not in step.shown]
    if names:
        actions += [("RenameDatasetAction", name, {"newname": names.format(named[name])}) for name in named]
    return {
        "type": "tool",
        "annotation": tool.findtext("description"),
        "position": {"left": 100 + COLUMN_WIDTH * step.at[0], "top": step.at[1]},
        "tool_id": tool.get("id"),
        "tool_version": tool.get("version"),
        "tool_state": json.dumps(_defaults(tool.findall("inputs/*"), set(step.inputs))),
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
            state[name] = default_of(parameter)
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
