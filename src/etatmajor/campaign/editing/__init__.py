"""Changes that are not moves: those of an umpire, and those of a map's maker."""
