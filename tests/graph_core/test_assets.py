import pytest

from graph_core.assets import cached_asset, read_asset
from graph_core.errors import KinetreeError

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
