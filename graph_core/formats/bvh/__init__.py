"""Biovision hierarchy files: one skeleton and one take, as text."""
