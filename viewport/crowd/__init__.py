"""Many characters of one graph, drawn by instancing."""
