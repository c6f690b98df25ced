"""Holding XML to the schema. What comes out is a tree with typed attributes, and without what was faulty."""

import functools
import re
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from graph_core.behaviour.actions.problems import Problems
from graph_core.behaviour.actions.schema import current_schema, group_of
from graph_core.behaviour.xml import Element
from graph_core.errors import listing, unknown

_HINTS = {
    f"{{http://www.w3.org/2001/XMLSchema-instance}}{name}" for name in ("schemaLocation", "noNamespaceSchemaLocation")
}


@dataclass(eq=False)
class Node:
    name: str
    group: str  # "Container", "Action" or "Component", or else its name
    values: dict[str, Any]  # its sound attributes, with defaults
    children: list["Node"]
    written: Element
    whole: bool  # whether it has all the attributes that it needs

    @property
    def line(self) -> int:
        return self.written.line

    @property
    def id(self) -> str | None:
        return self.values.get("id")

    def below(self, name: str) -> list["Node"]:
        return [child for child in self.children if child.name == name]


def validated(root: Element, problems: Problems, where: str = "") -> Node:
    """`root` must be an element that the schema declares. Each cause starts with `where`."""
    validator = _Validator(problems, where)
    node, plain = validator.read(root, validator.schema.elements[root.name])
    # What has been told is left out of `plain`, so that these are the faults that only the schema's models can show.
    for error in validator.schema.iter_errors(plain, use_location_hints=False):
        if (element := validator.sources.get(error.elem, root)) not in validator.faulty:
            validator.tell_of(error, element)
    return node


def as_tree(element: Element) -> ElementTree.Element:
    plain = ElementTree.Element(element.name, element.attributes)
    plain.text = element.text
    plain.extend(map(as_tree, element.children))
    return plain


class _Validator:
    def __init__(self, problems: Problems, where: str) -> None:
        self.problems, self.where, self.schema = problems, where, current_schema()
        self.sources: dict[Any, Element] = {}
        self.faulty: set[Element] = set()

    def read(self, element: Element, declaration: Any) -> tuple[Node, ElementTree.Element]:
        attributes = {key: text for key, text in element.attributes.items() if key not in _HINTS}
        values, whole = self._values(element, attributes, declaration)
        plain = ElementTree.Element(element.name, {key: text for key, text in attributes.items() if key in values})
        self.sources[plain], children, allowed = element, [], _children_of(declaration)
        if declaration.type.has_simple_content() or declaration.type.has_mixed_content():
            plain.text = element.text
        elif text := element.text.strip():
            self._tell(element, f'<{element.name}> holds no text, but has "{text[:40]}"')
        for child in element.children:
            if child.name in allowed and not child.namespace:
                node, inner = self.read(child, allowed[child.name])
                children.append(node)
                plain.append(inner)
            else:
                self.faulty.add(element)
                self._misplaced(child, element, allowed)
        return Node(element.name, group_of(declaration), values, children, element, whole), plain

    def tell_of(self, error: Any, element: Element) -> None:
        index, children = getattr(error, "index", None), element.children
        if index is None:
            self._tell(element, f"<{element.name}>: {error.reason}")
        elif index < len(children) and (
            twins := [each for each in children[:index] if each.name == children[index].name]
        ):
            self._tell(children[index], f"<{element.name}> already has <{twins[0].name}>, at line {twins[0].line}")
        elif index < len(children):
            self._tell(children[index], f"<{children[index].name}> is out of order in <{element.name}>")
        else:
            wanted = [name for each in error.expected or () if each.min_occurs for name in _stand_ins(each)]
            self._tell(element, f"<{element.name}> needs {'one of ' * (len(wanted) > 1)}{listing(wanted)} in it")
        self.faulty.add(element)

    def _values(self, element: Element, attributes: dict[str, str], declaration: Any) -> tuple[dict[str, Any], bool]:
        declared = {key: each for key, each in declaration.attributes.items() if key}
        values, whole = {}, True
        for key in [key for key in attributes if key not in declared]:
            self.faulty.add(element)
            self.problems.unknown(element.line, "attribute", key, declared, f"{self.where}<{element.name}>: ")
        for key, attribute in declared.items():
            text = attributes.get(key, attribute.value_constraint)
            if text is not None and (value := _decoded(attribute.type, text)) is not None:
                values[key] = value
                continue
            if text is not None:
                self._tell(element, f"<{element.name}>: {key}: {_why_not(attribute.type, text)}")
            elif attribute.use == "required":
                self._tell(element, f'<{element.name}> needs the attribute "{key}"')
            whole = whole and text is None and attribute.use != "required"
        return values, whole

    def _misplaced(self, child: Element, parent: Element, allowed: dict[str, Any]) -> None:
        known = self.schema.elements.get(child.name)
        if child.namespace:
            self._tell(child, f'<{child.name}> is in the namespace "{child.namespace[:80]}"; scripts use none')
        elif not allowed:
            self._tell(child, f'<{parent.name}> holds no elements, but has <{child.name}>; end it with "/>"')
        elif known is not None and not known.abstract:
            self._tell(child, f"<{child.name}> can't stand in <{parent.name}>, which holds {listing(allowed)}")
        else:
            self.problems.unknown(child.line, "element", child.name, allowed, f"{self.where}in <{parent.name}>: ")

    def _tell(self, element: Element, cause: str) -> None:
        self.faulty.add(element)
        self.problems.error(element.line, self.where + cause)


@functools.lru_cache(maxsize=256)
def _children_of(declaration: Any) -> dict[str, Any]:
    particles = declaration.type.content.iter_elements() if declaration.type.model_group is not None else ()
    return {name: each for particle in particles for name, each in _stand_ins(particle).items()}


def _stand_ins(particle: Any) -> dict[str, Any]:
    members = [particle.ref or particle, *particle.iter_substitutes()] if particle.name else []
    return {each.name: each for each in sorted(members, key=lambda each: each.name) if not each.abstract}


@functools.lru_cache(maxsize=4096)
def _decoded(kind: Any, text: str) -> Any:
    value, errors = kind.decode(text, validation="lax")
    return None if errors else tuple(value) if isinstance(value, list) else value


def _why_not(kind: Any, text: str) -> str:
    if kind.enumeration:
        return unknown("choice", text, map(str, kind.enumeration))
    if not kind.annotation or kind.target_namespace:
        return f'"{text[:60]}" won\'t do: {kind.decode(text, validation="lax")[1][0].reason}'
    hint = "; write decimals with a point, and no commas" if re.search(r"\d,", text) else ""
    hint += '; write a minus as "-"' if re.search("[\u2212\u2013]", text) else ""
    hint += "; it has a special space" if any(each.isspace() and not each.isascii() for each in text) else ""
    return f'expected {kind.annotation}, found "{text[:60]}"{hint}'
