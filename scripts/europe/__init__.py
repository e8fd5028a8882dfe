"""Builds the Europe 1941 scenario from Natural Earth and the facts in `data/`. See docs/europe-1941.md."""
