"""Compiling every kernel ahead of its use: for `dlx compile`, and into a wheel."""
