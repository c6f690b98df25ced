"""The assets panel, and reading assets without holding the window up."""
