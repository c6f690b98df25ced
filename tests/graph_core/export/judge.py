"""Other people's readers: Khronos's glTF validator and three.js."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
_VERTICES_A_MESH = 40  # as in judge.js


def judge(files, times):
    """For each file, the validator's errors and warnings, and each clip's joints and vertices at `times`."""
    if not shutil.which("node"):
        pytest.skip("there is no node")
    if not all(
        _is_installed(*entry) for entry in json.loads((HERE / "package.json").read_text())["dependencies"].items()
    ):
        install = [shutil.which("npm") or "npm", "install", "--no-package-lock", "--no-audit", "--no-fund"]
        subprocess.run(install, cwd=HERE, check=True)
    jobs = json.dumps([{"file": str(file), "times": list(times)} for file in files])
    done = subprocess.run(["node", HERE / "judge.js"], input=jobs, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _is_installed(name, version):
    manifest = HERE / "node_modules" / name / "package.json"
    return manifest.exists() and json.loads(manifest.read_text(encoding="utf-8"))["version"] == version


def drawn(mesh, matrices, curves):
    """(V, 3) world positions."""
    vertices = mesh.vertices + sum(morph.vertices * curves.get(morph.curve, morph.default) for morph in mesh.morphs)
    moves = np.einsum("vw,vwij->vij", mesh.weights, matrices[mesh.joints, :3])
    return np.einsum("vij,vj->vi", moves[..., :3], vertices) + moves[..., 3]


def drawn_by(asset, clip, time):
    """Each mesh of an asset at a moment of one of its clips."""
    matrices = asset.skeleton.matrices(clip.sample(time))[asset.skin.joints] @ asset.skin.inverse_binds
    return [drawn(mesh, matrices, clip.sample_curves(time)) for mesh in asset.meshes]


def as_judged(vertices):
    return vertices[:: -(-len(vertices) // _VERTICES_A_MESH)]
