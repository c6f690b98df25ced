"""Nodes that give numbers and vectors."""
