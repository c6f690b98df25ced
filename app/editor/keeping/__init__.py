"""Keeping work safe from crashes, and from changes to its files."""
