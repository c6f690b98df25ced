"""Raw takes by Male 1 of the Open Motion Project (ACCAD), joined by their own transition clips."""

import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.measures import foot_skate, penetration
from tests.graph_core.graphs.recording import TICK, Recording
from tests.graph_core.mannequin.measures import ACCAD_HEIGHT, ACCAD_STANDING

# Each node's take, and its cut in seconds.
LOOPS = {
    "stand": ("idle", 1.3, 3.5),
    "walk": ("walk", 2.733, 3.867),
    "crouch": ("crouch", 2.3, 3.4),
    "lie": ("lie", 6.167, 8.2),
}
BRIDGES = {
    "stand_to_walk": ("stand_to_walk", 2.1, 4.4),
    "walk_to_stand": ("walk_to_stand", 3.73, 6.3),
    "stand_to_crouch": ("crouch", 0.3, 2.4),
    "crouch_to_stand": ("crouch", 3.3, 5.0),
    "crouch_to_lie": ("crouch_to_lie", 2.1, 5.6),
    "lie_to_crouch": ("lie_to_crouch", 2.0, 5.3),
}
# A state, the seconds allowed to get there, and the height of the hips in its own take, in metres.
TOUR = [("walk", 5, 1.03), ("stand", 5, 1.07), ("crouch", 3, 0.41), ("lie", 5, 0.11), ("stand", 7, 1.07)]
ORDER = [
    *["stand", "stand_to_walk", "walk", "walk_to_stand", "stand", "stand_to_crouch", "crouch", "crouch_to_lie", "lie"],
    *["lie_to_crouch", "crouch", "crouch_to_stand", "stand"],
]
FEET = ("LeftFoot", "LeftToeBase", "RightFoot", "RightToeBase")


def clips(data):
    graph, cuts = kt.Graph(), LOOPS | BRIDGES
    for take in dict.fromkeys(take for take, _, _ in cuts.values()):
        graph.add_asset(data / "bvh" / "accad" / f"{take}.bvh")
    for node, (take, start, end) in cuts.items():
        graph.add_node("clip", node, asset=take, start=start, end=end, loop=node in LOOPS)
    return graph


def by_states(data):
    graph = clips(data)
    states = [{"name": node, "pose": {"node": node}} for node in LOOPS]
    transitions = [
        dict(zip(("from", "to"), node.split("_to_"), strict=True), clip={"node": node}, duration=0.3)
        for node in BRIDGES
    ]
    graph.connect(graph.add_node("state_machine", states=states, transitions=transitions))
    return kt.Character(graph), kt.Character.play


def by_transitions(data):
    """Nested `transition` nodes, with one variable for each step down from walking to lying."""
    graph, above = clips(data), "walk"
    for upper, lower in [("walk", "stand"), ("stand", "crouch"), ("crouch", "lie")]:
        graph.add_variable(lower, "bool", default=lower == "stand")
        above = graph.add_node(
            "transition",
            value={"var": lower},
            a={"node": above},
            b={"node": lower},
            a_to_b={"node": f"{upper}_to_{lower}"},
            b_to_a={"node": f"{lower}_to_{upper}"},
            fade=0.3,
            exits=[{"side": "a", "phase": 0}] if upper == "walk" else [],
        )
    graph.connect(above)

    def order(actor, state):
        depth = ["walk", "stand", "crouch", "lie"].index(state)
        for number, name in enumerate(["stand", "crouch", "lie"]):
            actor.set(name, depth > number)

    return kt.Character(graph), order


def tour(actor, order, stops=TOUR):
    recording = Recording(actor, ACCAD_HEIGHT)
    recording.run(1)
    for state, seconds, hips in stops:
        order(actor, state)
        recording.run(seconds)
        assert actor.weights == {state: pytest.approx(1)}
        assert actor.positions[0, 1] == pytest.approx(hips, abs=0.04)
    return recording


def takes(data):
    """(F, J, 3) for each cut, as its file has it, at 60 Hz."""
    for take, start, end in (LOOPS | BRIDGES).values():
        clip = kt.read_asset(data / "bvh" / "accad" / f"{take}.bvh").clips[take]
        yield clip.skeleton.positions(clip.sample(np.arange(start, end, TICK)))


def skate(actor, positions):
    return foot_skate(positions, TICK, [actor.joints.index(joint) for joint in FEET], ACCAD_STANDING * 2)


# A route passes through crouch by itself, whereas nested transitions must be told of each step.
@pytest.mark.parametrize(
    ("build", "stops"), [(by_states, TOUR), (by_transitions, [*TOUR[:4], ("crouch", 4, 0.41), TOUR[4]])]
)
def test_each_change_runs_through_its_own_take_with_no_pop(data, build, stops):
    actor, order = build(data)
    recording = tour(actor, order, stops)
    assert recording.leaders() == ORDER
    pop, where = recording.worst_pop()
    assert pop <= 1.5, where
    assert recording.penetration() < max(penetration(take).max() for take in takes(data)) + 0.01
    assert skate(actor, recording.positions) < max(skate(actor, take) for take in takes(data))
    assert np.linalg.norm(actor.position) > 5
