"""What glTF and FBX have in common: a tree of nodes with meshes and keyed tracks, and how it becomes an asset."""
