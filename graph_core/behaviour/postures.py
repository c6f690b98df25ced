"""BML's stances and poses, as values of the idle stage's variables."""

from collections.abc import Mapping

from graph_core.mannequin.clips import postures as clips

STANCES = {"STANDING": 0, "SITTING": 1, "CROUCHING": 2, "LYING": 3}

_ARMS = {"ARMS_NEUTRAL": 0, "ARMS_CROSSED": 1, "ARMS_AKIMBO": 2, "ARMS_BEHIND_BACK": 3, "ARMS_OPEN": 4}
_LEGS = {"LEGS_NEUTRAL": 0, "LEGS_CROSSED": 1, "LEGS_OPEN": 2}
# By part and lexeme.
POSES: Mapping[tuple[str, str], Mapping[str, int]] = {
    (part, name): {variable: index}
    for part, variable, lexemes in (("ARMS", "arm_pose", _ARMS), ("LEGS", "leg_pose", _LEGS))
    for lexeme, index in lexemes.items()
    for name in (lexeme, lexeme.removeprefix(f"{part}_"))
}

# Stances lie along a line, and a change goes through those between.
_LINE = [STANCES[name] for name in ("SITTING", "STANDING", "CROUCHING", "LYING")]
_ONWARD = (clips.STAND_UP, clips.SQUAT_DOWN, clips.LIE_DOWN)
_BACK = (clips.SIT_DOWN, clips.SQUAT_UP, clips.GET_UP)


def change_seconds(stance: int, to: int) -> float:
    """How long the idle stage takes from one stance to another."""
    first, last = _LINE.index(stance), _LINE.index(to)
    return sum(script.seconds for script in (*_ONWARD[first:last], *_BACK[last:first]))
