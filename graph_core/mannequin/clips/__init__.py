"""The scripts of the built-in clips. Their names are permanent, and the first is the one shown by default."""

from graph_core.mannequin.clips.gaits import JOG, RUN, WALK
from graph_core.mannequin.clips.standing import IDLE

SCRIPTS = {"idle": IDLE, "walk": WALK, "jog": JOG, "run": RUN}
