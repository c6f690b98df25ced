import numpy as np
from PIL import Image

import graph_core as kt
from app.roaming import Roaming
from tests.app.cli.commands import kinetree
from tests.app.cli.test_render import render


def test_ninjas_do_many_things_but_neither_die_nor_leave_nor_take_off():
    roaming = Roaming(kt.load("builtin:ninja"), 40, held={"damage": 0.25})
    roaming.step(30)
    crowd = roaming.crowd
    assert len(states := set(crowd.state().name)) >= 5
    assert "dead" not in states
    assert np.linalg.norm(crowd.position, axis=1).max() < 20  # a runner goes 150 m
    assert np.abs(crowd.position[:, 1]).max() < 0.01
    assert crowd.get("damage").tolist() == [0.25] * 40


def test_a_seed_gives_the_same_crowd():
    first, again, other = (Roaming(kt.load("builtin:ninja"), 5, seed).crowd.positions for seed in (-1, -1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_render_shows_them_in_their_colours(tmp_path, capsys):
    done = render(tmp_path / "crowd.png", "--crowd", "30", file="builtin:ninja")
    assert done.returncode == 0, done.stderr
    hue, saturation, _ = np.asarray(Image.open(tmp_path / "crowd.png").convert("HSV")).reshape(-1, 3).T
    assert (np.bincount(hue[saturation > 110] // 32) > 20).sum() >= 4
    status, _, errors = kinetree(capsys, "render", "builtin:maze", "--crowd", 3, "-o", tmp_path / "maze.png")
    assert (status, "it is for graphs" in errors) == (2, True)
