"""Motion matching."""
