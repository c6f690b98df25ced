import copy
import socket
import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import graph_core as kt
from tests.graph_core.formats.gltf.documents import Document, everything
from tests.graph_core.formats.model.posing import drawn

SOUND = everything()
FUZZ = settings(
    max_examples=300, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)


def changed(*changes):
    """SOUND with each of `changes`, a path such as "nodes/0/children" and a value."""
    document = copy.deepcopy(SOUND)
    for path, value in changes:
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
        owner = document
        for step in steps:
            owner = owner[step]
        owner[last] = value
    return document


def paths(item, prefix=""):
    for key, inner in item.items() if isinstance(item, dict) else enumerate(item) if isinstance(item, list) else ():
        yield f"{prefix}{key}"
        yield from paths(inner, f"{prefix}{key}/")


def is_refused_or_finite(file, contents):
    file.write_bytes(contents)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            asset = kt.read_asset(file)
            poses = [asset.clips[name].positions(0.07) for name in asset.clips]
        except kt.KinetreeError as error:
            return str(error).startswith(f"{file}: ")
        corners = [each for name in (None, *asset.clips) for each in drawn(asset, name, 0.07)]
        return all(np.isfinite(array).all() for array in (*poses, *corners, *(mesh.normals for mesh in asset.meshes)))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("asset/version", "1.0", "this is glTF 1.0"),
        ("asset/minVersion", "2.1", "needs a reader of glTF 2.1"),
        ("extensionsRequired", ["KHR_draco_mesh_compression"], 'requires the extension "KHR_draco_mesh_compression"'),
        ("nodes/2/children", [0], "is its own ancestor: the nodes form a cycle"),
        ("nodes/2/children", [1], "node 1 is a child of both node 0 and node 2.*cycle"),
        ("nodes/3/children", [3], "node 3 .* is its own ancestor"),
        ("nodes/2/children", [9], "node 2 refers to node 9, but there are only 4"),
        ("nodes/2/scale", [1, 1], r"length 3.*nodes\[2\].scale"),
        ("nodes/3/skin", 1, "refers to skin 1"),
        ("skins/0/joints", [1], "weighted to joint 1 of a skin that has 1"),
        ("skins/0/joints", [0, 1, 2], "3 joints, but only 2 inverse bind matrices"),
        ("accessors/0/count", 4, "accessor 0: its 4 elements end at byte 48, past the end of buffer view 1"),
        ("accessors/0/count", 10**15, "past the end of buffer view"),
        ("accessors/0/count", 2, "NORMAL has 2 elements for 3 vertices"),
        ("accessors/0/byteOffset", -4, r"accessors\[0\].byteOffset"),
        ("accessors/0/type", "VEC2", "accessor 0 is VEC2, and must be VEC3"),
        ("accessors/4/count", 10**12, "accessor 4: the file unfolds to over"),
        ("accessors/4/count", 2, "sparse index 2 is past its 2 elements"),
        ("accessors/4/sparse/count", 10**9, "accessor 4: its 1,000,000,000 elements"),
        ("accessors/5/count", 2, "2 corners don't make whole triangles"),
        ("accessors/6/count", 2, "index 2 is past its 2 vertices"),
        ("bufferViews/1/byteLength", 10**9, "buffer view 1 ends at byte .* past the .* bytes of buffer 0"),
        ("bufferViews/1/byteStride", 4, "more than buffer view 1's stride"),
        ("buffers", [{"byteLength": 10**9}], "buffer 0 is cut off"),
        ("buffers", [{"byteLength": 4, "uri": "gone.bin"}], "buffer 0: .*gone.bin: no such file"),
        ("buffers", [{"byteLength": 4, "uri": "."}], "folder or a device"),
        ("buffers", [{"byteLength": 4, "uri": "data:;base64,A"}], "not valid base64"),
        ("animations/0/samplers/0/interpolation", "CUBICSPLINE", "has 2 values, and its 2 key times need 6"),
        ("animations/0/channels/0/target/node", 7, 'animation "act" refers to node 7'),
    ],
)
def test_a_fault_is_named(tmp_path, path, value, message):
    with pytest.raises(kt.KinetreeError, match=f"model.glb: .*{message}"):
        changed((path, value)).read(tmp_path)


