"""The puzzles that ship with dlx. Each is loaded through an entry point, like any other."""
