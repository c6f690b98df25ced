"""Batches of labelled motion, drawn from a recipe."""