@pytest.mark.parametrize(
    ("times", "value", "message"),
    [
        ([1, 0], 0, "go backwards"),
        ([0, np.nan], 0, "not finite"),
        ([0, 1], np.inf, "accessor 0 holds a number that is not"),
        ([0, 1e9], 0, "24 hours"),
    ],
)
def test_bad_keys_are_found_on_opening(tmp_path, times, value, message):
    with pytest.raises(kt.KinetreeError, match=message):
        Document({}).animate("a", (0, "translation", times, [[value] * 3] * 2)).read(tmp_path)


def test_no_absolute_uri_is_opened(tmp_path):
    (tmp_path / "a.bin").write_bytes(SOUND.binary)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address, file = f"127.0.0.1:{server.getsockname()[1]}/a.bin", (tmp_path / "a.bin").as_posix()
        for uri in (f"http://{address}", f"//{address}", f"%5C%5C{address}", f"file://{file}", file):
            (tmp_path / "a.gltf").write_bytes(SOUND.gltf(uri))
            with pytest.raises(kt.KinetreeError, match="only data: URIs and files relative to this one"):
                kt.read_asset(tmp_path / "a.gltf")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_small_file_cannot_unfold_into_a_huge_one(tmp_path):
    document = Document(*({"mesh": 0} for _ in range(2000)))
    document.mesh(0, np.zeros((30_000, 3)))
    with pytest.raises(kt.KinetreeError, match="unfolds to over"):
        document.read(tmp_path)


def test_deep_nesting_and_empty_files_are_refused(tmp_path):
    deep = b'{"extras":' + b"[" * 100_000 + b"]" * 100_000 + b"}"
    for contents, message in [(deep, "nested"), (b"", "not glTF"), (Document().glb(), "no skeleton, no animation")]:
        (tmp_path / "a.gltf").write_bytes(contents)
        with pytest.raises(kt.KinetreeError, match=message):
            kt.read_asset(tmp_path / "a.gltf")


@pytest.mark.parametrize("whole", [SOUND.glb(), SOUND.gltf()], ids=["glb", "gltf"])
def test_a_file_cut_anywhere_says_so(tmp_path, whole):
    for length in range(1, len(whole), 13):
        (tmp_path / "a.glb").write_bytes(whole[:length])
        with pytest.raises(kt.KinetreeError, match="cut off"):
            kt.read_asset(tmp_path / "a.glb")


ODD = [
    None,
    True,
    "",
    "x\0",
    -1,
    1e-30,
    1e-300,
    1e11,
    2**31,
    2**64,
    [],
    {},
    [0],
    [0, 0, 0],
    [0, 0, 0, 0],
    5121,
    "SCALAR",
]


@FUZZ
@given(st.lists(st.tuples(st.sampled_from([*paths(SOUND)]), st.integers(0, 14) | st.sampled_from(ODD)), max_size=3))
def test_any_change_to_the_document_is_refused_or_finite(tmp_path, changes):
    deepest_first = sorted(changes, key=lambda change: -change[0].count("/"))
    assert is_refused_or_finite(tmp_path / "a.glb", changed(*deepest_first).glb())


@FUZZ
@given(st.lists(st.tuples(st.integers(0, len(SOUND.binary) // 4 - 1), st.floats(width=32)), max_size=6))
def test_any_numbers_in_the_buffer_are_refused_or_finite(tmp_path, changes):
    document, numbers = copy.copy(SOUND), np.frombuffer(SOUND.binary, np.float32).copy()
    for at, number in changes:
        numbers[at] = number
    document.binary = numbers.tobytes()
    assert is_refused_or_finite(tmp_path / "a.glb", document.glb())


@FUZZ
@given(st.integers(0, 24) | st.integers(0, len(SOUND.glb())), st.binary(min_size=1, max_size=4))
def test_any_damaged_bytes_are_refused_or_finite(tmp_path, at, noise):
    whole = SOUND.glb()
    assert is_refused_or_finite(tmp_path / "a.glb", whole[:at] + noise + whole[at + len(noise) :])
