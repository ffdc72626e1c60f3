"""A problem as its author states it, its flat form, its parts, and its text."""
