"""Proofs that a problem has no solution, by weights on its items."""
