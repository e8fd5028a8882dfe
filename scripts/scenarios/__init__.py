"""Builds the bundled campaigns from Natural Earth and the facts in `data/`. See docs/development.md."""
