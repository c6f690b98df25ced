"""What becomes of other realizers' test requests, and how near their sync points the poses land.

    KINETREE_TEST_DATA=FOLDER python -m benchmarks.bml

The requests are the files of FOLDER/bml, which come from saiba/OpenBMLParser and saiba/BMLRealizerTester. Each is
played to its end at 60 frames a second. It must give the warnings listed here and no others, meet the timing that its
own comment asks for, and send every sync point once, within a frame of its time.

For the poses, a sync point is tied to a marked word at seeded times, with the behaviour shifted, stretched or
squeezed. The frame at which the body is seen to do it is then set against the time of the word.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.behaviour.gestures import repertoire
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent
from graph_core.world.world import World

TICK = 1 / 60
TRIALS = 12
BOX = np.array([1.5, 1.2, 2.5])  # its middle
SCENE = """{"format": "kinetree.scene", "version": 1, "characters": {"actor": {}, "twin": {"position": [0, 0, -50]}},
"objects": {"bluebox": {"size": [0.4, 0.4, 0.4], "position": [1.5, 1, 2.5]}}}"""

PARSING, TIMING, CREATING = "PARSING_FAILURE", "IMPOSSIBLE_TO_SCHEDULE", "CANNOT_CREATE_BEHAVIOR"
WARNINGS = {
    "parser_testhead_selftimed": [CREATING],
    "parser_testinvalidxml": [PARSING],
    "parser_testinvalidxml2": [PARSING],
    "parser_testnod_invalidtime": [TIMING],
    "parser_testnod_unknownattributes": ["CUSTOM_ATTRIBUTE_NOT_SUPPORTED"],
    "parser_testspeech_unknownsync": [TIMING],
    "realizer_bmlnoid": [PARSING],
    "realizer_testgazeoverlap": [TIMING],
    "realizer_testshortbeh": [TIMING],
}
_CHAIN = "h1:start = 4, h2:start = 6, h3:start = 8, h4:start = 10"
# Where a file's comment and its XML disagree, this follows the XML.
TIMINGS = {
    "parser_after": "beat1:stroke +2 >= speech1:sync4, nod1:stroke >= speech1:sync4",
    "parser_after_required": "beat1:stroke +2 >= speech1:sync4, nod1:stroke >= speech1:sync4",
    "parser_before": "speech1:sync4 >= beat1:stroke +2, speech1:sync4 >= nod1:stroke",
    "parser_testabs": "nod1:start = 1, g1:start = 1, speech1:start = 1",
    "parser_testbeatandnod": "beat1:start = 3, beat1:end = 7, nod1:start = beat1:strokeEnd",
    "parser_testbeatreadytimed": "beat1:start = 1, beat1:ready = 2",
    "parser_testgazereadytimed": "gaze1:ready = 3, gaze1:end = 10",
    "parser_testnod_offset": "nod1:start = 0, nod2:start = 2",
    "parser_testnod_unknownattributes": "nod1:start = 0",
    "parser_testnodandbeat": "nod1:start = 3, nod1:end = 5, beat1:start = nod1:stroke",
    "parser_testnods": "nod1:start = 1, tilt1:start = nod1:end +1",
    "parser_testoffset3": "g1:start = 4, g2:start = 3, g2:end = 5, h1:start = g1:end, gaze1:start = 1, "
    "gaze1:end = g1:end +3",
    "parser_testoffsetchain": _CHAIN,
    "parser_testrequiredbeh": _CHAIN,
    "parser_testspeech_gesturestart": "g1:start = 0, g1:stroke = speech1:this",
    "parser_testspeech_unknownsync": "speech1:start = 0",
    "parser_testspeechrel_offsets": "speech1:start = 4, speech2:start = speech1:end +5, nod2:start = 2, "
    "nod2:end = speech2:end +3",
    "parser_waitdoublesync": "w1:start = 0, speech1:start = 0, w1:end = speech1:end, speech2:start = speech1:end",
    "realizer_testbeatgesture": "g1:start = 0",
    "realizer_testface": "face1:start = 0",
    "realizer_testgaze": "gaze1:start = 1, gaze1:end = 10",
    "realizer_testgazeoverlap": "gaze1:start = 1, gaze1:end = 10",
    "realizer_testgazeshift": "gaze1:start = 0",
    "realizer_testgazewaist": "gaze1:start = 1",
    "realizer_testnodlong": "nod1:start = 0, nod1:end = 5",
    "realizer_testpoint": "point1:start = 1, point1:end = 10",
    "realizer_testpose": "pose1:start = 5, pose1:end = 8",
    "realizer_testspeech_nodtimedtosync": "speech1:start = 6, nod1:start = speech1:syncstart1, nod1:end = 9",
    "realizer_testspeechandnod_synctimed": "speech1:s1 = 10, nod1:start = speech1:start",
    "realizer_testspeechappend": "speech1:start = 0",
    "realizer_testspeechgestures": "transleft:start = 0, g1:start = welkom:deicticheart1, transleft:end = g1:start, "
    "g1:end = g1:start +2, relaxleft:start = g1:end +0.5, relaxleft:end = g1:end +2.8",
    "realizer_testspeechgesturesync2x": "speech1:start = beat5:stroke, beatstop:start = beat5:end +3, "
    "speech2:start = beatstop:end",
}


def stage() -> World:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "stage.json").write_text(SCENE)
        return kt.load_scene(Path(folder) / "stage.json")


def outcome(world: World, path: Path) -> tuple[str, list[str], list[str]]:
    """What was played, the warnings, and what is not as it should be."""
    actor, wrong = world.characters["actor"], []
    planned = actor.schedule(path)
    actor.perform(path)
    warnings, sent = [], []
    while actor.performing:
        for event in world.step(TICK):
            if event.kind == "warning" and event.name != "no_voice":
                warnings.append(event.name)
            elif event.kind == "bml":
                sent.append((event.name.partition(":")[2], world.time))
    times = {f"{each.id}:{sync}": time for each in planned.behaviours for sync, time in each.times.items()}
    if not planned.refused:
        times = {"start": 0.0, **times, "end": planned.duration}
    if sorted(name for name, _ in sent) != sorted(times):
        return "?", warnings, ["its sync points"]
    wrong += [name for name, time in sent if not -1e-6 <= time - times[name] <= TICK + 1e-6]
    wrong += [rule for rule in TIMINGS.get(path.stem, "").split(", ") if rule and not holds(rule, times)]
    wrong += ["its warnings"] * (warnings != WARNINGS.get(path.stem, []))
    return "refused" if planned.refused else ", ".join(each.element for each in planned.behaviours), warnings, wrong


def holds(rule: str, times: dict[str, float]) -> bool:
    left, right = (
        sum(times.get(term, np.nan) if ":" in term else float(term) for term in side.split())
        for side in rule.replace(">", "").split("=")
    )
    return left >= right - 1e-6 if ">" in rule else abs(left - right) <= 1e-6


def requests(world: World, folder: Path) -> bool:
    start, sound = world.snapshot(), True
    print("| request | played | warning | as asked |\n|---|---|---|---|")
    for path in sorted(folder.glob("*.xml")):
        played, warnings, wrong = outcome(world, path)
        verdict = "NO: " + "; ".join(wrong) if wrong else "yes"
        print(f"| {path.stem} | {played or 'nothing'} | {', '.join(warnings)} | {verdict} |")
        sound &= not wrong
        world.restore(start)
    return sound


def joint(agent: Agent, role: str) -> tuple[Floats, Rotation]:
    """In its own frame, as it never turns."""
    index = agent.joints.index(agent.roles[role])
    return agent.positions[index] - agent.position, Rotation.from_quat(agent.rotations[index])


Reading = Callable[[Agent, Agent], Floats]  # what is left between the pose and that of the sync point


def head_turn(actor: Agent, twin: Agent) -> Floats:
    """Radians short of a half turn from the twin's head, so that the deepest frame is the least."""
    return np.array([np.pi - (joint(actor, "head")[1] * joint(twin, "head")[1].inv()).magnitude()])


