"""A character's motion at 60 Hz, with the measures of it."""

from itertools import groupby

import numpy as np

from graph_core.motion import measures
from graph_core.motion.clip import Clip
from graph_core.runtime.records import Clock

TICK = 1 / 60


class Recording:
    """Call `note` after each step of 1/60 s."""

    def __init__(self, character, height=1.75):
        self.character, self.height = character, height
        self._frames, self._playing, self.weights = [], [], []
        clocks = character._simulation.program.clocks.values()
        self._nodes = np.array([clock.node for clock in clocks])
        self._stamps = np.array([clock.state + Clock.word("posed") for clock in clocks])
        self.note()

    def note(self):
        character = self.character
        self._frames.append((character.positions, character.position, character.heading))
        self.weights.append(character.weights)
        # `weights` ignores masks, and so leaves out the gait that still moves the legs under an arm's action.
        row, posed = character._simulation.rows[0], character._simulation.bodies["posed"][0]
        self._playing.append(row[self._stamps].view(np.int64) == posed)

    def run(self, seconds):
        events = []
        for _ in range(round(seconds / TICK)):
            events += self.character.step(TICK)
            self.note()
        return events

    @property
    def positions(self):
        return np.array([positions for positions, _, _ in self._frames])

    @property
    def clips(self):
        """Every clip node that has played."""
        return self._nodes[np.any(self._playing, axis=0)].tolist()

    def leaders(self):
        """The heaviest clip node of each frame, with runs of the same one as a single entry."""
        return [node for node, _ in groupby(max(weights, key=weights.get) for weights in self.weights)]

    def source(self, node):
        """(F, J, 3) a clip node's cut alone at 60 Hz, in the character's frame."""
        prepared, skeleton = self.character._compilation.outputs[node].clip, self.character._skeleton
        frame_time = prepared.duration / (len(prepared.frames.rotations) - 1) if prepared.duration else 1
        clip = Clip(node, skeleton, frame_time, prepared.frames)
        return skeleton.positions(clip.sample(np.arange(max(int(prepared.duration / TICK), 2) + 1) * TICK))

    def pops(self):
        """(F - 2, J)"""
        sources = np.array([measures.second_differences(self.source(node)).max(axis=0) for node in self.clips])
        playing = np.array(self._playing)[:, np.any(self._playing, axis=0)]
        own = measures.in_own_frame(*map(np.array, zip(*self._frames, strict=True)))
        return measures.pops(own, sources, playing, self.height)

    def worst_pop(self):
        """Its size, and words that say where it is."""
        pops = self.pops()
        frame, joint = np.unravel_index(pops.argmax(), pops.shape)
        heard = {node: round(weight, 2) for node, weight in self.weights[frame + 1].items()}
        return pops.max(), f"{self.character.joints[joint]} at {(frame + 1) * TICK:.2f} s, in {heard}"

    def penetration(self):
        return measures.penetration(self.positions).max()
