"""A program that prints the state of the first gamepad, as a line of JSON at each change.

GLFW needs an event loop of its own, which can't share a thread with Qt's.
"""

import json
import math
import sys
import time
from typing import Any

_INTERVAL = 0.008  # seconds
_HEARTBEAT = 1.0  # seconds; a write is what fails, and ends this, once the editor is gone
_DEAD_ZONE = 0.2
_BUTTONS = (
    *("a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start"),
    *("left_thumb", "right_thumb", "dpad_up", "dpad_right", "dpad_down", "dpad_left"),
)


def read_pad(glfw: Any) -> dict[str, Any]:
    """Its name, and those of its inputs that are not at rest. Sticks are positive to the right and up."""
    pads = [pad for pad in range(glfw.JOYSTICK_LAST + 1) if glfw.joystick_is_gamepad(pad)]
    state = glfw.get_gamepad_state(pads[0]) if pads else None
    if state is None:
        return {"name": "", "held": {}}
    held = {f"pad_{name}": float(state.buttons[getattr(glfw, f"GAMEPAD_BUTTON_{name.upper()}")]) for name in _BUTTONS}
    for side in ("left", "right"):
        x, y, pull = (
            state.axes[getattr(glfw, f"GAMEPAD_AXIS_{side.upper()}_{each}")] for each in ("X", "Y", "TRIGGER")
        )
        tilt = math.hypot(x, y)
        scale = min((tilt - _DEAD_ZONE) / (1 - _DEAD_ZONE), 1) / tilt if tilt > _DEAD_ZONE else 0
        held |= {f"pad_{side}_x": x * scale, f"pad_{side}_y": -y * scale, f"pad_{side}_trigger": (pull + 1) / 2}
    name = glfw.get_gamepad_name(pads[0]) or "Gamepad"
    return {
        "name": name.decode(errors="replace") if isinstance(name, bytes) else name,
        "held": {input: round(amount, 2) for input, amount in held.items() if round(amount, 2)},
    }


def main() -> None:
    import glfw

    glfw.init_hint(glfw.COCOA_MENUBAR, glfw.FALSE)
    if not glfw.init():
        sys.exit("GLFW didn't start")
    last, told = None, 0.0
    while True:
        glfw.poll_events()  # which is when it notices a pad being plugged in
        if (state := read_pad(glfw)) != last or time.monotonic() - told > _HEARTBEAT:
            print(json.dumps(state), flush=True)
            last, told = state, time.monotonic()
        time.sleep(_INTERVAL if state["name"] else 0.25)


if __name__ == "__main__":
    main()
