"""The campaign rules."""
