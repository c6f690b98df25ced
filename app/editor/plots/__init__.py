"""Plots whose points are dragged: blend spaces and curves."""
