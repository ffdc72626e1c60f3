"""Plugins: their hooks, which are installed, and the names that they have taken."""
