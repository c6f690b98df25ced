"""Kinetree's headless API. Only the names listed here are public."""

from graph_core.errors import KinetreeError

__all__ = ["KinetreeError"]
