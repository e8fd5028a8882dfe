"""Deadlines, and what a campaign does by itself when they come."""
