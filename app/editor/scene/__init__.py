"""Scenes in the editor: the outliner, gizmos, inspector pages and the view into a character's mind."""
