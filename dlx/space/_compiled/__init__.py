"""State spaces of machine words, searched in kernels. Only a search imports numpy."""
