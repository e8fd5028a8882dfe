"""The Logistics tab of a board."""
