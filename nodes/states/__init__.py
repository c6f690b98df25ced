"""Nodes that switch between poses."""
