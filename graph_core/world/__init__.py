"""Scenes, and the characters that see, remember and find their way in them."""
