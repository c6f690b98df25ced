from tests.app.cli.commands import SLIDE, kinetree, slide_graph
from tests.graph_core.formats.gltf.documents import textured


def test_sound_files_pass_with_nothing_on_standard_error(capsys, tmp_path):
    status, out, err = kinetree(capsys, "check", slide_graph(tmp_path), tmp_path / "slide.bvh", "builtin:humanoid")
    assert (status, out.count(": ok\n"), err) == (0, 3, "")


def test_every_problem_of_every_file_is_listed(capsys, tmp_path):
    faulty = slide_graph(tmp_path, "faulty.json", one={"type": "blnd"}, two={"type": "clip", "asset": "slid"})
    (tmp_path / "cut.bvh").write_text(SLIDE[:-3])
    (tmp_path / "broken.json").write_text("{\n[")
    files = [tmp_path / "cut.bvh", faulty, tmp_path / "broken.json", tmp_path / "absent.json", slide_graph(tmp_path)]
    status, out, err = kinetree(capsys, "check", *files)
    assert (status, out) == (1, f"{files[-1]}: ok\n")
    for place in ["cut.bvh: line 16", 'faulty.json: node "one"', 'faulty.json: node "two"', "broken.json", "absent"]:
        assert place in err


def test_no_file_is_wrong_usage(capsys):
    assert kinetree(capsys, "check")[0] == 2


def test_a_missing_texture_is_told_but_does_not_fail(capsys, tmp_path):
    (tmp_path / "sign.glb").write_bytes(textured({"uri": "\x1b[2J.png"}).glb())
    status, out, err = kinetree(capsys, "check", tmp_path / "sign.glb")
    assert status == 0 and out.endswith(": ok, with warnings\n")
    assert "[2J.png: no such file" in err and "\x1b" not in err
