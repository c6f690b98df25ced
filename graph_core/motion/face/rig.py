"""Which morph targets and joints show each channel of a character's face."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graph_core.errors import unknown
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.face.channels import CHANNELS, EMOTIONS, UNITS, sides_of
from graph_core.motion.face.conventions import ARKIT, ONE_BLINK, VRM, VRM_EMOTIONS
from graph_core.motion.face.shapes import Shapes, morph_curves
from graph_core.motion.retarget.rig import rig_of

# Degrees by which each channel opens a jaw joint.
_JAW = {
    "au25_left": 0.5,
    "au25_right": 0.5,
    "au26_left": 6.0,
    "au26_right": 6.0,
    "viseme_ShCh": 1.5,
    "viseme_W": 2.5,
    "viseme_wide": 3.5,
    "viseme_open": 9.0,
    "viseme_tTeeth": 1.5,
}


class Link(NamedTuple):
    """What one channel does at its fullest. A joint turns and moves along the standing body's left, up and ahead."""

    channel: str
    morph: str | None = None
    weight: float = 1.0  # of all that it does
    joint: str | None = None
    rotation: Sequence[float] = (0.0, 0.0, 0.0)  # degrees
    translation: Sequence[float] = (0.0, 0.0, 0.0)  # metres


FaceRig = Mapping[str, Sequence[Link]]  # by channel; one that nothing shows is left out


class _Found(dict[str, list[Link]]):
    """A plain dict can't be held weakly."""


@kept_while_used(recent=8)
def found_rig(character: Asset) -> FaceRig:
    """A channel takes the shape of its own name, or else ARKit's shapes, or else VRM's."""
    shapes, rig = Shapes(character), _Found()

    def first(channel: str, *recipes: Mapping[str, float]) -> None:
        for recipe in recipes:
            parts = [(share, *part) for name, share in recipe.items() for part in shapes.find(name).items()]
            if parts:
                rig[channel] = [Link(channel, curve, share * weight) for share, curve, weight in parts]
                return

    for channel in CHANNELS:
        whole = {channel.partition("_")[0]: 0.5} if channel.startswith("au") else {}
        first(channel, {channel: 1}, whole, *(recipes.get(channel, {}) for recipes in (ARKIT, VRM, ONE_BLINK)))
    # A face that can smile has units enough to make its emotions from.
    if "au12_left" not in rig:
        for emotion in EMOTIONS | VRM_EMOTIONS:
            first(emotion, {emotion: 1}, {VRM_EMOTIONS.get(emotion, emotion): 1})
    jaw = rig_of(character).roles.get("jaw")
    if jaw is not None and "au26_left" not in rig:
        for channel, degrees in _JAW.items():
            turn = Link(channel, joint=character.skeleton.joints[jaw], rotation=(degrees, 0.0, 0.0))
            rig[channel] = [*rig.get(channel, ()), turn]
    return rig


def corrected_rig(character: Asset, corrections: Sequence[Link]) -> FaceRig:
    """The corrections of a channel replace all that was found for it. A unit's sides each get half of its own."""
    given: dict[str, list[Link]] = {}
    for link in corrections:
        channels = sides_of(link.channel)
        for channel in channels:
            given.setdefault(channel, []).append(link._replace(channel=channel, weight=link.weight / len(channels)))
    return {**found_rig(character), **given}


def link_faults(character: Asset, link: Link) -> Iterator[tuple[str, str]]:
    """Each field of a correction that can't stand, and the cause. A channel of any other name is an emotion's."""
    name = link.channel
    looks_built_in = name.lower().startswith("viseme") or (name[:2].lower() == "au" and name[2:3].isdigit())
    if looks_built_in and name not in (*UNITS, *CHANNELS):
        yield "channel", unknown("channel", name, [*UNITS, *CHANNELS])
    if link.morph and link.morph not in (curves := morph_curves(character)):
        yield "morph", unknown("morph target", link.morph, curves)
    if link.joint and link.joint not in (*character.skeleton.joints, *rig_of(character).roles):
        yield "joint", unknown("joint", link.joint, character.skeleton.joints)
