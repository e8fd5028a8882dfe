"""The skirmish rules."""
