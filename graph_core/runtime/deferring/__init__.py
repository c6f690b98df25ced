"""Compiling or loading a stage's kernel only when that stage is first heard."""
