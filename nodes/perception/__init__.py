"""Nodes that tell a graph what its character sees and remembers in a scene."""
