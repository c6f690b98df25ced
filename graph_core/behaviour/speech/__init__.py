"""Speech: from a text or a recording to sound, the times of markers, and the shapes of the lips."""

from graph_core.behaviour.speech.recordings import recorded
from graph_core.behaviour.speech.synthesis import synthesise
from graph_core.behaviour.speech.utterance import Sound, Speaking, Utterance
from graph_core.behaviour.speech.visemes import VISEMES

__all__ = ["VISEMES", "Sound", "Speaking", "Utterance", "recorded", "synthesise"]
