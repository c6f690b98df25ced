"""Seeing why: the last minute and its scrub bar, the event log, and what made a joint's pose."""
