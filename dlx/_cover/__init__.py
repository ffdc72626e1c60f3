"""The exact-cover solver. It knows no puzzle and no picture."""
