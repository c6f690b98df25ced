import gc
import wave

import psutil

from graph_core.behaviour.speech.sounds import read_sound


def test_reading_a_sound_leaves_no_threads_for_a_forked_child_to_wait_for(tmp_path):
    with wave.open(str(tmp_path / "hush.wav"), "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(3200))
    gc.disable()
    try:
        before = {each.id for each in psutil.Process().threads()}
        read_sound(tmp_path / "hush.wav")
        assert {each.id for each in psutil.Process().threads()} <= before
    finally:
        gc.enable()
