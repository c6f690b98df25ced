"""Finding one's way: the command palette, the list of shortcuts and the start page."""
