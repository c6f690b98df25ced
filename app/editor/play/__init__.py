"""Play mode: driving a character as a player would."""
