"""OpenGL drawing of characters, into any current context."""
