"""Nodes that bring joints to targets."""
