"""Nodes that fit a gait to the ground, and to the way that the character goes."""