def hand_gap(actor: Agent, twin: Agent) -> Floats:
    """Between two wrists and two elbows."""
    roles = ("right_hand", "right_lower_arm")
    return np.concatenate([joint(actor, role)[0] - joint(twin, role)[0] for role in roles])


def brow_gap(actor: Agent, twin: Agent) -> Floats:
    return np.array([1 - actor.curves.get("au1_left", 0.0)])


def first_there(gaps: Floats, near: float) -> int:
    """The frame, from 1, nearest to where a path first comes within `near` of its closest. It may pass between two."""
    steps = np.diff(gaps, axis=0)
    shares = np.clip(-(gaps[:-1] * steps).sum(axis=1) / (np.square(steps).sum(axis=1) + 1e-30), 0, 1)
    distances = np.linalg.norm(gaps[:-1] + shares[:, None] * steps, axis=1)
    # A beckoning hand comes to the same pose twice, and only its first visit counts.
    visits = distances <= distances.min() + 10 * near
    left = np.flatnonzero(visits[:-1] & ~visits[1:])
    distances = distances[: left[0] + 1] if len(left) else distances
    first = int(np.argmax(distances <= distances.min() + near))
    return first + round(shares[first]) + 1


def cases(twin: Agent) -> Iterator[tuple[str, str, str, dict[str, object], Reading, float]]:
    """A name, the element, its sync, how the twin is held, a reading, and how near its least counts as there."""
    yield "nod, deepest", 'head lexeme="NOD"', "stroke", {}, head_turn, 0
    yield "tilt, furthest", 'head lexeme="TILT"', "stroke", {}, head_turn, 0
    for lexeme, gesture in repertoire(twin).items():
        held = gesture.values("right", gesture.times["stroke"], gesture.times)
        element = f'gesture lexeme="{lexeme}" mode="RIGHT_HAND"'
        yield "gestures, first at the clip's stroke pose", element, "stroke", dict(held), hand_gap, 3e-4
    pointing = {"right_reach": 1, "right_point": 1, "right_reach_target": BOX + twin.position}
    yield "pointing, arm fully out", 'pointing target="bluebox" mode="RIGHT_HAND"', "stroke", pointing, hand_gap, 2e-4
    yield "brows, fully up", 'faceLexeme lexeme="RAISE_BROWS" amount="1"', "attackPeak", {}, brow_gap, 1e-4


