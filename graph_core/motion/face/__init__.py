"""Faces: the channels that describe one, and the morph targets and joints that show them on a character."""
