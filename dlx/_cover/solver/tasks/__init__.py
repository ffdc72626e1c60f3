"""What takes turns."""
