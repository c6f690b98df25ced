"""The node canvas: a view of the document that turns gestures into edits."""
