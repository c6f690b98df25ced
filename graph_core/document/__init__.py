"""What a designer edits: a graph as plain data, which may be unfinished or wrong."""
