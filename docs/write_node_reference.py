"""Write docs/nodes.md from the nodes' own declarations: `python docs/write_node_reference.py`."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from graph_core.document.fields import Field, Kind, fields_of
from graph_core.document.library import node_types

PAGE = Path(__file__).with_name("nodes.md")
INTRODUCTION = """# Nodes

`docs/write_node_reference.py` writes this page from the nodes' declarations. [Blending](blending.md),
[States](states.md) and [Values](values.md) say how they behave together, and [Graph files](graph-files.md) how they
are written. A *pose* is a wire. A *float*, *bool* or *value* input is a literal, a variable, an expression or a wire.
"""


def rows(fields: tuple[Field, ...], prefix: str = "") -> Iterator[str]:
    for field in fields:
        takes = ", ".join(f"`{choice}`" for choice in field.choices) or str(field.signal or field.kind.value)
        takes = {Kind.CHOICES: f"any of {takes}", Kind.NUMBERS: f"{field.size} numbers"}.get(field.kind, takes)
        span = f"{field.low:g} to {field.high:g}" if field.low is not None and field.high is not None else ""
        default = (
            "needed" if field.required else "" if field.default in (None, []) else f"`{json.dumps(field.default)}`"
        )
        takes = ", ".join(filter(None, [takes, span, field.unit]))
        yield f"| `{prefix}{field.name}` | {takes} | {default} | {field.help} |"
        yield from rows(field.items, f"{prefix}{field.name}[].")


def page() -> str:
    parts = [INTRODUCTION]
    built_in = [node_type for name, node_type in node_types().items() if "." not in name]
    for family, types in itertools.groupby(built_in, lambda node_type: node_type.family):
        parts.append(f"## {family}\n")
        for node_type in types:
            table = ["| field | takes | default | meaning |", "|---|---|---|---|", *rows(fields_of(node_type))]
            parts += [f"### `{node_type.type_name()}`\n", node_type.help() + "\n", "\n".join(table) + "\n"]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
