"""Things that are in the middle of something, and how each goes on. Run as a script, it takes them up from a pickle."""

import pickle
import sys
from pathlib import Path

import numpy as np

import graph_core as kt

ROOT = Path(__file__).parents[3]
GREETING = """<bml id="hello">
  <speech id="say"><text>Good <sync id="m"/>morning.</text></speech>
  <head id="nod" lexeme="NOD" stroke="say:m"/>
  <gesture id="beat" lexeme="BEAT"/>
</bml>"""


def ninja():
    character = kt.Character(kt.load("builtin:ninja"), seed=3)
    character.play("run")
    character.set("attack", True)
    character.step(0.3)
    return character


def crowd():
    crowd = kt.Crowd(kt.load("builtin:humanoid"), 130, threads=2)
    crowd.ground = kt.HeightField([[0, 1], [1, 0]], spacing=10)
    crowd.go_to("speed", np.linspace(0, 4, 130))
    crowd.step(0.05)  # which starts its pool
    return crowd


def speaking():
    world = kt.load_scene("builtin:museum")
    world.characters["guide"].perform(GREETING)
    world.step(0.3)
    assert world.characters["guide"].speaking
    return world


def scripted():
    world = kt.load_scene("builtin:espresso")
    world.characters["barista"].perform((ROOT / "graph_core/scenes/espresso.xml").read_text("utf-8"))
    world.step(1.5)
    assert world.characters["barista"].performing
    return world


def go_on(subject):
    """The events of the next second, and where every joint then is."""
    events = [tuple(event) for _ in range(10) for event in subject.step(0.1)]
    bodies = subject.characters.values() if hasattr(subject, "characters") else [subject]
    return events, [body.positions.tolist() for body in bodies]


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_bytes(pickle.dumps([go_on(subject) for subject in pickle.loads(file.read_bytes())]))
