"""Nodes that mix poses."""
