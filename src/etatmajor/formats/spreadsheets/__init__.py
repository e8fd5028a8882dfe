"""CSV, xlsx and pasted cells: regions, formations, supply units and rosters. See docs/spreadsheets.md."""
