"""Starts the `kinetree` command. The API is `graph_core`."""
