"""Recording what a character or a world is told, and telling it the same again."""
