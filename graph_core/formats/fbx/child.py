"""Running ufbx where a crash or a hang can't take the caller with it."""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graph_core.formats.model.contents import MOST_NODES, FaultError, Progress
from graph_core.storage import MEGABYTE

_SCRIPT = Path(__file__).with_name("extraction.py")
_SECONDS, _SECONDS_PER_MEGABYTE = 30, 5


def extract(data: bytes, progress: Progress) -> dict[str, Any]:
    """What ufbx finds in an FBX file's bytes, as `extraction.py` lays it out."""
    if find_spec("ufbx") is None:
        raise FaultError("reading FBX needs the ufbx package, which exists for Python 3.14 and earlier")
    limit = _SECONDS + _SECONDS_PER_MEGABYTE * len(data) / MEGABYTE
    try:
        child = subprocess.Popen(
            [sys.executable, "-P", str(_SCRIPT), str(MOST_NODES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise FaultError(f"the FBX reader can't be started: {error.strerror or error}") from None
    assert child.stdin and child.stdout
    late = threading.Event()

    def stop() -> None:
        late.set()
        child.kill()

    watchdog = threading.Timer(limit, stop)
    watchdog.daemon = True
    watchdog.start()
    try:
        # A child that has died takes no input; the silence that follows tells of it.
        with suppress(OSError), child.stdin:
            child.stdin.write(data)
        while isinstance(message := pickle.load(child.stdout), float):
            progress(message)
    except (EOFError, pickle.UnpicklingError):
        status = child.wait()
        if late.is_set():
            raise FaultError(f"the FBX reader was stopped at its time limit of {limit:.0f} s") from None
        raise FaultError(f"the FBX reader crashed (status {status}); the file may be damaged") from None
    finally:
        watchdog.cancel()
        child.kill()
        child.wait()
        child.stdout.close()
    if isinstance(message, str):
        raise FaultError(f"this is not FBX, or it is cut off or damaged: {message[:300]}")
    if isinstance(message, int):
        raise FaultError(f"it has {message:,} nodes, over the limit of {MOST_NODES:,}")
    return message
