"""Each question picks its tasks, and says when to stop."""
