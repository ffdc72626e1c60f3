"""Finding the cheapest solutions."""
