import pytest

import graph_core as kt
from graph_core.runtime.deferring import hooks, rehearsal
from tests import rigs


@pytest.fixture
def sliding(monkeypatch):
    """A graph with a stage at weight 0, in a process that has loaded no stage's kernel."""
    monkeypatch.setattr(hooks, "_loaded", {})
    nodes = {"slide": {"type": "slide", "pose": rigs.wire("still"), "speed": 2, "weight": rigs.var("on")}}
    return rigs.build([rigs.motion("still")], nodes, {"on": "float"})


def loaded():
    return {hook.__name__ for hook in hooks._loaded} - {"stand_in"}


@pytest.mark.parametrize("threads", [1, 2])
def test_a_kernel_is_loaded_when_first_heard_and_works_on_that_very_tick(sliding, threads):
    crowd = kt.Crowd(sliding, 200, threads=threads)
    crowd.step(0.5)
    assert not loaded()
    crowd.set("on", 1)
    crowd.step(0.5)
    assert loaded() == {"_slide"}
    assert crowd.position[:, 2] == pytest.approx(1)


def test_an_interrupt_while_it_loads_reaches_the_caller_and_the_next_step_tries_again(sliding, monkeypatch):
    def interrupted(hook):
        raise KeyboardInterrupt

    actor = kt.Character(sliding)
    actor.set("on", 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(hooks, "load", interrupted)
        actor.step(rigs.TICK)
    actor.step(0.5)
    assert actor.position[2] == pytest.approx(1)


def test_a_rehearsal_finds_what_the_first_poses_need_and_loads_none(sliding):
    assert not rehearsal.needed_at_once(sliding._compilation().program)
    sliding.set_variable("on", default=1)
    assert [hook.__name__ for hook in rehearsal.needed_at_once(sliding._compilation().program)] == ["_slide"]
    assert not loaded()
