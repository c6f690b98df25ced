"""The inside of a state machine, as boxes and arrows."""
