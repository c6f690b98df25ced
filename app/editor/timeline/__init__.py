"""The timeline of a clip node: its cut, markers and events over its source, with what helps to place them."""
