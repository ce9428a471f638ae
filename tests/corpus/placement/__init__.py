"""Judges placed objects from triangles alone. It shares nothing with the solver."""
