"""What a character sees, and what it remembers of that."""
