"""<speech>: its length and its markers are the voice's, and are never stretched."""

from collections.abc import Sequence

from graph_core.behaviour import speech, xml
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes, malformed, own
from graph_core.behaviour.bml.behaviours.base import Behaviour, Claim, cannot
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.errors import KinetreeError

NO_VOICE = "no_voice"  # a warning's name

_LISTENING, _TALKING = 1.0, 2.0  # saccade modes


class Speech(Behaviour):
    claims = (Claim("voice"),)

    def __init__(self, given: Attributes) -> None:
        self._voice = given.optional(own("voice"))
        self.audio, self.timings = given.path(own("audio")), given.path(own("timings"))
        texts = given.children("text")
        if len(texts) > 1 or given.element.text.strip() or not (texts or self.audio):
            raise malformed("<speech> needs one <text>, which holds all of its words")
        self._text, self._marks = "", dict[str, int]()
        self.marker_refs: dict[str, str] = {}
        for text in texts:
            self._gather(text.element)
        if self.timings and not self.audio:
            raise malformed("kt:timings goes with kt:audio")

    def _gather(self, element: xml.Element) -> None:
        """Other markup, such as SSML's, gives only its words."""
        for each in element.content:
            if isinstance(each, str):
                self._text += each
            elif each.name != "sync":
                self._gather(each)
            elif not (name := each.attributes.get("id", "").strip()) or name in (*self._marks, *self.syncs):
                raise malformed(f'the <sync> of line {each.line} needs an id of its own, other than "start" and "end"')
            else:
                self._marks[name] = len(self._text)
                if ref := each.attributes.get("ref", "").strip():
                    self.marker_refs[name] = ref
                self._gather(each)

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        try:
            if self.audio:
                utterance = speech.recorded(self.audio, self.timings, self._text, self._marks)
            else:
                utterance = speech.synthesise(self._text, self._marks, self._voice)
        except KinetreeError as error:
            raise cannot(str(error)) from None
        self._utterance = utterance
        markers = sorted(utterance.markers.items(), key=lambda marker: marker[1])
        markers = [(name, min(time, utterance.duration)) for name, time in markers if name not in self.syncs]
        syncs, times = zip(("start", 0.0), *markers, ("end", utterance.duration), strict=True)
        return Shape(syncs, times, rigid=True)

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        if warning := self._utterance.warning:
            actor.send("warning", NO_VOICE, warning, node=act.address, time=act.times[0])

    def speaking(self, act: Act) -> speech.Speaking:
        return speech.Speaking(self._utterance, act.times[0])

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        wishes.add_all(self._utterance.visemes(act.natural_time), act.gain)
        if not act.cancelled and wishes.underneath(actor, "saccade_mode") == _LISTENING:
            wishes.choose("saccades", act, {"saccade_mode": _TALKING})
