"""Places on the editor's canvas for a graph of the shape that `wiring` makes."""

from typing import Any

_COLUMN, _ROW = 220, 122
_LONGEST_COLUMN = 6


def lay_out(nodes: dict[str, Any], output: str) -> dict[str, list[int]]:
    """The space's clips in a block at the left; then the space; the idle, starts and stops; and the way out."""
    examples = [point["pose"]["node"] for point in nodes["gait"]["points"]]
    columns = 1 if len(examples) <= _LONGEST_COLUMN else 2
    # Every other card stands back and half a row down, so that its wire passes between those in front.
    places = {
        name: [(columns - 1 - index % columns) * _COLUMN, index * _ROW // columns]
        for index, name in enumerate(examples)
    }
    middle = (len(examples) - 1) * _ROW // (2 * columns)
    x, top = columns * _COLUMN + _COLUMN // 2, middle - 9 * len(examples)
    eased = [name for name in nodes if nodes[name]["type"] == "spring"]
    places |= {name: [(columns - 1) * _COLUMN, (index - len(eased)) * _ROW] for index, name in enumerate(eased)}
    places["gait"] = [x, top]

    if "tempo" in nodes:
        places["tempo"] = [x + _COLUMN, top - _ROW // 2]
    rest = [name for name in nodes if name not in places and name not in ("body", output)]
    poses = [name for name in rest if name.startswith("at_")]
    places |= {name: [x, top + 18 * len(examples) + (1 + index) * _ROW + 40] for index, name in enumerate(poses)}
    above = [name for name in rest if nodes[name]["type"] == "expression"]
    places |= {name: [x, top - (len(above) - index) * _ROW] for index, name in enumerate(above)}
    below = [name for name in rest if name not in places]
    places |= {name: [x + _COLUMN, top + (1 + index) * _ROW] for index, name in enumerate(below)}
    for column, name in enumerate(dict.fromkeys(["body", output, "/output"]), start=2):
        places[name] = [x + column * _COLUMN, top]
    return places