def landings(world: World) -> bool:
    actor, twin = world.characters["actor"], world.characters["twin"]
    start, random, errors = world.snapshot(), np.random.default_rng(0), dict[str, list[float]]()
    for name, element, sync, held, reading, near in cases(twin):
        for trial in range(TRIALS if "gesture" not in name else 3):
            for variable, value in held.items():
                twin._acting.set(variable, value)
            lead, tail = random.uniform(0.35, 1.2), random.uniform(0.6, 1.5)
            ends = [f'start="s:word - {lead}"', f'end="s:word + {tail}"'][: trial % 3]
            block = f"""<bml id="b"><{element} id="x" {sync}="s:word" {" ".join(ends)}/>
              <speech id="s" start="{random.uniform(1, 1.5)}">
              <text>Look at <sync id="word"/>that.</text></speech></bml>"""
            word = actor.schedule(block).behaviours[1].times["word"]
            actor.perform(block)
            readings = []
            while actor.performing:
                world.step(TICK)
                readings.append(reading(actor, twin))
            frame = first_there(np.array(readings), near)
            errors.setdefault(name, []).append(frame - word / TICK)
            world.restore(start)
    print("\n| seen on the pose | trials | worst, in frames |\n|---|---|---|")
    for name, found in errors.items():
        print(f"| {name} | {len(found)} | {np.abs(found).max():.2f} |")
    return all(np.abs(found).max() <= 1 for found in errors.values())


def arrivals(world: World) -> None:
    """Of those that come to rest by degrees, how far there is still to go at the sync point."""
    actor, start = world.characters["actor"], world.snapshot()

    def at(sync: str, behaviour: str) -> None:
        world.restore(start)
        actor.perform(f'<bml id="b">{behaviour}</bml>')
        while f"b:x:{sync}" not in [event.name for event in world.step(TICK)]:
            pass

    print("\n| at the sync point | still to go |\n|---|---|")
    for influence in ("EYES", "HEAD", "SHOULDER", "WAIST", "WHOLE"):
        at("ready", f'<gaze id="x" target="bluebox" influence="{influence}"/>')
        place, turn = joint(actor, "left_eye")
        wanted = BOX - place - actor.position
        cosine = turn.apply([0, 0, 1]) @ wanted / np.linalg.norm(wanted)
        print(f"| gaze by {influence}, `ready` | {np.degrees(np.arccos(min(cosine, 1))):.2f}° |")
    for pins in ("", 'start="0" end="6"'):
        at("end", f'<locomotion id="x" target="-3 4" {pins}/>')
        way = np.linalg.norm(actor.position[::2] - (-3, 4))
        print(f"| a walk of 5 m{' in 6 s' * bool(pins)}, `end` at {world.time:.2f} s | {100 * way:.0f} cm |")
    at("end", '<postureShift id="x" start="1" end="4"><stance type="SITTING"/></postureShift>')
    hips = joint(actor, "hips")[0]
    world.step(1)
    print(f"| sitting down in 3 s, `end` | {100 * np.linalg.norm(joint(actor, 'hips')[0] - hips):.1f} cm |")
    world.restore(start)


def main() -> None:
    world, sound = stage(), True
    if data := os.environ.get("KINETREE_TEST_DATA"):
        sound = requests(world, Path(data) / "bml")
    sound &= landings(world)
    arrivals(world)
    sys.exit(not sound)


if __name__ == "__main__":
    main()
