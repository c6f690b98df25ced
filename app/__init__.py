"""The command line and the editor."""
