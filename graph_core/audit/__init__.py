"""Finding where a graph moves badly, and why. `auditing.audit` is the way in."""
