import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from graph_core.motion import quaternions

ROTATIONS = Rotation.concatenate([Rotation.random(50, np.random.default_rng(1)), Rotation.identity()])


def test_conversions_agree_with_scipy():
    assert quaternions.matrices(ROTATIONS.as_quat()) == pytest.approx(ROTATIONS.as_matrix())
    assert quaternions.to_vectors(-ROTATIONS.as_quat()) == pytest.approx(ROTATIONS.as_rotvec())
    assert quaternions.from_vectors(ROTATIONS.as_rotvec()) == pytest.approx(ROTATIONS.as_quat(canonical=True))
