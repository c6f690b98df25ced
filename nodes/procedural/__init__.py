"""Nodes that change a pose by rule."""
