"""The compiled code. Importing it loads numba, so nothing does until a character is made."""
