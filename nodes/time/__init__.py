"""Nodes that change how time passes under them."""
