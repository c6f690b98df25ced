"""The Behavior Markup Language, version 1.0: reading a block, scheduling it, and playing it. See docs/bml.md."""
