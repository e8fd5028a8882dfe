"""A campaign that one person plays against the computer."""
