"""Small controls that know nothing of graphs."""
