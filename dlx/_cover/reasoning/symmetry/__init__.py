"""Symmetries: those that are declared, and those that the matrix shows by itself."""
