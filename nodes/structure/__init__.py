"""Nodes for reusing graphs."""
