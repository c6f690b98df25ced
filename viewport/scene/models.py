"""Imported meshes that have textures or alpha. A form has neither, so they are drawn from their files' own meshes."""

import numpy as np

from graph_core.assets import cached_asset
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset, Mesh
from graph_core.world.scene.setup import Prop
from graph_core.world.sight import things as t
from graph_core.world.sight.forms import Form, model_form
from graph_core.world.stage import Stage
from viewport.scene import extent
from viewport.scene.actors import Actor


def textured_models(stage: Stage) -> dict[int, Actor]:
    """By id. An object with a colour of its own is not among them."""
    looks: dict[Form, tuple[tuple[Mesh, ...], Floats] | None] = {}
    models = {}
    for name, prop in stage.setup.objects.items():
        if prop.entry.file and not prop.entry.color:
            if prop.form not in looks:
                looks[prop.form] = _look(stage, prop)
            if look := looks[prop.form]:
                row = stage.rows[(number := stage.catalogue.ids[name]) - 1]
                box = extent.placed(row[None], extent.UNIT_BOX)[0]
                models[number] = Actor(number, look[0], t.placement(row) @ look[1], box)
    return models


def _look(stage: Stage, prop: Prop) -> tuple[tuple[Mesh, ...], Floats] | None:
    entry = prop.entry
    try:
        asset = cached_asset(stage.setup.document.locate(entry.file or ""), None, entry.up and entry.up.value)  # type: ignore[arg-type]
        # The file may have changed or gone since the scene was set up.
        if model_form(asset) is not prop.form:
            return None
    except KinetreeError:
        return None
    if all(mesh.texture is None and mesh.alpha_mode == "opaque" for mesh in asset.meshes):
        return None
    return tuple(asset.meshes), _into_form(asset, prop.form)


def _into_form(asset: Asset, form: Form) -> Floats:
    """(K, 4, 4) skinning matrices that put the meshes, at rest, just where the form's vertices are."""
    if asset.skin is None:
        matrices = np.tile(np.eye(4), (max(mesh.joints.max(initial=0) for mesh in asset.meshes) + 1, 1, 1))
    else:
        matrices = asset.skeleton.matrices(asset.skeleton.rest)[asset.skin.joints] @ asset.skin.inverse_binds
    mesh = next(mesh for mesh in asset.meshes if len(mesh.vertices))
    first = mesh.weights[0] @ (matrices[mesh.joints[0], :3] @ [*mesh.vertices[0], 1])
    fitting = np.diag([*1 / np.array(form.size), 1])
    fitting[:3, 3] = form.levels[0].vertices[0] - first / form.size
    return fitting @ matrices
