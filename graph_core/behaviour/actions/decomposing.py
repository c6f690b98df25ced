"""Replacing the actions and components that users have defined by the elements that they stand for."""

from dataclasses import replace
from xml.etree import ElementTree

from graph_core.behaviour import xml
from graph_core.behaviour.actions.problems import Problems
from graph_core.behaviour.actions.schema import current_schema, group_of, own_types
from graph_core.behaviour.actions.validation import Node, as_tree, validated
from graph_core.behaviour.actions.writing import as_text
from graph_core.errors import KinetreeError, explain

SERIES = "series"  # the name of a node that is just its children, one after another
DEEPEST = 16
MOST_ELEMENTS = 20_000

_HANDED_DOWN = ("object", "reachDuration", "graspType", "site")


class Decomposer:
    def __init__(self, problems: Problems) -> None:
        self._problems, self._types = problems, own_types()
        self._made = 0

    def decomposed(self, node: Node, depth: int = 0) -> Node:
        if node.name not in self._types:
            return replace(node, children=[self.decomposed(each, depth) for each in node.children])
        try:
            parts = self._parts(node, depth) if node.whole and self._made <= MOST_ELEMENTS else []
        except Exception as error:
            self._problems.error(node.line, f"<{node.name}>: {explain(error)}")
            parts = []
        name = "Manipulate" if node.group == "Action" and parts and parts[0].group == "Component" else SERIES
        return replace(node, name=name, children=[self.decomposed(part, depth + 1) for part in parts])

    def _parts(self, node: Node, depth: int) -> list[Node]:
        if depth >= DEEPEST:
            raise KinetreeError(f"it is made of itself, or of types nested more than {DEEPEST} deep")
        declared, parts = current_schema().elements, []
        for given in self._types[node.name].decompose(dict(node.values), list(as_tree(node.written))):
            element = _element_of(given)
            for each in element.walk():
                each.line, self._made = node.line, self._made + 1
            if self._made > MOST_ELEMENTS:
                raise KinetreeError(f"the types of this script come to more than {MOST_ELEMENTS:,} elements")
            group = group_of(declared[element.name]) if element.name in declared else None
            if group not in (node.group, "Component") or declared[element.name].abstract:
                raise KinetreeError(
                    f"it gave <{element.name}>, which is no {'action or ' * (node.group == 'Action')}component"
                )
            if group == "Action":
                handed = {key: text for key, text in node.written.attributes.items() if key in _HANDED_DOWN}
                element.attributes = handed | element.attributes
            parts.append(validated(element, self._problems, f"in what <{node.name}> stands for: "))
        if len({part.group for part in parts}) != 1:
            raise KinetreeError("it has to give one or more actions, or else one or more components")
        return parts


def _element_of(given: object) -> xml.Element:
    if isinstance(given, ElementTree.Element):
        attributes = {key: as_text(value) for key, value in given.attrib.items() if value is not None}
        return xml.Element(str(given.tag), "", attributes, 0, [given.text or "", *map(_element_of, given)])
    if isinstance(given, str) and len(given) > 1:
        return xml.parse(given)
    raise KinetreeError(f"it has to yield elements, or return a list of them, but gave {given!r:.60}")
