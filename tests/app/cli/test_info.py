from tests.app.cli.commands import SLIDE, kinetree


def test_a_real_run_is_described(capsys, data):
    status, out, _ = kinetree(capsys, "info", data / "bvh/accad/run.bvh")
    assert status == 0
    for fact in [
        "centimetres, scale 0.01 (guessed",
        "up axis: y (guessed",
        "22 joints:\n  Hips\n    ToSpine\n",
        "run: 1.500 s, 46 frames at 30 fps",
        "left foot: LeftFoot, LeftToeBase",
        "cycle: start 0.567, end 1.200; speed 4.95 m/s forward",
    ]:
        assert fact in out


def test_given_settings_are_used_and_names_stay_text(capsys, tmp_path):
    (tmp_path / "slide.bvh").write_text(SLIDE.replace("base", "\x1b[2Jbase"))
    status, out, _ = kinetree(capsys, "info", tmp_path / "slide.bvh", "--scale", "2", "--up", "y")
    assert status == 0
    assert "guessed" not in out and "speed 2.00 m/s forward" in out
    assert "[bold]top" in out and "\x1b" not in out


def test_every_clip_of_the_mannequin_is_listed(capsys):
    status, out, _ = kinetree(capsys, "info", "builtin:mannequin")
    assert status == 0 and all(f"\n  {name}: " in out for name in ("idle", "walk", "run"))


def test_a_bad_file_is_told_on_standard_error(capsys, tmp_path):
    status, out, err = kinetree(capsys, "info", tmp_path / "absent.bvh")
    assert (status, out) == (1, "") and "absent.bvh: no such file" in err


def test_an_implausible_size_is_pointed_out(capsys, data):
    status, out, err = kinetree(capsys, "info", data / "gltf/Fox.glb")
    assert status == 0 and "79 m high" in out and "textures: 1" in out
    assert "give it a scale, such as 0.01" in err
    assert "left hind foot: b_LeftFoot01_017" in out and "left fore foot: b_LeftHand_011" in out


def test_a_start_is_told_with_its_cut_its_cycle_and_its_feet(capsys, data):
    _, out, _ = kinetree(capsys, "info", data / "bvh/accad/stand_to_run.bvh")
    for fact in ["kind: start", "sets off: start 0.9", "rates: forward 3.8", "footfalls: ", "left foot down: 0.00 to"]:
        assert fact in out
