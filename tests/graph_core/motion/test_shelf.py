import numpy as np
import pytest

from graph_core.mannequin import mannequin
from graph_core.motion import shelf
from graph_core.motion.clip import Clip
from graph_core.motion.prepared import Cut


@pytest.fixture
def slowed(tmp_path, monkeypatch):
    """A shelved function that counts its calls."""
    mannequin().clips["walk"]
    monkeypatch.setattr(shelf, "folder", lambda: tmp_path)

    @shelf.shelved
    def slowed(clip, cut):
        slowed.calls += 1
        return Clip(clip.name, clip.skeleton, clip.frame_time * cut.end, clip.frames)

    slowed.calls = 0
    return slowed


def test_what_is_made_from_the_mannequin_is_made_once_and_keeps_its_skeleton(slowed):
    walk = mannequin().clips["walk"]
    first, again, other = slowed(walk, Cut(0, 2)), slowed(walk, Cut(0, 2)), slowed(walk, Cut(0, 3))
    assert slowed.calls == 2
    assert [each.duration / walk.duration for each in (first, again, other)] == pytest.approx([2, 2, 3])
    assert again.skeleton is walk.skeleton and np.array_equal(again.frames.rotations, walk.frames.rotations)


def test_nothing_of_a_users_is_kept(slowed, tmp_path):
    walk = mannequin().clips["walk"]
    slowed(Clip("walk", walk.skeleton, walk.frame_time, walk.frames), Cut(0, 2))
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_cut_short_is_made_again_and_a_lost_folder_does_no_harm(slowed, tmp_path):
    walk = mannequin().clips["walk"]
    slowed(walk, Cut(0, 2))
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:999])
    assert [slowed(walk, Cut(0, 2)).duration for _ in range(2)] == [2 * walk.duration] * 2
    assert slowed.calls == 2
    file.unlink()
    tmp_path.rmdir()
    assert slowed(walk, Cut(0, 2)).duration == 2 * walk.duration


def test_it_holds_a_bounded_number_of_files(slowed, tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_FILES", 3)
    for end in range(1, 7):
        slowed(mannequin().clips["walk"], Cut(0, end))
    assert len(list(tmp_path.iterdir())) == 3
