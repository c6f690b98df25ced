"""Skeletons, clips and meshes, and what is worked out from them."""
