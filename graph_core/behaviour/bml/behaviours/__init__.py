"""The behaviours, by their elements. To add one, write its class and list it here."""

from graph_core.behaviour.bml.behaviours import arms, face, gaze, handling, head, locomotion, posture, speech, wait
from graph_core.behaviour.bml.behaviours.base import Behaviour

CORE_BEHAVIOURS: dict[str, type[Behaviour]] = {
    "speech": speech.Speech,
    "gesture": arms.Gesture,
    "pointing": arms.Pointing,
    "head": head.Head,
    "headDirectionShift": gaze.HeadDirectionShift,
    "gaze": gaze.Gaze,
    "gazeShift": gaze.GazeShift,
    "faceLexeme": face.FaceLexeme,
    "faceFacs": face.FaceFacs,
    "face": face.Face,
    "faceShift": face.FaceShift,
    "posture": posture.Posture,
    "postureShift": posture.PostureShift,
    "locomotion": locomotion.Locomotion,
    "wait": wait.Wait,
}
OWN_BEHAVIOURS: dict[str, type[Behaviour]] = {
    "emotion": face.Emotion,
    "reach": arms.Reach,
    "touch": handling.Touch,
    "pickUp": handling.PickUp,
    "putDown": handling.PutDown,
}
