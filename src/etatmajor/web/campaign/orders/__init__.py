"""The ways to give orders."""
