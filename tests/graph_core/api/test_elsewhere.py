"""Characters, crowds and worlds go on exactly as they would have: on other threads, and in other processes."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import graph_core as kt
from tests.graph_core.api import running
from tests.graph_core.api.running import go_on

MAKERS = (running.ninja, running.crowd, running.speaking, running.scripted)


@pytest.fixture(scope="module")
def expected():
    return [go_on(make()) for make in MAKERS]


@pytest.fixture(scope="module")
def subjects():
    """No test moves them on."""
    return [make() for make in MAKERS]


def differing(results, expected):
    return [make.__name__ for make, got, wanted in zip(MAKERS, results, expected, strict=True) if got != wanted]


def test_pickled_into_a_new_interpreter_as_spawn_does(subjects, expected, tmp_path):
    (tmp_path / "subjects").write_bytes(pickle.dumps(subjects))
    subprocess.run([sys.executable, "-P", running.__file__, tmp_path / "subjects"], check=True)
    assert differing(pickle.loads((tmp_path / "subjects").read_bytes()), expected) == []


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_after_a_fork(subjects, expected):
    context = multiprocessing.get_context("fork")
    near, far = context.Pipe()
    child = context.Process(target=lambda: far.send([go_on(each) for each in subjects]), daemon=True)
    child.start()
    far.close()
    assert differing(near.recv(), expected) == []
    child.join()


def test_copies_and_their_like_on_threads_at_once(subjects, expected):
    def restored(make, subject):
        twin = make()
        twin.restore(subject.snapshot())
        return twin

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(3) as pool:
            for make, subject, wanted in zip(MAKERS, subjects, expected, strict=True):
                three = [*pool.map(restored, [make] * 2, [subject] * 2), copy.deepcopy(subject)]
                assert [got == wanted for got in pool.map(go_on, three)] == [True] * 3, make.__name__
    finally:
        sys.setswitchinterval(interval)


def test_worlds_that_branch_from_one_snapshot_see_only_their_own_people():
    trunk = kt.load_scene("builtin:museum")
    saved = trunk.snapshot()

    def branch(distance):
        world, seen = kt.load_scene("builtin:museum"), []
        world.restore(saved)
        guide, other = list(world.characters.values())[:2]
        for step in range(40):
            guide.place([0, 0, 0], 0)
            other.place([0.02 * step, 0, distance], 9 * step)
            world.step(0.1)
            seen.append(guide.vision.image.tobytes())
        return seen

    distances = [1.0, 1.5, 2.0]
    alone = list(map(branch, distances))
    assert alone[0] != alone[1]
    with ThreadPoolExecutor(3) as pool:
        assert [got == wanted for got, wanted in zip(pool.map(branch, distances), alone, strict=True)] == [True] * 3
