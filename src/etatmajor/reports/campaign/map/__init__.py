"""The campaign map, as SVG."""
