"""The audit's dock: running it, and looking through what it found."""
