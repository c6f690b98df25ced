"""Lowering a document to a program. It takes milliseconds, and never starts numba."""
