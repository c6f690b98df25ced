"""The groups of morph targets that a VRM file names: its blend shape groups in 0.x, and its expressions in 1.0."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec

from graph_core.formats.gltf import schema
from graph_core.formats.model.contents import Bind, Target

_PERCENT = 100


class _Object(msgspec.Struct, rename="camel"):
    pass


class _Bind(_Object):
    index: int = -1
    weight: schema.Number = 0.0
    mesh: int = -1  # in 0.x
    node: int = -1  # in 1.0


class _Group(_Object):
    name: str | None = None
    preset_name: str | None = None
    binds: list[_Bind] = []


class _Master(_Object):
    blend_shape_groups: list[_Group] = []


class _Old(_Object):
    blend_shape_master: _Master = msgspec.field(default_factory=_Master)


class _Expression(_Object):
    morph_target_binds: list[_Bind] = []


class _Expressions(_Object):
    preset: dict[str, _Expression] = {}
    custom: dict[str, _Expression] = {}


class _New(_Object):
    expressions: _Expressions = msgspec.field(default_factory=_Expressions)


class _Extensions(_Object):
    old: _Old = msgspec.field(default_factory=_Old, name="VRM")
    new: _New = msgspec.field(default_factory=_New, name="VRMC_vrm")


def read_expressions(
    document: schema.Document, targets: Mapping[int, Sequence[Target]], warnings: list[str]
) -> dict[str, list[Bind]]:
    """Those that move a morph target. A fault in them spoils nothing else."""
    try:
        extensions = msgspec.json.decode(document.extensions or b"{}", type=_Extensions, strict=False)
    except msgspec.ValidationError as error:
        warnings.append(f"its VRM expressions are left out: {error}")
        return {}
    found: dict[str, list[Bind]] = {}
    for name, binds in _groups(document, extensions):
        sound = [bind for bind in binds if 0 <= bind.target < len(targets.get(bind.node, ()))]
        if len(sound) < len(binds):
            warnings.append(f'its VRM expression "{name[:80]}" refers to a morph target that the file lacks')
        if sound:
            found.setdefault(name, sound)
    return found


def _groups(document: schema.Document, extensions: _Extensions) -> Iterator[tuple[str, list[Bind]]]:
    expressions = extensions.new.expressions
    for name, expression in (*expressions.preset.items(), *expressions.custom.items()):
        yield name, [Bind(bind.node, bind.index, bind.weight) for bind in expression.morph_target_binds]
    holders = {node.mesh: number for number, node in reversed(list(enumerate(document.nodes)))}
    for group in extensions.old.blend_shape_master.blend_shape_groups:
        preset = group.preset_name or "unknown"
        name = (group.name or "") if preset.lower() == "unknown" else preset
        yield name, [Bind(holders.get(bind.mesh, -1), bind.index, bind.weight / _PERCENT) for bind in group.binds]
