"""Lattices, and sliding solids apart."""
