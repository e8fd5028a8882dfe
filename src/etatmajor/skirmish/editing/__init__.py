"""Changes to a roster outside the rules of play. Each gives a new one, which its caller checks as it would a file."""
