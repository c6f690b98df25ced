"""Nodes for what hangs, swings and falls."""
