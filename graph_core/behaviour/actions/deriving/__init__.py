"""Deriving an action script from a recording of what hands did to objects."""
