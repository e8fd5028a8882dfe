"""The values of a campaign: its map, formations, orders, battles and settings."""
