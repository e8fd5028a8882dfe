"""The supply board."""
