"""An action and a component of one's own. Try them with:

kinetree --nodes kinetree_pouring.py perform kitchen.json tea.xml
"""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import graph_core as kt

SCHEMA = """
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:element name="Tip" substitutionGroup="Component">
    <xs:complexType><xs:complexContent>
      <xs:extension base="MovementType">
        <xs:attribute name="angle" type="Number" default="50"/>
      </xs:extension>
    </xs:complexContent></xs:complexType>
  </xs:element>
  <xs:element name="Pour" substitutionGroup="Action">
    <xs:complexType><xs:complexContent>
      <xs:extension base="ActionType">
        <xs:attribute name="into" type="Name" use="required"/>
        <xs:attribute name="backTo" type="Name" use="required"/>
        <xs:attribute name="duration" type="MovementTime" default="2"/>
      </xs:extension>
    </xs:complexContent></xs:complexType>
  </xs:element>
</xs:schema>
"""


@kt.action_type("Tip", SCHEMA)
def tip(attributes: dict[str, Any], children: list[Element]) -> Iterator[str]:
    """Tilt what is held to its left, wait, and right it again."""
    angle, third = attributes["angle"], attributes["duration"] / 3
    yield f'<Turn axis="0 0 -1" angle="{angle}" duration="{third}"/>'
    yield f'<Pause duration="{third}"/>'
    yield f'<Turn axis="0 0 -1" angle="{-angle}" duration="{third}"/>'


@kt.action_type("Pour", SCHEMA)
def pour(attributes: dict[str, Any], children: list[Element]) -> Iterator[Element]:
    """An action that gives components is a Manipulate of its object."""
    yield Element("Place", position="-0.13 0.1 0", relativeTo=attributes["into"])
    yield Element("Tip", duration=str(attributes["duration"]))
    yield Element("Place", position="0 0.005 0", relativeTo=attributes["backTo"])
