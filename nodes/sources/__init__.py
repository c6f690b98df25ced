"""Nodes that give a pose of their own."""
