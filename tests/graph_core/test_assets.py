from concurrent.futures import ThreadPoolExecutor

import pytest

from graph_core.assets import cached_asset, motion_files_in, read_asset
from graph_core.errors import KinetreeError
from tests.graph_core.formats.gltf.documents import Document, everything, picture, textured

POINT = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 1\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None,), "must be a file name"),
        (("",), "must be a file name"),
        (("absent.bvh",), "absent.bvh: no such file"),
        (("a\0.bvh",), "can't be read"),
        (("walk.txt",), 'walk.txt: .*ends in ".bvh"'),
        (("builtin:manequin",), 'did you mean "builtin:mannequin"'),
        (("builtin:mannequin", 2), "leave out scale and up"),
        *((("a.bvh", scale), "a.bvh: scale is") for scale in (0, -1, float("nan"), float("inf"), "1", True, [1])),
        *((("a.bvh", None, up), 'a.bvh: up must be "y" or "z"') for up in ("x", 1, ["y"])),
    ],
)
@pytest.mark.parametrize("read", [read_asset, cached_asset])
def test_bad_arguments_are_explained(read, arguments, message):
    with pytest.raises(KinetreeError, match=message):
        read(*arguments)


def test_the_cache_follows_the_file_and_the_settings(tmp_path):
    path = tmp_path / "Point.BVH"
    path.write_text(POINT + "1")
    assert cached_asset(path) is cached_asset(str(path))
    assert cached_asset(path, 2).clips["Point"].positions(0)[0, 0] == 2
    path.write_text(POINT + "10")
    assert cached_asset(path).clips["Point"].positions(0)[0, 0] == 10
    path.unlink()
    with pytest.raises(KinetreeError, match="no such file"):
        cached_asset(path)


def test_the_mannequin_is_an_asset():
    assert read_asset("builtin:mannequin").meshes


def test_the_cache_follows_a_models_buffer_and_texture(tmp_path):
    document, path = textured({"uri": "skin.png"}), tmp_path / "model.gltf"
    path.write_bytes(document.gltf("model.bin"))
    (tmp_path / "model.bin").write_bytes(document.binary)
    assert cached_asset(path).warnings
    (tmp_path / "skin.png").write_bytes(picture())
    with ThreadPoolExecutor(4) as pool:
        (painted,) = set(pool.map(cached_asset, [path] * 8))
    assert painted.meshes[0].texture and painted is cached_asset(path)
    assert [file.name for file in painted.files] == ["model.gltf", "model.bin", "skin.png"]
    (tmp_path / "model.bin").write_bytes(bytes(len(document.binary) + 4))
    assert not cached_asset(path).meshes[0].vertices.any()


def test_progress_rises_from_nothing_to_all(tmp_path):
    (tmp_path / "model.glb").write_bytes(everything().glb())
    shares = []
    cached_asset(tmp_path / "model.glb", progress=shares.append)
    assert (shares[0], shares[-1]) == (0, 1) and shares == sorted(shares) and len(set(shares)) > 3


def test_a_folder_lists_its_character_first_and_nothing_that_is_not_motion(tmp_path):
    (tmp_path / "more").mkdir()
    prop = Document({})
    prop.mesh(0, [[0, 0, 0]] * 3000)
    contents = {"Y Bot.glb": everything().glb(), "big prop.glb": prop.glb(), "Cut.glb": bytes(99_999)}
    for name in ("a.bvh", "more/A.BVH", "._a.bvh", "notes.txt", *contents):
        (tmp_path / name).write_bytes(contents.get(name, b""))
    listed = [file.relative_to(tmp_path).as_posix() for file in motion_files_in(tmp_path)]
    assert listed == ["Y Bot.glb", "a.bvh", "big prop.glb", "Cut.glb", "more/A.BVH"]
    with pytest.raises(KinetreeError, match="absent: can't be listed"):
        motion_files_in(tmp_path / "absent")
