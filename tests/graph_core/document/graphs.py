"""Small graphs of the mannequin's clips, and the motion that they give."""

from pathlib import Path

import numpy as np

import graph_core as kt
from graph_core.document.document import Document
from graph_core.document.history import History


def clip(name, **fields):
    return {"type": "clip", "asset": "body", "clip": name, **fields}


def document_of(nodes, folder=Path("/"), **sections):
    """Its last node is its output."""
    head = {"format": "kinetree.graph", "version": 1, "assets": {"body": {"file": "builtin:mannequin"}}}
    return Document(head | {"character": "body", "nodes": nodes, "output": {"node": [*nodes][-1]}} | sections, folder)


def graph_of(document):
    graph = kt.Graph()
    graph._history = History(document)
    return graph


def motion_of(document, script=None, steps=12):
    """(steps, J, 3). `script` is {step: {variable: value}}."""
    character, poses = kt.Character(graph_of(document)), []
    for step in range(steps):
        for name, value in (script or {}).get(step, {}).items():
            character.set(name, value)
        character.step(0.1)
        poses.append(character.positions)
    return np.array(poses)


def assert_same_motion(document, other, script=None):
    np.testing.assert_allclose(motion_of(document, script), motion_of(other, script), atol=1e-5)
