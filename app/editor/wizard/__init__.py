"""Making a graph from raw takes, as `kinetree new` does."""
