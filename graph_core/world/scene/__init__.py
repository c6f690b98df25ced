"""A scene as data: its declarations, its file, its edits and its problems."""
