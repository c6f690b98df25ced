"""Ragdolls, the protocol for outside engines that simulate them, and the adapter for MuJoCo."""
