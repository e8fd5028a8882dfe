"""A Tiled hex map as a supply map.

pytiled-parser is not used: it opens whatever path a map names, and inflates layers without a limit.
"""
