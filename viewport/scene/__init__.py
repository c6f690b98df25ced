"""Drawing a whole world, and what its characters see, remember and decide."""
