import pytest

import graph_core as kt
from tests.app.cli.commands import SLIDE, kinetree


def test_a_graph_is_written_beside_an_account_and_never_over_another_unasked(capsys, data, tmp_path):
    takes, output = [data / "bvh" / "accad" / f"{name}.bvh" for name in ("walk", "run", "crouch")], tmp_path / "g.json"
    status, out, _ = kinetree(capsys, "new", *takes, "-o", output)
    assert status == 0 and "run.bvh: cut from 0.57 to 1.20 s, 4.95 m/s; plays as run" in out
    assert "crouch.bvh: left out: it rises or sinks" in out and "speed: 0 to 4.95 m/s" in out
    assert list(kt.load(output).to_dict()["variables"]) == ["speed", "turn", "strafe"]

    first = output.read_bytes()
    output.write_text("mine")
    status, _, err = kinetree(capsys, "new", *takes, "-o", output)
    assert (status, output.read_text()) == (1, "mine") and "--force" in err
    assert kinetree(capsys, "new", *takes, "-o", output, "--force")[0] == 0 and output.read_bytes() == first


def test_takes_with_no_gait_each_get_a_message_and_nothing_is_written(capsys, data, tmp_path):
    (tmp_path / "slide.bvh").write_text(SLIDE)
    takes = [tmp_path / "slide.bvh", *(data / "bvh" / "accad" / f"{name}.bvh" for name in ("idle", "pick_up_box"))]
    status, out, err = kinetree(capsys, "new", *takes, "-o", tmp_path / "g.json")
    assert (status, out) == (1, "") and not (tmp_path / "g.json").exists()
    assert all(f"{take}: left out: " in err for take in takes) and "no legs" in err


def test_every_take_that_cannot_be_read_is_named(capsys, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.bvh").write_text(SLIDE[:40])
    takes = [tmp_path / name for name in ("empty", "cut.bvh", "missing.fbx")]
    status, _, err = kinetree(capsys, "new", *takes, "-o", tmp_path / "g.json")
    assert status == 1 and all(str(take) in err for take in takes)


@pytest.mark.parametrize(("output", "cause"), [("slide.bvh", "name of a motion file"), (".", "is a folder")])
def test_force_replaces_no_take_or_folder(capsys, tmp_path, output, cause):
    (tmp_path / "slide.bvh").write_text(SLIDE)
    status, _, err = kinetree(capsys, "new", tmp_path / "slide.bvh", "-o", tmp_path / output, "--force")
    assert status == 1 and cause in err and (tmp_path / "slide.bvh").read_text() == SLIDE


def test_a_character_with_no_legs_is_refused(capsys, tmp_path):
    (tmp_path / "slide.bvh").write_text(SLIDE)
    arguments = "builtin:mannequin", "-o", tmp_path / "g.json", "--character", tmp_path / "slide.bvh"
    status, _, err = kinetree(capsys, "new", *arguments)
    assert status == 1 and "slide.bvh: it can't be the character" in err
