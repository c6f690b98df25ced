"""JSON Schemas of Kinetree's files. `python -m graph_core.schemas` writes those in this folder afresh."""
