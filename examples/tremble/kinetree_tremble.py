import numpy as np

import graph_core as kt


@kt.node("example.tremble")
class Tremble:
    """Shake a joint from side to side, as from cold or fear."""

    joint: kt.Joint = "head"
    angle: float = kt.field(4, unit="°", low=0, high=45, help="How far it turns each way")
    rate: float = kt.field(6, unit="Hz", low=0, high=20, help="How fast it shakes")
    phase = kt.state(0)

    def run(self, pose, dt):
        self.phase = (self.phase + self.rate * dt) % 1
        pose.turn(self.joint, (0, 1, 0), self.angle * np.sin(2 * np.pi * self.phase))
