"""Who plays, and how they join."""
