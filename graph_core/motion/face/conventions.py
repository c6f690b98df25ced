"""What each channel is made of in ARKit's blend shapes and in VRM's expressions."""

from graph_core.motion.face.channels import UNITS
from graph_core.motion.retarget.roles import SIDES

Recipes = dict[str, dict[str, float]]  # {channel: {shape: weight}}


def _by_channel(recipes: Recipes) -> Recipes:
    """A shape that ends in * has a Left and a Right. One that doesn't takes half from each side of a unit."""
    spelt: Recipes = {}
    for name, shapes in recipes.items():
        for channel, sides in [(f"{name}_{side}", [side]) for side in SIDES] if name in UNITS else [(name, [*SIDES])]:
            spelt[channel] = {
                shape.replace("*", side.title()): weight * (1 if "*" in shape else len(sides) / 2)
                for shape, weight in shapes.items()
                for side in sides
            }
    return spelt


ARKIT = _by_channel(
    {
        "au1": {"browInnerUp": 1},
        "au2": {"browOuterUp*": 1},
        "au4": {"browDown*": 1},
        "au5": {"eyeWide*": 1},
        "au6": {"cheekSquint*": 1},
        "au7": {"eyeSquint*": 1},
        "au8": {"mouthClose": 1},
        "au9": {"noseSneer*": 1},
        "au10": {"mouthUpperUp*": 1},
        "au12": {"mouthSmile*": 1},
        "au14": {"mouthDimple*": 1},
        "au15": {"mouthFrown*": 1},
        "au16": {"mouthLowerDown*": 1},
        "au17": {"mouthShrugLower": 1, "mouthShrugUpper": 0.4},
        "au18": {"mouthPucker": 1},
        "au19": {"tongueOut": 1},
        "au20": {"mouthStretch*": 1},
        "au22": {"mouthFunnel": 1},
        "au23": {"mouthPress*": 0.4, "mouthPucker": 0.2},
        "au24": {"mouthPress*": 1},
        "au25": {"mouthLowerDown*": 0.3, "mouthUpperUp*": 0.2},
        "au26": {"jawOpen": 0.6},
        "au28": {"mouthRollLower": 1, "mouthRollUpper": 1},
        "au29": {"jawForward": 1},
        "au30": {"jaw*": 1, "mouth*": 0.5},
        "au34": {"cheekPuff": 1},
        "au43": {"eyeBlink*": 1},
        "au61_left": {"eyeLookOutLeft": 1},
        "au61_right": {"eyeLookInRight": 1},
        "au62_left": {"eyeLookInLeft": 1},
        "au62_right": {"eyeLookOutRight": 1},
        "au63": {"eyeLookUp*": 1},
        "au64": {"eyeLookDown*": 1},
        "viseme_PBM": {"mouthPress*": 0.4, "mouthRollLower": 0.3, "mouthRollUpper": 0.3},
        "viseme_FV": {"mouthRollLower": 0.7, "mouthUpperUp*": 0.3, "jawOpen": 0.05},
        "viseme_ShCh": {"mouthFunnel": 0.6, "mouthUpperUp*": 0.2, "jawOpen": 0.05},
        "viseme_W": {"mouthPucker": 0.8, "mouthFunnel": 0.3, "jawOpen": 0.08},
        "viseme_wide": {"mouthStretch*": 0.4, "mouthSmile*": 0.2, "mouthLowerDown*": 0.3, "jawOpen": 0.15},
        "viseme_open": {"jawOpen": 0.5, "mouthLowerDown*": 0.2},
        "viseme_tTeeth": {"mouthUpperUp*": 0.25, "mouthLowerDown*": 0.35, "jawOpen": 0.06},
    }
)

# In the names of VRM 1.0. It has no shape for closed lips, which are its rest.
VRM = _by_channel(
    {
        "au25": {"ih": 0.3},
        "au26": {"aa": 1},
        "au43": {"blink*": 1},
        "au61": {"lookLeft": 1},
        "au62": {"lookRight": 1},
        "au63": {"lookUp": 1},
        "au64": {"lookDown": 1},
        "viseme_FV": {"ih": 0.25},
        "viseme_ShCh": {"ih": 0.4, "ou": 0.4},
        "viseme_W": {"ou": 0.8, "oh": 0.2},
        "viseme_wide": {"ee": 0.6, "ih": 0.4},
        "viseme_open": {"aa": 1},
        "viseme_tTeeth": {"ih": 0.6},
    }
)
ONE_BLINK = _by_channel({"au43": {"blink": 1}})  # for a face that can't wink
VRM_EMOTIONS = {
    "happiness": "happy",
    "sadness": "sad",
    "anger": "angry",
    "surprise": "surprised",
    "relaxed": "relaxed",
}

# Each preset's name in VRM 0.x, and that of the morph target behind it in models from VRoid Studio.
VRM_ALIASES = {
    "aa": ("a", "Fcl_MTH_A"),
    "ih": ("i", "Fcl_MTH_I"),
    "ou": ("u", "Fcl_MTH_U"),
    "ee": ("e", "Fcl_MTH_E"),
    "oh": ("o", "Fcl_MTH_O"),
    "blink": ("blink", "Fcl_EYE_Close"),
    "blinkLeft": ("blink_l", "Fcl_EYE_Close_L"),
    "blinkRight": ("blink_r", "Fcl_EYE_Close_R"),
    "happy": ("joy", "Fcl_ALL_Joy"),
    "angry": ("angry", "Fcl_ALL_Angry"),
    "sad": ("sorrow", "Fcl_ALL_Sorrow"),
    "relaxed": ("fun", "Fcl_ALL_Fun"),
    "surprised": ("surprised", "Fcl_ALL_Surprised"),
}
