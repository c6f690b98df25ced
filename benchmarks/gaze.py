"""How closely the gaze settles, how soon, and what its stages cost.

    python -m benchmarks.gaze [CHARACTER_FILE...]

Each of a crowd is given a target at once: within what its influence can reach, 1 to 8 m away when it stands, and 8 to
20 m when it walks. The error is the worst over the third second, of the worse eye or, with no eye joints, of the head,
under breathing. Cost is the best of interleaved rounds in CPU time.
"""

import sys
from pathlib import Path

import numpy as np

import graph_core as kt
from benchmarks.graphs import ROUNDS, seconds
from tests.nodes.gazing import STAGES, film, miss, order, place, stacked, toward

TARGETS = 1000
# By influence, degrees of yaw and pitch that the body reaches, less a margin for the clip's sway and the way walked.
REACH = np.array([[0, 0], [90, 45], [105, 51], [135, 66]]) * 0.65
EYES = np.array([40, 35]) * 0.65


def settling(name: str, clip: str, file: Path | None = None, roles: dict[str, str] | None = None) -> None:
    random, crowd = np.random.default_rng(0), kt.Crowd(stacked(*STAGES, clip=clip, file=file, roles=roles), TARGETS)
    crowd.step(0.1)
    has_eyes = "left_eye" in crowd.roles
    influences = random.integers(0 if has_eyes else 1, 4, TARGETS)
    yaw, pitch = (random.uniform(-1, 1, (TARGETS, 2)) * (REACH[influences] + EYES * has_eyes)).T
    distances = random.uniform(*((1, 8) if clip == "idle" else (8, 20)), TARGETS)
    # From where the head will be at the end.
    targets = toward(yaw, pitch, distances) - toward(0, 0, 0) + place(crowd, "head") + 3 * crowd.velocity
    order(crowd, "gaze", gaze_weight=1, gaze_target=targets, gaze_influence=influences)
    misses = film(crowd, 3, lambda: miss(crowd, targets), fps=30)
    times = np.argmax(misses < 1, axis=0) / 30 + 1 / 30
    print(
        f"{name:<36}{clip:<6}worst {misses[60:].max():.2f}° (target 1), mean {misses[60:].mean():.2f}°; "
        f"within 1° after {np.median(times):.2f} s, at most {times.max():.2f} s"
    )


def cost(count: int = 200) -> None:
    plain, resting, busy = (kt.Crowd(stacked(*stages, clip="walk"), count) for stages in ((), STAGES, STAGES))
    order(busy, "gaze", gaze_weight=1, gaze_target=[500, 2, 500], gaze_influence=3)
    order(busy, "constraint", left_hand_hold=1, right_hand_hold=1)
    order(busy, "saccades", saccade_mode=2)
    order(busy, "head", nod=0.2)

    def advance(crowd: kt.Crowd) -> None:
        for _ in range(60):
            crowd.step(1 / 60)

    crowds = plain, resting, busy
    rounds = [[seconds(lambda each=each: advance(each), 1) for each in crowds] for _ in range(ROUNDS)]
    alone, rest, work = np.min(rounds, axis=0) / count / 60 * 1e6
    print(f"µs a character and tick: a walk {alone:.2f}; with the stages at rest {rest:.2f}; all busy {work:.2f}")


def main() -> None:
    cast = [("mannequin", None, None), ("mannequin, no eye joints", None, {"left_eye": "", "right_eye": ""})]
    for name, file, roles in [*cast, *((Path(file).stem, Path(file), None) for file in sys.argv[1:])]:
        for clip in ("idle", "walk"):
            settling(name, clip, file, roles)
    cost()


if __name__ == "__main__":
    main()
