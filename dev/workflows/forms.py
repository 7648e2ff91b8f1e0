"""The questions on the workflows' forms. Each is a wrapper's field, so both forms have the same words."""

from dataclasses import dataclass
from functools import cache
from xml.etree.ElementTree import Element

from galaxy.tool_util.loader import load_tool

from dev.layout import TOOLS


@dataclass(frozen=True)
class Input:
    label: str
    help: str
    kind: str
    """The type of the wrapper's parameter: data, data_collection, text, integer or select."""
    optional: bool
    default: str | int | None = None
    formats: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """For a select that offers fewer options than its tool."""


@cache
def wrapper(tool: str) -> Element:
    return load_tool(TOOLS / f"{tool}.xml").getroot()


def parameter_name(parameter: Element) -> str:
    return parameter.get("name") or parameter.attrib["argument"].lstrip("-").replace("-", "_")


def default_of(parameter: Element) -> str | None:
    chosen = parameter.findall("option[@selected]") + parameter.findall("options/filter[@index='0']")
    return (chosen[0] if chosen else parameter).get("value") or None


def form(tool: str, *names: str) -> dict[str, Input]:
    """The tool's fields of these names, in this order, by their paths in its form."""
    fields = {path.rpartition("|")[2]: (path, field) for path, field in reversed(_fields(wrapper(tool)))}
    return {path: _question(field) for path, field in map(fields.__getitem__, names)}


def _fields(group: Element, prefix: str = "") -> list[tuple[str, Element]]:
    found = []
    for child in group:
        if child.tag == "param":
            found.append((prefix + parameter_name(child), child))
        elif child.tag in ("section", "conditional"):
            found += _fields(child, f"{prefix}{parameter_name(child)}|")
        elif child.tag in ("inputs", "when"):
            found += _fields(child, prefix)
    return found


def _question(field: Element) -> Input:
    kind, default = field.attrib["type"], default_of(field)
    return Input(
        field.attrib["label"],
        field.attrib["help"],
        kind,
        field.get("optional") == "true",
        int(default) if default and kind == "integer" else default,
        tuple(field.attrib["format"].split(",")) if "format" in field.attrib else (),
    )
