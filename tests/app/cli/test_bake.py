import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.terrains import PREVIEW_GROUNDS
from tests.app.cli.commands import kinetree, slide_graph


def bake(capsys, file, output, *more, seconds=1, fps=10):
    return kinetree(capsys, "bake", file, "-o", output, "--seconds", seconds, "--fps", fps, *more)


def test_npz_holds_each_frame_with_root_motion(capsys, tmp_path):
    assert bake(capsys, slide_graph(tmp_path), tmp_path / "out.NPZ", "--set", "pace=3", seconds=1.26)[0] == 0
    with np.load(tmp_path / "out.NPZ") as baked:
        assert baked["joints"].tolist() == ["base", "[bold]top"]
        assert baked["times"] == pytest.approx(np.arange(14) / 10)
        assert baked["positions"][:, 1] == pytest.approx(np.array([[0, 1.5, 0.3 * k] for k in range(14)]), abs=1e-5)
        assert np.abs(baked["rotations"]) == pytest.approx(np.tile([0, 0, 0, 1], (14, 2, 1)), abs=1e-6)


def test_bvh_reads_back_as_the_character_moved_and_frame_0_shows_the_settings(capsys, tmp_path):
    assert bake(capsys, "builtin:humanoid", tmp_path / "out.bvh", "--set", "speed=4")[0] == 0
    character = kt.Character(kt.load("builtin:humanoid"))
    character.set("speed", 4)
    character.step(0)
    asset = kt.read_asset(tmp_path / "out.bvh")
    order = [asset.joints.index(name) for name in character.joints]
    for frame in range(11):
        assert asset.clips["out"].positions(frame / 10)[order] == pytest.approx(character.positions, abs=1e-4)
        character.step(0.1)


@pytest.mark.parametrize(
    ("output", "seconds", "fps", "cause"),
    [
        ("out.txt", 1, 10, "should end in"),
        ("out.bvh", -1, 10, "--seconds"),
        ("out.bvh", "nan", 10, "--seconds"),
        ("out.bvh", 1, 0, "--fps"),
        ("out.bvh", 1, "inf", "--fps"),
        ("out.bvh", 80000, 60, "over the limit"),
    ],
)
def test_wrong_usage_writes_nothing(capsys, tmp_path, output, seconds, fps, cause):
    status, _, err = bake(capsys, "builtin:humanoid", tmp_path / output, seconds=seconds, fps=fps)
    assert status == 2 and cause in err
    assert not list(tmp_path.iterdir())


def test_a_failed_bake_leaves_the_old_file(capsys, tmp_path):
    graph = slide_graph(tmp_path)
    (tmp_path / "out.bvh").write_text("old")
    status, _, err = bake(capsys, graph, tmp_path / "out.bvh", "--set", "pase=2")
    assert status == 1 and 'did you mean "pace"' in err
    assert (tmp_path / "out.bvh").read_text() == "old"
    status, _, err = bake(capsys, graph, tmp_path / "absent/out.bvh")
    assert status == 1 and "can't be written" in err


@pytest.mark.parametrize("ground", PREVIEW_GROUNDS)
def test_ground_is_one_of_the_editors_and_the_character_keeps_to_it(capsys, tmp_path, ground):
    output = tmp_path / "out.npz"
    assert bake(capsys, slide_graph(tmp_path), output, "--set", "pace=3", "--ground", ground.upper())[0] == 0
    with np.load(output) as baked:
        top = baked["positions"][-1, 1]
    assert top[1] > 1.55 and top[1] == pytest.approx(1.5 + PREVIEW_GROUNDS[ground]()(np.array([[0, 3]]))[0], abs=1e-4)
