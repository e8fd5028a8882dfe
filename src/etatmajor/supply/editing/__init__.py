"""Changes to a board outside the supply phase. Each gives a new value, which its caller checks as it would a file."""
